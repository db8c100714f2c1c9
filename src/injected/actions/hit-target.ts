// Between aiming and pressing, the page may move. The guard stops a press that would land on something else.

import { roleOf } from '../dom/roles.ts';
import { elementAt } from '../dom/tree.ts';
import { reaches } from './hit-point.ts';

export type Landing = 'hit' | 'stopped' | 'unseen';

const EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
/** Should the server never come back, a person's own clicks must not stay stopped. */
const LIFETIME_MS = 10_000;

let standing: AbortController | undefined;
let landing: Landing = 'unseen';

/** With no target, the press is meant for a frame, and any that arrives in this document has gone astray. */
export function guard(target?: Element): void {
  standing?.abort();
  standing = new AbortController();
  // A press on a frame goes to the document in it.
  landing = target && roleOf(target) === 'iframe' ? 'hit' : 'unseen';
  const judge = (event: Event) => {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    if (landing === 'unseen') {
      const hit = elementAt(event.clientX, event.clientY);
      const met = target && (event.composedPath().includes(target) || (hit && reaches(hit, target)));
      landing = met ? 'hit' : 'stopped';
    }
    if (landing === 'hit') return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const signal = AbortSignal.any([standing.signal, AbortSignal.timeout(LIFETIME_MS)]);
  for (const type of EVENTS) addEventListener(type, judge, { capture: true, signal });
}

export function stopHitTargetCheck(): Landing {
  standing?.abort();
  return landing;
}
