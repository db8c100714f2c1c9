import { isDeepStrictEqual } from 'node:util';
import { DeskhandError } from '../../../../core/error.ts';
import type { Point } from '../../../../core/geometry.ts';
import type { Pointer } from '../../native/ffi.ts';
import { waitUntil } from '../../native/wait.ts';
import type { Button, Direction } from '../../platform.ts';
import { cg } from '../api.ts';
import { ownOrFail } from '../foundation.ts';
import { requireAccessibility } from '../permissions.ts';
import { activate } from '../placement.ts';
import { isActive, windowAt } from '../window-list.ts';
import { post } from './post-event.ts';

/** Each button's CGMouseButton and its CGEventTypes. */
const BUTTONS = {
  left: { number: 0, down: 1, up: 2, dragged: 6 },
  right: { number: 1, down: 3, up: 4, dragged: 7 },
  middle: { number: 2, down: 25, up: 26, dragged: 27 },
};
const kCGEventMouseMoved = 5;
const kCGEventSourceStateHIDSystemState = 1;
const kCGMouseEventNumber = 0;
const kCGMouseEventClickState = 1;
const kCGMouseEventDeltaX = 4;
const kCGMouseEventDeltaY = 5;
const kCGScrollEventUnitLine = 1;
const LINES_PER_NOTCH = 3;
const WHEELS = { up: [1, 0], down: [-1, 0], left: [0, 1], right: [0, -1] } as const;
const MOVE_TIMEOUT_MS = 500;

/** What a press, its drags and its release must have in common. */
interface Press {
  eventNumber: number;
  clickCount: number;
}

const pressedButtons = new Map<Button, Press>();
let lastEventNumber = 0;

export function pointer(): Point {
  const { x, y } = cg.CGEventGetLocation(ownOrFail(cg.CGEventCreate(null), 'the position of the pointer'));
  return { x: Math.floor(x), y: Math.floor(y) };
}

export function movePointer({ x, y }: Point): void {
  requireAccessibility();
  const from = pointer();
  const [dragging] = pressedButtons;
  const event = dragging
    ? buttonEvent(dragging[0], 'dragged', { x, y }, dragging[1])
    : mouseEvent(kCGEventMouseMoved, { x, y }, 0);
  cg.CGEventSetIntegerValueField(event, kCGMouseEventDeltaX, x - from.x);
  cg.CGEventSetIntegerValueField(event, kCGMouseEventDeltaY, y - from.y);
  post(event);
  if (waitUntil(() => isDeepStrictEqual(pointer(), { x, y }), MOVE_TIMEOUT_MS)) return;
  throw new DeskhandError(
    'not_actionable',
    `The pointer cannot reach ${x},${y}: no display is there, or a program confines it.`,
  );
}

export function button(which: Button, down: boolean, clickCount: number): void {
  if (!down) {
    const press = pressedButtons.get(which);
    pressedButtons.delete(which);
    if (press) post(buttonEvent(which, 'up', pointer(), press));
    return;
  }
  requireAccessibility();
  const takesClick = which !== 'left' || clickCount > 1 || activateWindowAt(pointer());
  lastEventNumber = Math.max(lastEventNumber, pressesSoFar()) + 1;
  const press = { eventNumber: lastEventNumber, clickCount };
  pressedButtons.set(which, press);
  post(buttonEvent(which, 'down', pointer(), press));
  if (takesClick) return;
  const cause = 'The window could not be activated first, so macOS may have used the click only to activate it.';
  throw new DeskhandError('unconfirmed', cause, undefined, { sent: 'yes' });
}

export function releaseButtons(buttons: Button[]): void {
  for (const which of buttons) {
    if (!pressedButtons.has(which)) pressedButtons.set(which, { eventNumber: pressesSoFar(), clickCount: 1 });
    button(which, false, 1);
  }
}

export function scroll(direction: Direction, notches: number): void {
  requireAccessibility();
  const [vertical, horizontal] = WHEELS[direction];
  for (let notch = 0; notch < notches; notch++) {
    const event = cg.CGEventCreateScrollWheelEvent2(
      null,
      kCGScrollEventUnitLine,
      2,
      vertical * LINES_PER_NOTCH,
      horizontal * LINES_PER_NOTCH,
      0,
    );
    post(ownOrFail(event, 'a scroll event'));
  }
}

/**
 * A click on a window without the focus only activates it, unless the view under it overrides `acceptsFirstMouse`.
 * False if the window is still inactive.
 */
function activateWindowAt(point: Point): boolean {
  const hwnd = windowAt(point)?.hwnd;
  if (hwnd === undefined || isActive(hwnd)) return true;
  activate(hwnd);
  if (windowAt(point)?.hwnd === hwnd) return isActive(hwnd);
  const cause = `When hwnd ${hwnd} was activated, another window came over ${point.x},${point.y}.`;
  throw new DeskhandError('not_actionable', cause, 'Call desktop_snapshot to see it.', { sent: 'no' });
}

/** macOS 27 raises no window for a press whose number is not just above that of the last one, the person's included. */
function pressesSoFar(): number {
  const count = (type: number) => cg.CGEventSourceCounterForEventType(kCGEventSourceStateHIDSystemState, type);
  return Object.values(BUTTONS).reduce((sum, { down }) => sum + count(down), 0);
}

function buttonEvent(which: Button, phase: 'down' | 'dragged' | 'up', at: Point, press: Press): Pointer {
  const event = mouseEvent(BUTTONS[which][phase], at, BUTTONS[which].number);
  cg.CGEventSetIntegerValueField(event, kCGMouseEventNumber, press.eventNumber);
  // Programs do not time clicks themselves: this count is all that makes a double click.
  cg.CGEventSetIntegerValueField(event, kCGMouseEventClickState, press.clickCount);
  return event;
}

function mouseEvent(type: number, at: Point, number: number): Pointer {
  return ownOrFail(cg.CGEventCreateMouseEvent(null, type, at, number), 'a mouse event');
}
