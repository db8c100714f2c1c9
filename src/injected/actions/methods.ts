// What the server can ask of a document in order to act on it.
import type { Direction, Point, Rect } from '../../core/geometry.ts';
import { elementOf, idOf, lastKnownElement } from '../dom/ids.ts';
import { recordInputTarget } from '../dom/items.ts';
import { fieldValueOf, isMasked } from '../dom/values.ts';
import { isVisible } from '../dom/visibility.ts';
import { setPointerTarget } from '../settling/settle.ts';
import { extendBaseline } from '../snapshot/changes.ts';
import { optionFor } from '../targets/matching.ts';
import { fieldOf, focus, needsToggle, prepareField, sliderValue } from './fields.ts';
import { acceptsDrop, fileInputOf, tookDrop, watchDrop } from './files.ts';
import { frameBox, hitPointThroughFrame } from './frame-point.ts';
import { hasMovedFromPointer, hitPoint } from './hit-point.ts';
import { startHitTargetCheck, stopHitTargetCheck } from './hit-target.ts';
import { refuse, requireEnabled } from './refuse.ts';
import { scroll } from './scroll.ts';
import { verifyValue } from './verify-value.ts';

const optional = (id: number | undefined) => (id === undefined ? undefined : elementOf(id));

export const actionMethods = {
  acceptsDrop,
  hasMovedFromPointer,
  stopHitTargetCheck,
  tookDrop,
  watchDrop,
  scroll: (id: number | undefined, direction: Direction, amount: number) => scroll(optional(id), direction, amount),

  /** With `forClick`, the element must be enabled, and a hit target check starts. */
  async hitPoint(id: number, forClick: boolean) {
    if (forClick) requireEnabled(elementOf(id));
    const point = await hitPoint(elementOf(id));
    const element = elementOf(id);
    if (point.scrolled) extendBaseline();
    setPointerTarget(element);
    recordInputTarget(element);
    if (forClick) startHitTargetCheck(element);
    return point;
  },
  async hitPointThroughFrame(frame: number, point: Point, forClick: boolean, moved: boolean) {
    const outer = await hitPointThroughFrame(elementOf(frame), point, moved);
    if (forClick) startHitTargetCheck();
    return outer;
  },
  checkEnabled: (id: number) => requireEnabled(elementOf(id)),
  clickByScript(id: number) {
    elementOf(id).dispatchEvent(
      new PointerEvent('click', { bubbles: true, cancelable: true, composed: true, view: window }),
    );
  },
  /** The element's box, once it is in view. */
  reveal(id: number): Rect {
    const element = elementOf(id);
    if (!isVisible(element)) throw refuse(element, 'is not visible');
    element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x, y, width, height };
  },
  frameBox: (frame: number) => frameBox(elementOf(frame)),

  focus: (id: number) => focus(fieldOf(elementOf(id)) as HTMLElement),
  optionFor: (id: number, text: string) => optionFor(lastKnownElement(id), text),
  fieldOf: (id: number) => idOf(fieldOf(elementOf(id))),
  prepareField(id: number, text: string) {
    const element = elementOf(id);
    const { top, bottom } = element.getBoundingClientRect();
    if (bottom < 0 || top > innerHeight) {
      element.scrollIntoView({ block: 'center', behavior: 'instant' });
      extendBaseline();
    }
    return prepareField(element, text);
  },
  sliderValue: (id: number) => sliderValue(fieldOf(elementOf(id))),
  fieldValue: (id: number) => (isMasked(elementOf(id)) ? undefined : fieldValueOf(elementOf(id))),
  verifyValue: (id: number, text: string) => verifyValue(lastKnownElement(id), text),
  stillNeedsToggle(id: number, text: string) {
    const field = lastKnownElement(id);
    return field?.isConnected === true && needsToggle(field, text);
  },
  fileInputOf: (id: number) => fileInputOf(elementOf(id)),
};
