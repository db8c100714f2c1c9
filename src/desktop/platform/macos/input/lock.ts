import { closeSync, constants, openSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { codeOf } from '../../../../core/error.ts';
import { waitUntil } from '../../native/wait.ts';

/** Takes the file's lock as it is opened. Node passes the flag on, but has no name for it. */
const O_EXLOCK = 0x20;
const WAIT_MS = 100;

let file: number | undefined;

export function tryLock(): boolean {
  // HOME and TMPDIR differ from client to client; the account's own record does not.
  const path = join(userInfo().homedir, 'Library/Caches/deskhand-input.lock');
  return waitUntil(() => {
    try {
      file = openSync(path, constants.O_CREAT | constants.O_RDWR | constants.O_NONBLOCK | O_EXLOCK, 0o600);
      return true;
    } catch (error) {
      if (codeOf(error) === 'EAGAIN') return false;
      throw error;
    }
  }, WAIT_MS);
}

export function unlock(): void {
  if (file !== undefined) closeSync(file);
  file = undefined;
}
