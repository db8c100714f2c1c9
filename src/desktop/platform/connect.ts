import { DeskhandError } from '../../core/error.ts';
import type { Platform } from './platform.ts';

/** Loads only this system's code. */
export async function connectPlatform(_settings: unknown): Promise<Platform> {
  switch (process.platform) {
    case 'win32':
      return (await import('./windows/connect.ts')).connect();
    case 'darwin':
      return (await import('./macos/connect.ts')).connect();
    case 'linux':
      return (await import('./x11/connect.ts')).connect();
    default:
      throw new DeskhandError('unavailable', `The desktop tools do not run on ${process.platform}.`);
  }
}
