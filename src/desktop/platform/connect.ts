import { DeskhandError, messageOf } from '../../core/error.ts';
import type { Settings } from '../../core/settings/settings.ts';
import type { Platform } from './platform.ts';

/** Loads only this system's code. */
export async function connectPlatform(settings: Settings): Promise<Platform> {
  switch (process.platform) {
    case 'win32':
      return (await import('./windows/connect.ts')).connect();
    case 'darwin':
      return (await import('./macos/connect.ts')).connect();
    case 'linux':
      return connectLinux(settings);
    default:
      throw new DeskhandError('unavailable', `The desktop tools do not run on ${process.platform}.`);
  }
}

/** On a Wayland desktop that cannot be driven, X11 programs are still reached through Xwayland. */
async function connectLinux(settings: Settings): Promise<Platform> {
  const display = process.env.WAYLAND_DISPLAY?.trim();
  const x11 = async () => (await import('./x11/connect.ts')).connect();
  if (!display) return x11();
  try {
    return await (await import('./wayland/connect.ts')).connect(display, settings);
  } catch (cause) {
    const platform = await x11().catch((error: DeskhandError) => {
      throw new DeskhandError('unavailable', `${messageOf(cause)} ${messageOf(error)}`, error.remedy);
    });
    const { capabilities } = platform.windows;
    const { listAll } = capabilities;
    if (!listAll.supported) capabilities.listAll = { ...listAll, reason: `${listAll.reason} ${messageOf(cause)}` };
    return platform;
  }
}
