import { DeskhandError } from '../../core/error.ts';
import { type DesktopContext, nameOf } from '../context.ts';
import type { DesktopWindow } from '../platform/platform.ts';

/** Approving a call puts the focus on the client, and the agent must not answer its own prompts. */
export function refuseOwn(desktop: DesktopContext, target: { processId: number } | DesktopWindow): void {
  if (!desktop.isOwn(target)) return;
  throw new DeskhandError(
    'refused',
    `${'title' in target ? `The window ${nameOf(target)}` : 'What is there'} is the MCP client's own, and gets no input.`,
    'Pass the hwnd of the window that you mean. Only the person can lift this, with --allow-own-windows.',
  );
}

/** Under Wayland, input for anything but an X11 window would be dropped without a word. */
export function refuseUnreachable(desktop: DesktopContext, what: string): void {
  if (!desktop.platform.caveat) return;
  throw new DeskhandError('unavailable', `${what} that can be reached.`, 'desktop_windows_list shows those that can.');
}

export async function holderOfFocus(desktop: DesktopContext): Promise<string> {
  const [windows, focused] = await Promise.all([desktop.windows(), desktop.platform.focusedWindow()]);
  const holder = windows.find(({ hwnd }) => hwnd === focused);
  return holder ? nameOf(holder) : focused === undefined ? 'no window' : 'a menu or launcher';
}

/** Restores, raises and focuses the window, or fails. */
export async function activate(desktop: DesktopContext, window: DesktopWindow): Promise<void> {
  await desktop.platform.activate(window.hwnd, desktop.call.deadline);
  if ((await desktop.platform.focusedWindow()) === window.hwnd) return;
  throw new DeskhandError(
    'not_actionable',
    `The window ${nameOf(window)} did not get the focus, which is with ${await holderOfFocus(desktop)}.`,
    'If that is a dialog or has a menu open, deal with it first.',
  );
}

export function notResponding(window: DesktopWindow | undefined): string {
  return `${window ? `The program of ${nameOf(window)}` : 'The program'} is not responding`;
}
