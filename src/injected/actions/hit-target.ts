// The page may move between finding the hit point and the click. This check stops a press that would land on something
// else, and sees whether the target got the release too.
import { roleOf } from '../dom/roles.ts';
import { closest, elementAt } from '../dom/tree.ts';
import { reaches } from './hit-point.ts';
import type { HitResult } from './protocol.ts';

const EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
/** If the server never comes back, a person's own clicks must not stay blocked. */
const LIFETIME_MS = 10_000;
/** These act on the press, as a text field takes the focus, and what they open or close may then get the release. */
const ACTS_ON_PRESS =
  'select,:read-write,input[type=text],[aria-haspopup]:not([aria-haspopup=false]),[role=combobox],[role=listbox],[role=menu],[role=option]';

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
  const pressIsEnough = target && closest(target, ACTS_ON_PRESS);
  const isOnTarget = (event: MouseEvent) => {
    if (!target) return false;
    if (event.composedPath().includes(target)) return true;
    const hit = elementAt(event.clientX, event.clientY);
    return hit !== undefined && reaches(hit, target);
  };
  const judge = (event: Event) => {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    if (own.result === 'unseen') {
      // The right button opens its menu on the press.
      own.result = !isOnTarget(event) ? 'blocked' : pressIsEnough || event.button === 2 ? 'hit' : 'press-only';
    } else if (own.result === 'press-only' && event.type.endsWith('up') && isOnTarget(event)) own.result = 'hit';
    if (own.result !== 'blocked') return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const signal = AbortSignal.any([own.listening.signal, AbortSignal.timeout(LIFETIME_MS)]);
  for (const type of EVENTS) addEventListener(type, judge, { capture: true, signal });
}

export function stopHitTargetCheck(): HitResult {
  check?.listening.abort();
  return check?.result ?? 'unseen';
}
