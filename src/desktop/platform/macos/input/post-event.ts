import type { Pointer } from '../../native/ffi.ts';
import { IdleClock } from '../../native/idle-clock.ts';
import { pause, waitUntil } from '../../native/wait.ts';
import type { Modifier } from '../../platform.ts';
import { cg } from '../api.ts';
import { application, isResponding } from '../ax/elements.ts';
import { serverWindowOf } from '../window-list.ts';
import { MODIFIER_KEYS } from './key-codes.ts';

const kCGHIDEventTap = 0;
const kCGEventSourceStateCombinedSessionState = 0;
const kCGAnyInputEventType = 0xffffffff;
const DELIVERY_MS = 20;
const ACKNOWLEDGE_ROUND_TRIPS = 3;
const ACKNOWLEDGE_TIMEOUT_MS = 3_000;

export const idleClock = new IdleClock(
  'Library/Caches',
  () => 1000 * cg.CGEventSourceSecondsSinceLastEventType(kCGEventSourceStateCombinedSessionState, kCGAnyInputEventType),
);

/** The modifiers that `holdModifiers` has pressed. */
export const heldModifiers = new Set<Modifier>();

/** Posts an event with exactly these modifier flags, whatever the person is holding, and waits until it is counted. */
export function post(event: Pointer, flags = heldFlags()): void {
  cg.CGEventSetFlags(event, flags);
  const count = () =>
    cg.CGEventSourceCounterForEventType(kCGEventSourceStateCombinedSessionState, cg.CGEventGetType(event));
  const before = count();
  idleClock.sending(() => {
    cg.CGEventPost(kCGHIDEventTap, event);
    // Posting returns at once, and the window server drops events that come faster than it hands them on.
    waitUntil(() => count() !== before, DELIVERY_MS);
  });
}

function heldFlags(): number {
  return [...heldModifiers].reduce((flags, modifier) => flags | MODIFIER_KEYS[modifier].flag, 0);
}

/** A program answers accessibility requests on the thread that takes its input, between one event and the next. */
export function inputAcknowledged(hwnd: number): boolean {
  const entry = serverWindowOf(hwnd);
  if (!entry) return true;
  const program = application(entry.processId);
  for (let round = 0; round < ACKNOWLEDGE_ROUND_TRIPS; round++) {
    // Nothing shows when the window server has passed an event on to the program.
    pause(2);
    if (!waitUntil(() => isResponding(program) || !serverWindowOf(hwnd), ACKNOWLEDGE_TIMEOUT_MS)) return false;
  }
  return true;
}
