// The document's own numbers for elements. A number names one element, showing one item, for good.
import { Refusal } from './refusal.ts';
import { closest, tidy } from './tree.ts';

const ITEM = 'tr,li,article,[role=row],[role=listitem],[role=option],[role=treeitem],[data-index]';

const issued = new WeakMap<Element, { id: number; item: string }>();
const elements = new Map<number, WeakRef<Element>>();
const collected = new FinalizationRegistry<number>((id) => elements.delete(id));
let last = 0;

/** The row, card or list item that an element is part of. */
export function itemAround(element: Element): Element | undefined {
  const marked = closest(element, ITEM);
  if (marked) return marked;
  let at = element.parentElement;
  for (let up = 0; at && up < 3; up++, at = at.parentElement) {
    if ([at.previousElementSibling, at.nextElementSibling].some((other) => other && at && areAlike(at, other)))
      return at;
  }
  return undefined;
}

function areAlike(one: Element, other: Element): boolean {
  const kind = (element: Element) => `${element.localName}.${element.classList[0]}`;
  return kind(one) === kind(other) && one.childElementCount > 1 && one.childElementCount === other.childElementCount;
}

/**
 * The first words of the item that an element belongs to. Frameworks and virtual lists keep a row's elements and
 * give them another item's content, and then the "Delete" of that row is no longer the button that it was.
 */
export function captionOf(element: Element): string {
  const item = itemAround(element);
  if (!item) return '';
  const walker = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
  let figures = '';
  while (walker.nextNode()) {
    const node = walker.currentNode as Text;
    const ownWords = item !== element && element.localName !== 'a' && element.contains(node);
    if (ownWords || node.parentElement?.closest('button,select,textarea,style,[contenteditable]')) continue;
    if (/\p{L}/u.test(node.data)) return tidy(node.parentElement?.textContent ?? '').slice(0, 80);
    figures ||= node.data.trim();
  }
  return figures;
}

function itemOf(element: Element): string {
  // A field's neighbours are its label and its messages, which come and go.
  return element.matches('input:not([type=checkbox]),select,textarea') && !closest(element, ITEM)
    ? ''
    : captionOf(element);
}

export function idOf(element: Element): number {
  const item = itemOf(element);
  const known = issued.get(element);
  if (known?.item === item) return known.id;
  if (known) elements.delete(known.id);
  issued.set(element, { id: ++last, item });
  elements.set(last, new WeakRef(element));
  collected.register(element, last);
  return last;
}

export function issuedId(element: Element): number | undefined {
  return issued.get(element)?.id;
}

/** Whether the element has a number that it no longer deserves. */
export function isRecycled(element: Element): boolean {
  const known = issued.get(element);
  return known !== undefined && known.item !== itemOf(element);
}

/** The element that had this number, even if it has left the page or shows another item. */
export function formerElement(id: number): Element | undefined {
  return elements.get(id)?.deref();
}

export function elementOf(id: number): Element {
  const element = formerElement(id);
  if (element?.isConnected && !isRecycled(element)) return element;
  const why = element?.isConnected ? 'its element now shows another item' : 'its element has left the page';
  throw new Refusal('stale_ref', `The ref is stale: ${why}.`, { remedy: 'Take a new snapshot.' });
}
