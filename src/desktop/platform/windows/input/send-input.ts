import { DeskhandError } from '../../../../core/error.ts';
import { user32 } from '../api.ts';
import { answers, requireDesktop, requireReachable } from '../preconditions.ts';
import { focusWithin } from '../window-list.ts';

/** The members of a KEYBDINPUT or a MOUSEINPUT that we set. */
export type InputEvent =
  { flags: number; virtualKey: number; scan: number } | { flags: number; dx?: number; dy?: number; data?: number };

const INPUT_SIZE = 40;
const INPUT_KEYBOARD = 1;
const RDW_INVALIDATE = 0x1;
const RDW_NOCHILDREN = 0x40;
/** A program that reads its queue once a frame needs far fewer rounds than we allow, and makes each one slow. */
const RECEIPT_MS = 2_000;

/** An upper bound on the messages that our input has queued since the last inputAcknowledged. */
let queued = 0;

export function requireInput(): void {
  requireDesktop();
  requireReachable(user32.GetForegroundWindow());
}

/** Sends the events as one batch, into which the person's own input cannot fall. */
export function send(events: InputEvent[]): void {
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
  const taken = user32.SendInput(events.length, inputs, INPUT_SIZE);
  // A key's press brings a character with it, and the check for elevation posts a message too.
  queued += 2 * taken + 2;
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
 * Windows shows no program's input queue to another, and a sent message overtakes that queue, so two signs are used.
 * A message loop that has answered goes on to its next queued message: as many round trips as messages see the queue
 * out, unless other messages take their turns. And it paints only when the queue is empty, unless it chooses to sooner.
 */
export function inputAcknowledged(hwnd: number): boolean {
  const end = performance.now() + RECEIPT_MS;
  const reader = focusWithin(hwnd);

  function pump(rounds: number, isDone = () => false): boolean {
    for (let round = 0; round < rounds && performance.now() < end && !isDone(); round++) {
      if (!answers(reader)) return !user32.IsWindow(reader);
    }
    return true;
  }

  if (!pump(queued + 1)) return false;
  if (queued === 0) return true;
  user32.RedrawWindow(reader, { left: 0, top: 0, right: 1, bottom: 1 }, 0, RDW_INVALIDATE | RDW_NOCHILDREN);
  // Some windows never paint, so this wait too is counted in round trips.
  if (!pump(4 * queued, () => !user32.GetUpdateRect(reader, null, 0))) return false;
  queued = 0;
  return true;
}
