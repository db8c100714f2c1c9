// Element ids, unique within the document. An id is never reused, and goes stale if its element is recycled.

import { Refusal } from '../refusal.ts';
import { identityOf } from './items.ts';

const assigned = new WeakMap<Element, { id: number; item: string }>();
const elements = new Map<number, WeakRef<Element>>();
const collected = new FinalizationRegistry<number>((id) => lastKnownElement(id) ?? elements.delete(id));
let lastId = 0;

export function idOf(element: Element): number {
  const known = assigned.get(element);
  if (known && !isRecycled(element)) return known.id;
  assign(element, ++lastId);
  return lastId;
}

function assign(element: Element, id: number): void {
  assigned.set(element, { id, item: identityOf(element) });
  elements.set(id, new WeakRef(element));
  collected.register(element, id);
}

/** For an element that was drawn again as `successor`. */
export function transferId(element: Element, successor: Element): void {
  const id = existingId(element);
  if (id === undefined || assigned.has(successor)) return;
  assigned.delete(element);
  assign(successor, id);
}

/** The record that the element belonged to when it got its id. */
export function identityAtId(element: Element): string | undefined {
  return assigned.get(element)?.item;
}

export function existingId(element: Element): number | undefined {
  return assigned.get(element)?.id;
}

/** Whether the element now belongs to another list item than when it got its id, as in a virtual list. */
export function isRecycled(element: Element): boolean {
  const known = assigned.get(element);
  return known !== undefined && known.item !== identityOf(element);
}

/** The element that had this id, even if it is now detached or recycled. */
export function lastKnownElement(id: number): Element | undefined {
  return elements.get(id)?.deref();
}

export function elementOf(id: number): Element {
  const element = lastKnownElement(id);
  if (element?.isConnected && existingId(element) === id && !isRecycled(element)) return element;
  const why = element?.isConnected ? 'its element now shows another item' : 'its element has left the page';
  throw new Refusal('stale_ref', `The ref is stale: ${why}.`, { remedy: 'Take a new snapshot.' });
}
