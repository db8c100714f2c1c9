import { DeskhandError } from '../../../../core/error.ts';
import { user32 } from '../api.ts';
import { isResponding, requireControllable, requireDesktop } from '../preconditions.ts';
import { focusedControlOf } from '../window-list.ts';
import { idleClock } from './idle.ts';

/** The members of a KEYBDINPUT or a MOUSEINPUT that we set. */
export type InputEvent =
  { flags: number; virtualKey: number; scan: number } | { flags: number; dx?: number; dy?: number; data?: number };

const INPUT_SIZE = 40;
const INPUT_KEYBOARD = 1;
const RDW_INVALIDATE = 0x1;
const RDW_NOCHILDREN = 0x40;
/** Caps the wait for a program that empties its queue once a frame, where each round trip takes a whole frame. */
const ACKNOWLEDGE_TIMEOUT_MS = 2_000;

/** An upper bound on the messages that our input has queued since a program last acknowledged it. */
let queuedMessages = 0;

export function requireInput(): void {
  requireDesktop();
  requireControllable(user32.GetForegroundWindow());
}

/** Sends the events as one batch, so that the person's own input cannot come between them. */
export function sendInput(events: InputEvent[]): void {
  const inputs = Buffer.alloc(events.length * INPUT_SIZE);
  events.forEach((event, index) => {
    const input = inputs.subarray(index * INPUT_SIZE);
    if ('virtualKey' in event) {
      input.writeUInt32LE(INPUT_KEYBOARD, 0);
      input.writeUInt16LE(event.virtualKey, 8);
      input.writeUInt16LE(event.scan, 10);
      input.writeUInt32LE(event.flags, 12);
    } else {
      input.writeInt32LE(event.dx ?? 0, 8);
      input.writeInt32LE(event.dy ?? 0, 12);
      input.writeInt32LE(event.data ?? 0, 16);
      input.writeUInt32LE(event.flags, 20);
    }
  });
  const taken = idleClock.sending(() => user32.SendInput(events.length, inputs, INPUT_SIZE));
  // Each key event may queue a WM_CHAR as well, and the elevation check posts up to two messages.
  queuedMessages += 2 * taken + 2;
  if (taken < events.length) {
    const options = taken > 0 ? ({ sent: 'partly' } as const) : {};
    throw new DeskhandError(
      'failed',
      'Windows blocked the input.',
      'A screen saver or another program may hold it.',
      options,
    );
  }
}

/**
 * Waits until the window has processed our input. Another program's queue cannot be read, and sent messages overtake
 * it, so this uses two indirect signs:
 * 1. After answering a sent message, a message loop takes its next queued one, so N round trips drain N messages.
 * 2. WM_PAINT is delivered only when the queue is empty, so we invalidate one pixel and wait for it to be painted.
 */
export function inputAcknowledged(hwnd: number): boolean {
  const end = performance.now() + ACKNOWLEDGE_TIMEOUT_MS;
  const target = focusedControlOf(hwnd);

  function pump(rounds: number, isDone = () => false): boolean {
    for (let round = 0; round < rounds && performance.now() < end && !isDone(); round++) {
      if (!isResponding(target)) return !user32.IsWindow(target);
    }
    return true;
  }

  if (!pump(queuedMessages + 1)) return false;
  if (queuedMessages === 0) return true;
  user32.RedrawWindow(target, { left: 0, top: 0, right: 1, bottom: 1 }, 0, RDW_INVALIDATE | RDW_NOCHILDREN);
  // Some windows never paint, so this wait too is counted in round trips.
  if (!pump(4 * queuedMessages, () => !user32.GetUpdateRect(target, null, 0))) return false;
  queuedMessages = 0;
  return true;
}
