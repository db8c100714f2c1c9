import { isRunning } from '../../../core/lock.ts';

/** Kills a browser that we launched, and on Unix the rest of its process group. */
export function killBrowser(pid: number): void {
  try {
    if (process.platform !== 'win32') process.kill(-pid, 'SIGKILL');
    else if (isRunning(pid)) process.kill(pid);
  } catch {
    // It has gone already.
  }
}
