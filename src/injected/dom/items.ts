// Rows, cards and list items. Frameworks and virtual lists keep a row's elements and give them another item's
// content, and then the "Delete" of that row is no longer the button that it was.

import { normalizeWhiteSpace } from '../../elements/text.ts';
import { closest, isWithin, parentOf, shadowRootOf, textNodesIn } from './tree.ts';

const ITEM = 'tr,li,article,[role=row],[role=listitem],[role=option],[role=treeitem],[data-index]';
const NO_CAPTION = 'button,select,textarea,style,script,[contenteditable]';
const LONGEST_CAPTION = 80;

/** Items that may change their caption and stay themselves: what each goes by, and how it and its neighbours read. */
const watched = new WeakMap<Element, { identity: string; caption: string; neighbours: string }>();
/** The item that was last acted in. */
let used: Element | undefined;

/** The row, card or list item that an element is part of. */
export function closestItem(element: Element): Element | undefined {
  const marked = closest(element, ITEM);
  if (marked) return marked;
  let at = parentOf(element);
  for (let up = 0; at && up < 3; up++, at = parentOf(at)) {
    if (areAlike(at, at.previousElementSibling) || areAlike(at, at.nextElementSibling)) return at;
  }
  return undefined;
}

function areAlike(one: Element, other: Element | null): boolean {
  // Components that have no words outside their controls are a row's buttons, not rows.
  if (shadowRootOf(one)) return one.localName === other?.localName && firstWords(one) !== '';
  const count = one.childElementCount;
  if (!other || count < 2 || count !== other.childElementCount || one.classList[0] !== other.classList[0]) return false;
  let [mine, its] = [one.firstElementChild, other.firstElementChild];
  while (mine && mine.localName === its?.localName) [mine, its] = [mine.nextElementSibling, its.nextElementSibling];
  return !mine && one.localName === other.localName;
}

/** The first words of the item that an element belongs to. */
export function itemTitleOf(element: Element): string {
  const item = closestItem(element);
  return item ? firstWords(item) : '';
}

function firstWords(item: Element): string {
  let block: Element | undefined;
  let words = '';
  let figures = '';
  for (const text of textNodesIn(item, NO_CAPTION)) {
    if (words.length >= LONGEST_CAPTION || (block && !isWithin(text, block))) break;
    const { data } = text;
    if (!block && /\p{L}/u.test(data)) block = parentOf(text);
    if (block) words += words ? data : data.trimStart();
    else figures ||= data.trim();
  }
  // A component may draw the whole of its item inside one button.
  const slotted = shadowRootOf(item) && item.matches(ITEM) ? item.textContent : '';
  return normalizeWhiteSpace(words || figures || slotted).slice(0, LONGEST_CAPTION);
}

/** Call this before input goes to an element. */
export function recordInputTarget(element: Element): void {
  if (used) identityOfItem(used);
  used = closestItem(element);
  if (used)
    watched.set(used, { identity: identityOfItem(used), caption: firstWords(used), neighbours: neighboursOf(used) });
}

function neighboursOf({ previousElementSibling, nextElementSibling }: Element): string {
  return [previousElementSibling, nextElementSibling].map((item) => item && firstWords(item)).join('\n');
}

/**
 * While its neighbours stay as they were, an item stays itself when its own control changes a count or a status in it.
 * So does one that only looks like an item, whatever changes it, unless it is placed as a virtual list's rows are.
 */
function identityOfItem(item: Element): string {
  const caption = firstWords(item);
  const known = watched.get(item);
  if (known?.caption === caption) return known.identity;
  const mayChange = item === used || (!item.matches(ITEM) && getComputedStyle(item).position !== 'absolute');
  if (!mayChange) {
    watched.delete(item);
    return caption;
  }
  const neighbours = neighboursOf(item);
  const identity = known?.neighbours === neighbours ? known.identity : caption;
  watched.set(item, { identity, caption, neighbours });
  return identity;
}

/** What tells the item that an element now belongs to from any other. */
export function identityOf(element: Element): string {
  // A field's neighbours are its label and its messages, which come and go.
  if (element.matches('input:not([type=checkbox]),select,textarea') && !closest(element, ITEM)) return '';
  const item = closestItem(element);
  return item ? identityOfItem(item) : '';
}
