import { DeskhandError } from '../../../core/error.ts';
import { contains, type Point } from '../../../core/geometry.ts';
import { type DesktopContext, nameOf } from '../../context.ts';
import type { DesktopWindow, Hit } from '../../platform/platform.ts';
import { refuseOffScreen, refuseOwn, refuseUnreachable } from '../guards.ts';
import type { ResolvedTarget } from '../target.ts';

const TOOLTIP_TIMEOUT_MS = 2_000;
const POLL_MS = 5;

/** Raises the target's window if something else is at the target's point. */
export async function raiseIfCovered(desktop: DesktopContext, { point, window }: ResolvedTarget): Promise<void> {
  await refuseOffScreen(desktop, point);
  if (window) refuseOwn(desktop, window);
  const hit = await hitTestPastTooltip(desktop, point);
  if (!window || belongsTo(hit, window)) return;
  if (!contains(window.window, point) && !window.minimized) {
    const cause = `${point.x},${point.y} is outside the window ${nameOf(window)}, ${JSON.stringify(window.window)}.`;
    throw new DeskhandError('bad_argument', cause, 'x and y count from the corner of the desktop, also with hwnd.');
  }
  await desktop.platform.windows.activate(window.hwnd, desktop.call.deadline);
}

/**
 * The window that input at the target's point would reach now; undefined for the bare desktop. Throws if that is not
 * the target's window, or is one that must get no input.
 */
export async function checkHitTarget(
  desktop: DesktopContext,
  { point, window }: ResolvedTarget,
): Promise<DesktopWindow | undefined> {
  const [hit, windows] = await Promise.all([desktop.platform.windows.hitTest(point), desktop.windows()]);
  const listed = windows.find(({ hwnd }) => hwnd === hit?.hwnd);
  if (window && !belongsTo(hit, window)) {
    const { outsideWindows } = desktop.platform.input.capabilities;
    const nothing = outsideWindows.supported ? 'the bare desktop' : 'a part of the desktop, such as a notification';
    const other = listed ? nameOf(listed) : hit ? "another program's menu or pop-up" : nothing;
    const cause = `At ${point.x},${point.y} there is ${other}, and ${nameOf(window)} did not come in front of it.`;
    throw new DeskhandError('not_actionable', cause, 'Close or move that first; Escape closes a menu.');
  }
  // A menu is not listed, so its program's topmost window is used instead.
  const owner = listed ?? window ?? windows.find(({ processId }) => processId !== 0 && processId === hit?.processId);
  if (hit) refuseOwn(desktop, owner ?? hit);
  else refuseUnreachable(desktop, `At ${point.x},${point.y} there is no window`);
  return owner;
}

/** The pointer rests between calls, which opens tooltips. One that covers the point would intercept the click. */
async function hitTestPastTooltip(desktop: DesktopContext, point: Point): Promise<Hit | undefined> {
  const { platform, call } = desktop;
  let hit = await platform.windows.hitTest(point);
  if (hit?.tooltip) await desktop.movePointer(point);
  for (const end = performance.now() + TOOLTIP_TIMEOUT_MS; hit?.tooltip; hit = await platform.windows.hitTest(point)) {
    if (performance.now() > end) {
      const cause = `A tooltip stays at ${point.x},${point.y}.`;
      throw new DeskhandError('not_actionable', cause, 'Move the pointer away first.');
    }
    await call.deadline.sleep(POLL_MS);
  }
  return hit;
}

function belongsTo(hit: Hit | undefined, window: DesktopWindow): boolean {
  return hit?.hwnd === undefined ? hit?.processId === window.processId : hit.hwnd === window.hwnd;
}
