// Real mouse events.
import type { Protocol } from 'devtools-protocol';
import type { Direction, Point } from '../../../core/geometry.ts';
import type { PageAction } from '../page-action.ts';
import { deliver } from './deliver.ts';
import { type Modifier, modifierBits } from './keys.ts';

type MouseEvent = Protocol.Input.DispatchMouseEventRequest;

export interface Buttons {
  button?: 'left' | 'right' | 'middle';
  clicks?: number;
  modifiers?: Modifier[];
}

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };

export function sendMouse(action: PageAction, ...events: MouseEvent[]): Promise<boolean> {
  for (const event of events) action.tab.pointer.movedTo(event);
  return deliver(action, () => events.map((event) => action.tab.session.send('Input.dispatchMouseEvent', event)));
}

/** The move to a point, and then each press and release. */
export function clickEvents({ x, y }: Point, { button = 'left', clicks = 1, modifiers = [] }: Buttons): MouseEvent[] {
  const at = { x, y, modifiers: modifierBits(modifiers) };
  const presses = Array.from({ length: clicks }, (_, index) => [
    { ...at, type: 'mousePressed', button, buttons: BUTTON_BITS[button], clickCount: index + 1, force: 0.5 } as const,
    { ...at, type: 'mouseReleased', button, clickCount: index + 1 } as const,
  ]);
  return [{ ...at, type: 'mouseMoved' }, ...presses.flat()];
}

export function wheelEvent(at: Point, direction: Direction, pixels: number): MouseEvent {
  const distance = direction === 'up' || direction === 'left' ? -pixels : pixels;
  const vertical = direction === 'up' || direction === 'down';
  return { type: 'mouseWheel', ...at, deltaX: vertical ? 0 : distance, deltaY: vertical ? distance : 0 };
}
