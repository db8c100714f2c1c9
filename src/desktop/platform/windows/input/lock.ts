import { DeskhandError } from '../../../../core/error.ts';
import { kernel32 } from '../api.ts';

const WAIT_OBJECT_0 = 0;
/** The previous owner exited without releasing the mutex; we now own it. */
const WAIT_ABANDONED = 0x80;
const WAIT_MS = 100;

let mutex = 0;

export function tryLock(): boolean {
  // Local\ is this session's name space, and a session has one desktop that takes input.
  mutex ||= kernel32.CreateMutexW(null, 0, 'Local\\Deskhand.Input');
  if (!mutex) {
    const cause = 'A Deskhand that runs as administrator or as another user controls this desktop.';
    throw new DeskhandError('in_use', cause, 'End that one, or run both in the same way.');
  }
  return [WAIT_OBJECT_0, WAIT_ABANDONED].includes(kernel32.WaitForSingleObject(mutex, WAIT_MS));
}

export function unlock(): void {
  kernel32.ReleaseMutex(mutex);
}
