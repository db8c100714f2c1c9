import { DeskhandError } from '../../core/error.ts';
import type { Point } from '../../core/geometry.ts';
import type { Button, DesktopWindow, Direction } from '../platform/platform.ts';
import { onlyHolds } from '../reading/outline.ts';
import type { Turn } from '../turn.ts';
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
export async function point(turn: Turn, aim: Aim, gesture: Gesture): Promise<string> {
  const { backend, call } = turn;
  if (gesture.kind === 'click' && aim.control?.states.includes('disabled')) {
    throw new DeskhandError('not_actionable', `${aim.label} is disabled.`);
  }
  if (gesture.kind === 'click' && onlyHolds(aim.role ?? '')) {
    throw new DeskhandError('not_actionable', `${aim.label} only holds other controls.`, 'Click one of those.');
  }
  const keypad = turn.app.use(Keypad);
  const key = gesture.kind === 'click' ? keypad.keyAt(aim) : undefined;
  await keypad.up(turn, key);
  await uncover(turn, aim);
  const window = await turn.atomically(async () => {
    const receiver = await receiverAt(turn, aim);
    call.recordTarget(describeAim(aim, receiver));
    await backend.movePointer(aim.point);
    call.recordInput('unknown');
    if (gesture.kind === 'scroll') await backend.scroll(gesture.direction, gesture.notches);
    for (let click = 1; gesture.kind === 'click' && click <= gesture.clicks; click++) {
      await holding(turn, gesture.button, click, async () => {});
    }
    return receiver;
  });
  await awaitReceipt(turn, window);
  if (gesture.kind === 'click') turn.clicked(aim.point);
  if (key && window) keypad.down(window.hwnd, key);
  return describeAim(aim, window);
}

/** The caller holds the desktop. */
export async function drag(turn: Turn, from: Aim, to: Point, button: Button): Promise<string> {
  const { backend, call } = turn;
  await refuseOffScreen(turn, to);
  // Or the press would begin a double click, which selects a word or opens the thing to be dragged.
  await turn.pastDoubleClick();
  await uncover(turn, from);
  const destination = await receiverAt(turn, { point: to });
  const source = await receiverAt(turn, from);
  const route = `from ${describeAim(from, source)} to ${to.x},${to.y}`;
  call.recordTarget(route);
  await backend.movePointer(from.point);
  call.recordInput('partly');
  await holding(turn, button, 1, async () => {
    try {
      for (const step of [from.point, ...path(from.point, to), to]) {
        await backend.movePointer(step);
        if (source && !(await turn.receipt(source.hwnd)))
          throw new DeskhandError('failed', `${notResponding(source)}.`);
        await call.deadline.sleep(FRAME_MS);
      }
      await receiverAt(turn, { point: to });
      // The program that takes a drop must have agreed to it before the button comes up.
      for (const window of [destination, source]) if (window) await turn.receipt(window.hwnd);
    } catch (error) {
      // Letting go half-way would drop the thing on whatever lies there.
      await backend.movePointer(from.point);
      throw error;
    }
  });
  await awaitReceipt(turn, source);
  if (destination && destination.hwnd !== source?.hwnd) await awaitReceipt(turn, destination);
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

async function holding<T>(turn: Turn, button: Button, click: number, work: () => Promise<T>): Promise<T> {
  try {
    await turn.backend.button(button, true, click);
    return await work();
  } finally {
    await turn.backend.button(button, false, click);
  }
}

async function awaitReceipt(turn: Turn, window: DesktopWindow | undefined): Promise<void> {
  // Asking where the pointer is comes behind the input, so the system itself has it by then.
  await turn.backend.pointer();
  turn.call.recordInput('yes');
  if (window && !(await turn.receipt(window.hwnd))) {
    turn.call.notices.push(`${notResponding(window)}: it will get the input when it does. Do not repeat it.`);
  }
}
