import { DeskhandError } from '../../core/error.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { nameOf, type Turn } from '../turn.ts';

/** Approving a call puts the focus on the client, and the agent must not answer its own prompts. */
export function refuseOwn(turn: Turn, target: { processId: number } | DesktopWindow): void {
  if (!turn.isOwn(target)) return;
  throw new DeskhandError(
    'refused',
    `${'title' in target ? `The window ${nameOf(target)}` : 'What is there'} is the MCP client's own, and gets no input.`,
    'Pass the hwnd of the window that you mean. Only the person can lift this, with --allow-own-windows.',
  );
}

/** Under Wayland, input for anything but an X11 window would be dropped without a word. */
export function refuseUnreachable(turn: Turn, what: string): void {
  if (!turn.backend.caveat) return;
  throw new DeskhandError('unavailable', `${what} that can be reached.`, 'desktop_windows_list shows those that can.');
}

export async function holderOfFocus(turn: Turn): Promise<string> {
  const [windows, focused] = await Promise.all([turn.windows(), turn.backend.focusedWindow()]);
  const holder = windows.find(({ hwnd }) => hwnd === focused);
  return holder ? nameOf(holder) : focused === undefined ? 'no window' : 'a menu or launcher';
}

/** Restores, raises and focuses the window, or fails. */
export async function activate(turn: Turn, window: DesktopWindow): Promise<void> {
  await turn.backend.activate(window.hwnd, turn.call.deadline);
  if ((await turn.backend.focusedWindow()) === window.hwnd) return;
  throw new DeskhandError(
    'not_actionable',
    `The window ${nameOf(window)} did not get the focus, which is with ${await holderOfFocus(turn)}.`,
    'If that is a dialog or has a menu open, deal with it first.',
  );
}

export function notResponding(window: DesktopWindow | undefined): string {
  return `${window ? `The program of ${nameOf(window)}` : 'The program'} is not responding`;
}
