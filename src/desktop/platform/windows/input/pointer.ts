import { DeskhandError } from '../../../../core/error.ts';
import type { Point } from '../../../../core/geometry.ts';
import type { Button, Direction } from '../../platform.ts';
import { user32 } from '../api.ts';
import { virtualScreen } from '../displays.ts';
import { requireControllable, requireDesktop } from '../preconditions.ts';
import { topLevelAt } from '../window-list.ts';
import { requireInput, sendInput } from './send-input.ts';

const MOUSEEVENTF_MOVE = 0x1;
const MOUSEEVENTF_WHEEL = 0x800;
const MOUSEEVENTF_HWHEEL = 0x1000;
const MOUSEEVENTF_VIRTUALDESK = 0x4000;
const MOUSEEVENTF_ABSOLUTE = 0x8000;
const BUTTON_FLAGS = {
  left: { down: 0x2, up: 0x4 },
  right: { down: 0x8, up: 0x10 },
  middle: { down: 0x20, up: 0x40 },
};
const SWAPPED = { left: 'right', right: 'left', middle: 'middle' } as const;
const SM_SWAPBUTTON = 23;
const WHEEL_DELTA = 120;

const pressedButtons = new Set<Button>();

export function pointer(): Point {
  const point = { x: 0, y: 0 };
  if (user32.GetCursorPos(point)) return point;
  requireDesktop();
  throw new DeskhandError('failed', 'Windows did not say where the pointer is.');
}

export function movePointer({ x, y }: Point): void {
  requireInput();
  const screen = virtualScreen();
  // SetCursorPos alone makes no input event, and newer toolkits would see no drag.
  const flags = MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE | MOUSEEVENTF_VIRTUALDESK;
  sendInput([{ flags, dx: normalized(x - screen.x, screen.width), dy: normalized(y - screen.y, screen.height) }]);
  const arrived = () => pointer().x === x && pointer().y === y;
  if (arrived() || (user32.SetCursorPos(x, y) && arrived())) return;
  throw new DeskhandError(
    'not_actionable',
    `The pointer cannot reach ${x},${y}: no display is there, or a program confines it.`,
  );
}

export function button(which: Button, down: boolean): void {
  if (down) {
    requireClickable();
    pressedButtons.add(which);
  } else if (!pressedButtons.delete(which)) return;
  // The flags name the physical buttons, which a left-handed person has swapped.
  const flags = BUTTON_FLAGS[user32.GetSystemMetrics(SM_SWAPBUTTON) ? SWAPPED[which] : which];
  sendInput([{ flags: down ? flags.down : flags.up }]);
}

export function releaseButtons(buttons: Button[]): void {
  for (const which of buttons) {
    pressedButtons.add(which);
    button(which, false);
  }
}

export function scroll(direction: Direction, notches: number): void {
  requireClickable();
  const flags = direction === 'up' || direction === 'down' ? MOUSEEVENTF_WHEEL : MOUSEEVENTF_HWHEEL;
  const data = direction === 'up' || direction === 'right' ? WHEEL_DELTA : -WHEEL_DELTA;
  sendInput(Array.from({ length: notches }, () => ({ flags, data })));
}

/** The middle of a pixel, in the 65,536 steps into which Windows divides the whole desktop. */
function normalized(offset: number, extent: number): number {
  return Math.floor(((offset + 0.5) * 65_536) / extent);
}

function requireClickable(): void {
  requireInput();
  requireControllable(topLevelAt(pointer()));
}
