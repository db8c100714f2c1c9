import { DeskhandError } from '../../core/error.ts';
import type { Platform } from './platform.ts';

/** Only this system's back end is loaded. */
export async function connectPlatform(): Promise<Platform> {
  switch (process.platform) {
    case 'win32':
      return (await import('./windows/backend.ts')).connect();
    case 'darwin':
      return (await import('./macos/backend.ts')).connect();
    case 'linux':
      return (await import('./x11/backend.ts')).connect();
    default:
      throw new DeskhandError('unavailable', `The desktop tools do not run on ${process.platform}.`);
  }
}
