import type { App } from '../../app/app.ts';
import type { Call, Intent } from '../../core/call.ts';
import { clip, quote } from '../../core/text.ts';
import { Desktop } from '../../desktop/desktop.ts';
import type { DesktopWindow } from '../../desktop/platform/platform.ts';

/** `action` is given the window as the person knows it, and a yes can be remembered for that window. */
export function intentOn(window: DesktopWindow | undefined, action: (where: string) => string): Intent {
  if (!window) return { action: action('the desktop') };
  const label = `the window ${quote(clip(window.title, 120))}`;
  // The system may give a closed window's number to another program's.
  const key = `window ${window.hwnd} of ${window.processId}`;
  return {
    action: action(window.processName ? `${label} of ${quote(window.processName)}` : label),
    scope: { key, label },
  };
}

export function intentOnHwnd(app: App, call: Call, hwnd: number, action: (where: string) => string): Promise<Intent> {
  return app.use(Desktop).look(call, async (desktop) => intentOn(await desktop.window(hwnd), action));
}
