import { DeskhandError } from '../../core/error.ts';
import type { Rect } from '../../core/geometry.ts';
import { quote } from '../../core/text.ts';
import { type DesktopContext, nameOf } from '../context.ts';
import { requireCapability } from '../platform/capability.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import type { BoundsResult } from './result.ts';

const MAX_CANDIDATES = 20;

export interface WindowQuery {
  hwnd?: number;
  /** A part of the title. */
  title?: string;
}

/** The one window that matches. With neither `hwnd` nor `title`, the one in front. */
export async function findWindow(desktop: DesktopContext, { hwnd, title }: WindowQuery): Promise<DesktopWindow> {
  if (hwnd !== undefined) return desktop.window(hwnd);
  const matches =
    title === undefined
      ? [await desktop.frontWindow()].filter((window) => window !== undefined)
      : await windowsTitled(desktop, title);
  const [first] = matches;
  if (!first) {
    const cause = title === undefined ? 'No window is showing.' : `No window has ${quote(title)} in its title.`;
    throw new DeskhandError('not_found', cause, 'desktop_windows_list shows the windows.');
  }
  if (matches.length === 1) return first;
  const names = matches.slice(0, MAX_CANDIDATES).map(nameOf).join('\n');
  throw new DeskhandError(
    'ambiguous',
    `${matches.length} windows have that in their titles:\n${names}`,
    'Pass hwnd, or more of the title.',
  );
}

/** The windows with that in their titles, or only those whose whole title it is. */
export async function windowsTitled(desktop: DesktopContext, part: string): Promise<DesktopWindow[]> {
  const normalize = (text: string) => text.normalize().toLowerCase().trim();
  const matches = (await desktop.windows()).filter(({ title }) => normalize(title).includes(normalize(part)));
  const whole = matches.filter(({ title }) => normalize(title) === normalize(part));
  return whole.length > 0 ? whole : matches;
}

/** Moves or resizes a window's frame. The result has the geometry that it really reached. */
export async function setWindowBounds(
  desktop: DesktopContext,
  hwnd: number,
  requested: Partial<Rect>,
): Promise<BoundsResult> {
  const { platform, call } = desktop;
  requireCapability(platform.windows.capabilities.setBounds);
  call.recordTarget(nameOf(await desktop.window(hwnd)));
  await desktop.withInputLock(() => platform.windows.setBounds(hwnd, requested, call.deadline));
  desktop.pacing.expectPaint(hwnd);
  return { action: 'setBounds', window: await desktop.window(hwnd), requested };
}

/** Restores, raises and focuses the window, or throws. The caller holds the input lock. */
export async function focusWindow(desktop: DesktopContext, window: DesktopWindow): Promise<void> {
  await desktop.platform.windows.activate(window.hwnd, desktop.call.deadline);
  if ((await desktop.platform.windows.focused()) === window.hwnd) return;
  throw new DeskhandError(
    'not_actionable',
    `The window ${nameOf(window)} did not get the focus, which is with ${await describeFocus(desktop)}.`,
    'If that is a dialog or has a menu open, deal with it first.',
  );
}

/** Names what has the focus, for an error. */
export async function describeFocus(desktop: DesktopContext): Promise<string> {
  const [windows, focused] = await Promise.all([desktop.windows(), desktop.platform.windows.focused()]);
  const window = windows.find(({ hwnd }) => hwnd === focused);
  return window ? nameOf(window) : focused === undefined ? 'no window' : 'a menu or launcher';
}
