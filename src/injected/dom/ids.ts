// Element ids, unique within the document. An id is never reused, and goes stale if its element is recycled.

import { Refusal } from '../refusal.ts';
import { identityOf } from './items.ts';

const assigned = new WeakMap<Element, { id: number; item: string }>();
const elements = new Map<number, WeakRef<Element>>();
const collected = new FinalizationRegistry<number>((id) => elements.delete(id));
let lastId = 0;

export function idOf(element: Element): number {
  const known = assigned.get(element);
  if (known && !isRecycled(element)) return known.id;
  assigned.set(element, { id: ++lastId, item: identityOf(element) });
  elements.set(lastId, new WeakRef(element));
  collected.register(element, lastId);
  return lastId;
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
