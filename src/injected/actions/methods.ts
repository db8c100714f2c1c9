// What the server can ask of a document in order to act on it.
import type { Direction, Point, Rect } from '../../core/geometry.ts';
import { elementOf, idOf, lastKnownElement } from '../dom/ids.ts';
import { recordInputTarget } from '../dom/items.ts';
import { fieldValueOf, isMasked } from '../dom/values.ts';
import { isVisible } from '../dom/visibility.ts';
import { changedLooks } from '../settling/looks.ts';
import { setPointerTarget } from '../settling/settle.ts';
import { nextTask } from '../settling/waits.ts';
import { extendBaseline } from '../snapshot/changes.ts';
import {
  listState,
  optionFor,
  searchBoxOf,
  showsChoice,
  tookChoice,
  turnPage,
  unwantedChoice,
} from './fields/choices.ts';
import { forgetValues, takeLostFields } from './fields/kept-values.ts';
import { setValue, splitGroup } from './fields/native.ts';
import { focus, needsToggle, prepareCaret, prepareField, requireFocused, sliderValue } from './fields/prepare.ts';
import { insertVerbatim, planTyping, readyForKey, verifyValue } from './fields/typing.ts';
import { fieldOf } from './fields/widgets.ts';
import { acceptsDrop, fileInputOf, tookDrop, watchDrop } from './files.ts';
import { frameBox, hitPointThroughFrame } from './frame-point.ts';
import { hasMovedFromPointer, hitPoint } from './hit-point.ts';
import { blockClick, blursField, startHitTargetCheck, stopHitTargetCheck } from './hit-target.ts';
import type { Purpose } from './protocol.ts';
import { refuse, requireEnabled } from './refuse.ts';
import { scroll } from './scroll.ts';

const optional = (id: number | undefined) => (id === undefined ? undefined : elementOf(id));
const known = (id: number | undefined) => (id === undefined ? undefined : lastKnownElement(id));
/** The field that is being filled, even if the page has replaced it meanwhile. */
const fieldFor = (id: number) => lastKnownElement(id) ?? elementOf(id);

export const actionMethods = {
  acceptsDrop,
  changedLooks,
  blockClick,
  hasMovedFromPointer,
  stopHitTargetCheck,
  tookDrop,
  watchDrop,
  scroll: (id: number | undefined, direction: Direction, amount: number) => scroll(optional(id), direction, amount),

  /** For a press, the element must be enabled, and a hit target check starts. */
  async hitPoint(id: number, purpose: Purpose) {
    const forClick = purpose === 'press';
    if (forClick) requireEnabled(elementOf(id));
    const point = await hitPoint(elementOf(id), purpose !== 'point');
    const element = elementOf(id);
    if (point.scrolled) extendBaseline();
    setPointerTarget(element);
    recordInputTarget(element);
    if (forClick) startHitTargetCheck(element);
    return { ...point, blursField: blursField(element) };
  },
  async hitPointThroughFrame(frame: number, point: Point, forClick: boolean, moved: boolean) {
    const outer = await hitPointThroughFrame(elementOf(frame), point, moved);
    if (forClick) startHitTargetCheck();
    return { ...outer, blursField: blursField(elementOf(frame)) };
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
  fieldOf: (id: number) => idOf(fieldOf(elementOf(id))),
  prepareField(id: number, text: string, values?: string[]) {
    const element = elementOf(id);
    const { top, bottom } = element.getBoundingClientRect();
    if (bottom < 0 || top > innerHeight) {
      element.scrollIntoView({ block: 'center', behavior: 'instant' });
      extendBaseline();
    }
    return prepareField(element, text, values);
  },
  focusedId: () => idOf(requireFocused()),
  prepareCaret: (id: number, text: string) => prepareCaret(elementOf(id), text),
  insertVerbatim: (id: number, text: string) => insertVerbatim(fieldFor(id), text),
  nextTask,
  readyForKey,
  verifyValue,
  setValue: (id: number, text: string) => setValue(elementOf(id) as HTMLInputElement, text),
  takeLostFields: (target?: number) => takeLostFields(known(target)),
  forgetValues: () => forgetValues(),

  listState: (id: number) => listState(fieldFor(id)),
  optionFor: (id: number, text: string) => optionFor(fieldFor(id), text),
  /** Undefined if the list has no search box. */
  prepareSearch(id: number, text: string) {
    const box = searchBoxOf(fieldFor(id));
    if (box) focus(box as HTMLElement);
    return box && planTyping(box, splitGroup(text)?.[1] ?? text, false);
  },
  turnPage: (id: number, first: boolean) => turnPage(fieldFor(id), first),
  showsChoice: (id: number, text: string) => showsChoice(fieldFor(id), text),
  tookChoice: (id: number, option: number | undefined, text: string) => tookChoice(fieldFor(id), known(option), text),
  unwantedChoice: (id: number, values: string[]) => unwantedChoice(fieldFor(id), values),
  sliderValue: (id: number) => sliderValue(fieldOf(elementOf(id))),
  fieldValue: (id: number) => (isMasked(elementOf(id)) ? undefined : fieldValueOf(elementOf(id))),
  stillNeedsToggle(id: number, text: string) {
    const field = lastKnownElement(id);
    return field?.isConnected === true && needsToggle(field, text);
  },
  fileInputOf: (id: number) => fileInputOf(elementOf(id)),
};
