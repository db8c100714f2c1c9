import { DeskhandError } from '../../core/error.ts';
import { contains, type Point } from '../../core/geometry.ts';
import { type DesktopContext, nameOf } from '../context.ts';
import type { DesktopWindow } from '../platform/platform.ts';

/** Approving a call moves the focus to the client, and the agent must not answer the client's prompts itself. */
export function refuseOwn(desktop: DesktopContext, target: { processId: number } | DesktopWindow): void {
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
