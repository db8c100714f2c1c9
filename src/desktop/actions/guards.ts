import { couldGiveConsent } from '../../core/browser-consent.ts';
import { DeskhandError } from '../../core/error.ts';
import { contains, type Point } from '../../core/geometry.ts';
import { type DesktopContext, nameOf } from '../context.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { blockerOf } from './family.ts';

/** The agent must not answer the person's prompts itself: a browser's, or the client's, where approving moves the focus. */
export function refuseOwn(desktop: DesktopContext, target: { processId: number } | DesktopWindow): void {
  if ('title' in target && couldGiveConsent(target)) {
    const cause =
      'That browser is asking the person whether to allow remote debugging, or shows its switch, and gets no input.';
    throw new DeskhandError('refused', cause, 'Ask the person to answer it themselves.');
  }
  if (!desktop.isOwn(target)) return;
  throw new DeskhandError(
    'refused',
    `${'title' in target ? `The window ${nameOf(target)}` : 'What is there'} is the MCP client's own, and gets no input.`,
    'Pass the hwnd of the window that you mean. Only the person can lift this, with --allow-own-windows.',
  );
}

/** For input that is aimed at no known window: refuses it on a platform that would drop it silently. */
export function refuseUnreachable(desktop: DesktopContext, what: string): void {
  if (desktop.platform.input.capabilities.outsideWindows.supported) return;
  throw new DeskhandError('unavailable', `${what} that can be reached.`, 'desktop_windows_list shows those that can.');
}

export async function refuseOffScreen(desktop: DesktopContext, point: Point): Promise<void> {
  const displays = await desktop.platform.windows.displays();
  if (displays.some((display) => contains(display, point))) return;
  const known = displays.map(({ x, y, width, height }) => `${width}x${height} at ${x},${y}`).join('; ');
  throw new DeskhandError(
    'bad_argument',
    `${point.x},${point.y} is on no display: ${known}.`,
    'A window that is off the screen must be moved first.',
  );
}

/** A window drops its input while a modal dialog of it is open. Its frame, at `point`, still takes some. */
export async function refuseBlocked(desktop: DesktopContext, window: DesktopWindow, point?: Point): Promise<void> {
  const dialog = blockerOf(window, await desktop.windows());
  if (!dialog || (point && contains(window.window, point) && !contains(window.client, point))) return;
  const cause = `The window ${nameOf(window)} takes no input while its dialog ${nameOf(dialog)} is open.`;
  throw new DeskhandError('dialog_open', cause, 'Deal with that first.');
}

export function notResponding(window: DesktopWindow | undefined): string {
  return `${window ? `The program of ${nameOf(window)}` : 'The program'} is not responding`;
}
