// The page may move between finding the hit point and the click. This check stops a press that would land on something
// else, and sees whether the target got the release too.
import { roleOf } from '../dom/roles.ts';
import { closest, elementAt, focusedElement, isWithin } from '../dom/tree.ts';
import { reaches } from './hit-point.ts';
import type { HitResult } from './protocol.ts';

const EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
/** If the server never comes back, a person's own clicks must not stay blocked. */
const LIFETIME_MS = 10_000;
/** These act on the press: a text field takes the focus, and a list opens. What opens may then get the release. */
const ACTS_ON_PRESS = 'select,:read-write,input[type=text],[role=combobox]';
/** These may do so. They have, if the page's handlers of the press itself covered them or took them away. */
const MAY_ACT_ON_PRESS = '[aria-haspopup]:not([aria-haspopup=false]),[role=listbox],[role=menu],[role=option]';
const BLURRING = 'input,textarea,select,iframe,[contenteditable],[role=combobox],[role=textbox]';

let check: { listening: AbortController; result: HitResult } | undefined;

/** With no target, the click is meant for a frame, and any press that arrives in this document has gone astray. */
export function startHitTargetCheck(target?: Element): void {
  check?.listening.abort();
  // A press on a frame goes to the document in it.
  const own: NonNullable<typeof check> = {
    listening: new AbortController(),
    result: target && roleOf(target) === 'iframe' ? 'hit' : 'unseen',
  };
  check = own;
  const isUnder = ({ clientX: x, clientY: y }: MouseEvent) => {
    const hit = elementAt(x, y);
    return Boolean(target && hit && reaches(hit, target, { x, y }));
  };
  const isOnTarget = (event: MouseEvent) => Boolean(target && event.composedPath().includes(target)) || isUnder(event);
  const pressIsEnough = target && closest(target, ACTS_ON_PRESS) && !closest(target, '[role=listbox],[role=menu]');
  let mayActOnPress = target && closest(target, MAY_ACT_ON_PRESS) !== undefined;
  let press: MouseEvent | undefined;
  const judge = (event: Event) => {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    if (own.result === 'unseen') {
      press = event;
      // The right button opens its menu on the press.
      own.result = !isOnTarget(event) ? 'blocked' : pressIsEnough || event.button === 2 ? 'hit' : 'press-only';
    } else if (own.result === 'press-only' && event.type.endsWith('up') && (mayActOnPress || isOnTarget(event)))
      own.result = 'hit';
    if (own.result !== 'blocked') return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  // The focus moves once the press has been handled. If the target is still there, the press has not done its work.
  const onBlur = () => {
    if (press && isUnder(press) && target?.ariaExpanded !== 'true') mayActOnPress = false;
  };
  const signal = AbortSignal.any([own.listening.signal, AbortSignal.timeout(LIFETIME_MS)]);
  for (const type of EVENTS) addEventListener(type, judge, { capture: true, signal });
  addEventListener('blur', onBlur, { capture: true, signal });
}

/** Keeps the release of a press that has been sent from reaching the page. */
export function blockClick(): void {
  if (check) check.result = 'blocked';
}

/** Whether a press on `target` leaves a field. Pages then show or hide messages, which moves what is below. */
export function blursField(target: Element): boolean {
  const focused = focusedElement();
  return Boolean(focused?.matches(BLURRING) && !isWithin(target, focused) && !isWithin(focused, target));
}

export function stopHitTargetCheck(): HitResult {
  check?.listening.abort();
  return check?.result ?? 'unseen';
}
