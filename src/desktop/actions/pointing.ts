import { DeskhandError } from '../../core/error.ts';
import type { Point } from '../../core/geometry.ts';
import type { DesktopContext } from '../context.ts';
import type { Button, DesktopWindow, Direction } from '../platform/platform.ts';
import { onlyHolds } from '../reading/outline.ts';
import { type Aim, describeAim, receiverAt, refuseOffScreen, uncover } from './aim.ts';
import { notResponding } from './guards.ts';
import { Keypad } from './keypad.ts';

const DRAG_STEPS = 12;
/** Programs take pointer moves once a frame, and start drag and drop on timers of their own; neither can be observed. */
const FRAME_MS = 17;
/** Short first moves cross a program's drag threshold while the pointer is still on the thing that it drags. */
const LEAD_IN_PIXELS = [3, 7, 12];

export type Gesture =
  | { kind: 'move' }
  | { kind: 'click'; button: Button; clicks: number }
  | { kind: 'scroll'; direction: Direction; notches: number };

/** Moves the pointer there, and clicks or scrolls. Gives the place in words. The caller holds the desktop. */
export async function point(desktop: DesktopContext, aim: Aim, gesture: Gesture): Promise<string> {
  const { platform, call } = desktop;
  if (gesture.kind === 'click' && aim.control?.states.includes('disabled')) {
    throw new DeskhandError('not_actionable', `${aim.label} is disabled.`);
  }
  if (gesture.kind === 'click' && onlyHolds(aim.role ?? '')) {
    throw new DeskhandError('not_actionable', `${aim.label} only holds other controls.`, 'Click one of those.');
  }
  const keypad = desktop.app.use(Keypad);
  const key = gesture.kind === 'click' ? keypad.keyAt(aim) : undefined;
  await keypad.up(desktop, key);
  await uncover(desktop, aim);
  const window = await desktop.atomically(async () => {
    const receiver = await receiverAt(desktop, aim);
    call.recordTarget(describeAim(aim, receiver));
    await platform.movePointer(aim.point);
    call.recordInput('unknown');
    if (gesture.kind === 'scroll') await platform.scroll(gesture.direction, gesture.notches);
    for (let click = 1; gesture.kind === 'click' && click <= gesture.clicks; click++) {
      await holding(desktop, gesture.button, click, async () => {});
    }
    return receiver;
  });
  await awaitReceipt(desktop, window);
  if (gesture.kind === 'click') desktop.clicked(aim.point);
  if (key && window) keypad.down(window.hwnd, key);
  return describeAim(aim, window);
}

/** The caller holds the desktop. */
export async function drag(desktop: DesktopContext, from: Aim, to: Point, button: Button): Promise<string> {
  const { platform, call } = desktop;
  await refuseOffScreen(desktop, to);
  // Or the press would begin a double click, which selects a word or opens the thing to be dragged.
  await desktop.pastDoubleClick();
  await uncover(desktop, from);
  const destination = await receiverAt(desktop, { point: to });
  const source = await receiverAt(desktop, from);
  const route = `from ${describeAim(from, source)} to ${to.x},${to.y}`;
  call.recordTarget(route);
  await platform.movePointer(from.point);
  call.recordInput('partly');
  await holding(desktop, button, 1, async () => {
    try {
      for (const step of [from.point, ...path(from.point, to), to]) {
        await platform.movePointer(step);
        if (source && !(await desktop.inputAcknowledged(source.hwnd)))
          throw new DeskhandError('failed', `${notResponding(source)}.`);
        await call.deadline.sleep(FRAME_MS);
      }
      await receiverAt(desktop, { point: to });
      // The program that takes a drop must have agreed to it before the button comes up.
      for (const window of [destination, source]) if (window) await desktop.inputAcknowledged(window.hwnd);
    } catch (error) {
      // Letting go half-way would drop the thing on whatever lies there.
      await platform.movePointer(from.point);
      throw error;
    }
  });
  await awaitReceipt(desktop, source);
  if (destination && destination.hwnd !== source?.hwnd) await awaitReceipt(desktop, destination);
  return route;
}

function path(from: Point, to: Point): Point[] {
  const distance = Math.hypot(to.x - from.x, to.y - from.y);
  const steps = Array.from({ length: DRAG_STEPS }, (_, index) => (index + 1) / DRAG_STEPS);
  const leadIn = LEAD_IN_PIXELS.map((pixels) => pixels / distance).filter((part) => part < 1 / DRAG_STEPS);
  return [...leadIn, ...steps].map((part) => ({
    x: Math.round(from.x + (to.x - from.x) * part),
    y: Math.round(from.y + (to.y - from.y) * part),
  }));
}

async function holding<T>(desktop: DesktopContext, button: Button, click: number, work: () => Promise<T>): Promise<T> {
  try {
    await desktop.platform.button(button, true, click);
    return await work();
  } finally {
    await desktop.platform.button(button, false, click);
  }
}

async function awaitReceipt(desktop: DesktopContext, window: DesktopWindow | undefined): Promise<void> {
  // Asking where the pointer is comes behind the input, so the system itself has it by then.
  await desktop.platform.pointer();
  desktop.call.recordInput('yes');
  if (window && !(await desktop.inputAcknowledged(window.hwnd))) {
    desktop.call.notices.push(`${notResponding(window)}: it will get the input when it does. Do not repeat it.`);
  }
}
