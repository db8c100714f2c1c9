import { isDeepStrictEqual } from 'node:util';
import { DeskhandError } from '../../../../core/error.ts';
import type { Point } from '../../../../core/geometry.ts';
import type { Pointer } from '../../native/ffi.ts';
import { waitUntil } from '../../native/wait.ts';
import type { Button, Direction } from '../../platform.ts';
import { cg } from '../api.ts';
import { ownOrFail } from '../foundation.ts';
import { requireAccessibility } from '../permissions.ts';
import { post } from './post-event.ts';

/** Each button's CGMouseButton and its CGEventTypes. */
const BUTTONS = {
  left: { number: 0, down: 1, up: 2, dragged: 6 },
  right: { number: 1, down: 3, up: 4, dragged: 7 },
  middle: { number: 2, down: 25, up: 26, dragged: 27 },
};
const kCGEventMouseMoved = 5;
const kCGMouseEventClickState = 1;
const kCGMouseEventDeltaX = 4;
const kCGMouseEventDeltaY = 5;
const kCGScrollEventUnitLine = 1;
const LINES_PER_NOTCH = 3;
const WHEELS = { up: [1, 0], down: [-1, 0], left: [0, 1], right: [0, -1] } as const;
const MOVE_TIMEOUT_MS = 500;

const pressedButtons = new Set<Button>();

export function pointer(): Point {
  const { x, y } = cg.CGEventGetLocation(ownOrFail(cg.CGEventCreate(null), 'the position of the pointer'));
  return { x: Math.floor(x), y: Math.floor(y) };
}

export function movePointer({ x, y }: Point): void {
  requireAccessibility();
  const from = pointer();
  const [dragging] = [...pressedButtons].map((which) => BUTTONS[which]);
  const event = mouseEvent(dragging?.dragged ?? kCGEventMouseMoved, { x, y }, dragging?.number ?? 0);
  cg.CGEventSetIntegerValueField(event, kCGMouseEventDeltaX, x - from.x);
  cg.CGEventSetIntegerValueField(event, kCGMouseEventDeltaY, y - from.y);
  post(event);
  if (waitUntil(() => isDeepStrictEqual(pointer(), { x, y }), MOVE_TIMEOUT_MS)) return;
  throw new DeskhandError(
    'not_actionable',
    `The pointer cannot reach ${x},${y}: no display is there, or a program confines it.`,
  );
}

export function button(which: Button, down: boolean, click: number): void {
  if (down) {
    requireAccessibility();
    pressedButtons.add(which);
  } else if (!pressedButtons.delete(which)) return;
  const kind = BUTTONS[which];
  const event = mouseEvent(down ? kind.down : kind.up, pointer(), kind.number);
  // Programs do not time clicks themselves: this count is all that makes a double click.
  cg.CGEventSetIntegerValueField(event, kCGMouseEventClickState, click);
  post(event);
}

export function releaseButtons(buttons: Button[] = []): void {
  for (const which of buttons) pressedButtons.add(which);
  for (const which of pressedButtons) button(which, false, 1);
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

function mouseEvent(type: number, at: Point, number: number): Pointer {
  return ownOrFail(cg.CGEventCreateMouseEvent(null, type, at, number), 'a mouse event');
}
