import { DeskhandError } from '../../core/error.ts';
import type { DesktopContext } from '../context.ts';
import type { DesktopWindow } from '../platform/platform.ts';

/** The window `hwnd`, or else the front one. */
export async function windowToRead(desktop: DesktopContext, hwnd: number | undefined): Promise<DesktopWindow> {
  const window = await (hwnd === undefined ? desktop.frontWindow() : desktop.window(hwnd));
  if (window) return window;
  throw new DeskhandError('not_found', 'No window is showing.', 'desktop_windows_list shows minimized ones too.');
}
