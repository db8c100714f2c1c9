import { DeskhandError } from '../../core/error.ts';
import { centerOf, contains, type Point } from '../../core/geometry.ts';
import { type DesktopContext, nameOf } from '../context.ts';
import type { Space } from '../coordinates.ts';
import { Desktop } from '../desktop.ts';
import type { DesktopWindow, Hit } from '../platform/platform.ts';
import type { Located } from '../reading/located.ts';
import { refuseOwn, refuseUnreachable } from './guards.ts';

const TOOLTIP_MS = 2_000;
const LOOK_AGAIN_MS = 5;

/** Where a call points. With none of `x`, `ref` and `text`, that is where the pointer is. */
export interface Target {
  x?: number;
  y?: number;
  space?: Space;
  ref?: string;
  text?: string;
  hwnd?: number;
}

/** `window` is the one that the input is meant for, where the call implies one. The rest comes with a ref or text. */
export interface Aim extends Partial<Located> {
  point: Point;
}

/** Finds the place that a target means. It changes nothing. */
export async function aimAt(desktop: DesktopContext, { x, y, space, ref, text, hwnd }: Target): Promise<Aim> {
  if ((x === undefined) !== (y === undefined)) throw new DeskhandError('bad_argument', 'x and y: expected both.');
  if ([x, ref, text].filter((given) => given !== undefined).length > 1) {
    throw new DeskhandError('bad_argument', 'Expected only one of x,y and ref and text.');
  }
  if (ref !== undefined || text !== undefined) {
    return (await import('../reading/locate.ts')).locate(desktop, { ref, text, hwnd });
  }
  if (x === undefined || y === undefined) {
    const point = await desktop.platform.pointer();
    return { point, window: hwnd === undefined ? undefined : await desktop.window(hwnd) };
  }
  const { point, hwnd: pictured } = await desktop.app.use(Desktop).coordinates.resolve(desktop, { x, y }, space);
  const meant = hwnd ?? pictured;
  return { point, window: meant === undefined ? undefined : await desktop.window(meant) };
}

/** For the wheel, a window alone is enough to go by. */
export function intoWindow(aim: Aim): Aim {
  const { window, point } = aim;
  return window && !contains(window.client, point) ? { ...aim, point: centerOf(window.client) } : aim;
}

export async function refuseOffScreen(desktop: DesktopContext, point: Point): Promise<void> {
  const displays = await desktop.platform.displays();
  if (displays.some((display) => contains(display, point))) return;
  const known = displays.map(({ x, y, width, height }) => `${width}x${height} at ${x},${y}`).join('; ');
  throw new DeskhandError(
    'bad_argument',
    `${point.x},${point.y} is on no display: ${known}.`,
    'A window that is off the screen must be moved first.',
  );
}

/** Raises the window that the input is meant for, if something else is at that point. */
export async function uncover(desktop: DesktopContext, { point, window }: Aim): Promise<void> {
  await refuseOffScreen(desktop, point);
  if (window) refuseOwn(desktop, window);
  const there = await pastTooltip(desktop, point);
  if (!window || belongs(there, window)) return;
  if (!contains(window.window, point) && !window.minimized) {
    const cause = `${point.x},${point.y} is outside the window ${nameOf(window)}, ${JSON.stringify(window.window)}.`;
    throw new DeskhandError('bad_argument', cause, 'x and y count from the corner of the desktop, also with hwnd.');
  }
  await desktop.platform.activate(window.hwnd, desktop.call.deadline);
}

/** A pointer that rests between calls calls up tooltips, and one that lies at the point would swallow the click. */
async function pastTooltip(desktop: DesktopContext, point: Point): Promise<Hit | undefined> {
  let there = await desktop.platform.windowAt(point);
  if (there?.tooltip) await desktop.platform.movePointer(point);
  for (const end = performance.now() + TOOLTIP_MS; there?.tooltip; there = await desktop.platform.windowAt(point)) {
    if (performance.now() > end) {
      throw new DeskhandError(
        'not_actionable',
        `A tooltip stays at ${point.x},${point.y}.`,
        'Move the pointer away first.',
      );
    }
    await desktop.call.deadline.sleep(LOOK_AGAIN_MS);
  }
  return there;
}

/** The window that input at this point would reach now, if it may; undefined for the bare desktop. */
export async function receiverAt(desktop: DesktopContext, { point, window }: Aim): Promise<DesktopWindow | undefined> {
  const [there, windows] = await Promise.all([desktop.platform.windowAt(point), desktop.windows()]);
  const listed = windows.find(({ hwnd }) => hwnd === there?.hwnd);
  if (window && !belongs(there, window)) {
    const other = listed ? nameOf(listed) : there ? "another program's menu or pop-up" : 'the bare desktop';
    const cause = `At ${point.x},${point.y} there is ${other}, and ${nameOf(window)} did not come in front of it.`;
    throw new DeskhandError('not_actionable', cause, 'Close or move that first; Escape closes a menu.');
  }
  if (there) refuseOwn(desktop, listed ?? there);
  else refuseUnreachable(desktop, `At ${point.x},${point.y} there is no window`);
  // A menu is answered for by its program's foremost window.
  return listed ?? window ?? windows.find(({ processId }) => processId !== 0 && processId === there?.processId);
}

function belongs(there: Hit | undefined, window: DesktopWindow): boolean {
  return there?.hwnd === undefined ? there?.processId === window.processId : there.hwnd === window.hwnd;
}

export function describeAim({ point, label }: Aim, window: DesktopWindow | undefined): string {
  return [label && `${label} at`, `${point.x},${point.y}`, window && `in ${nameOf(window)}`].filter(Boolean).join(' ');
}
