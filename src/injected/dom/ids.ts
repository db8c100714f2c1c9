// The document's own numbers for elements. A number names one element, showing one item, for good.

import { Refusal } from '../refusal.ts';
import { identityOf } from './items.ts';

const issued = new WeakMap<Element, { id: number; item: string }>();
const elements = new Map<number, WeakRef<Element>>();
const collected = new FinalizationRegistry<number>((id) => elements.delete(id));
let last = 0;

export function idOf(element: Element): number {
  const known = issued.get(element);
  if (known && !isRecycled(element)) return known.id;
  issued.set(element, { id: ++last, item: identityOf(element) });
  elements.set(last, new WeakRef(element));
  collected.register(element, last);
  return last;
}

export function existingId(element: Element): number | undefined {
  return issued.get(element)?.id;
}

/** Whether the element has a number that it no longer deserves. */
export function isRecycled(element: Element): boolean {
  const known = issued.get(element);
  return known !== undefined && known.item !== identityOf(element);
}

/** The element that had this number, even if it has left the page or shows another item. */
export function lastKnownElement(id: number): Element | undefined {
  return elements.get(id)?.deref();
}

export function elementOf(id: number): Element {
  const element = lastKnownElement(id);
  if (element?.isConnected && existingId(element) === id && !isRecycled(element)) return element;
  const why = element?.isConnected ? 'its element now shows another item' : 'its element has left the page';
  throw new Refusal('stale_ref', `The ref is stale: ${why}.`, { remedy: 'Take a new snapshot.' });
}
