// Items: rows, cards and list entries. Frameworks and virtual lists reuse an item's elements for another record, so a
// ref to its "Delete" button must then go stale.

import { normalizeWhiteSpace } from '../../elements/text.ts';
import { closest, isWithin, parentOf, shadowRootOf, textNodesIn } from './tree.ts';

const ITEM_SELECTOR = 'tr,li,article,[role=row],[role=listitem],[role=option],[role=treeitem],[data-index]';
const EXCLUDED_FROM_TITLE = 'button,select,textarea,style,script,[contenteditable]';
const MAX_TITLE_LENGTH = 80;

/** Items whose title may change while they still show the same record. */
const tracked = new WeakMap<Element, { identity: string; title: string; siblingTitles: string }>();
/** The item that last received input. */
let lastInputItem: Element | undefined;

/** The row, card or list item that an element is part of. */
export function closestItem(element: Element): Element | undefined {
  const byMarkup = closest(element, ITEM_SELECTOR);
  if (byMarkup) return byMarkup;
  let at = parentOf(element);
  for (let level = 0; at && level < 3; level++, at = parentOf(at)) {
    if (haveSameStructure(at, at.previousElementSibling) || haveSameStructure(at, at.nextElementSibling)) return at;
  }
  return undefined;
}

function haveSameStructure(one: Element, other: Element | null): boolean {
  // Repeated components with no text outside their controls are a row's buttons, not rows.
  if (shadowRootOf(one)) return one.localName === other?.localName && titleOf(one) !== '';
  const count = one.childElementCount;
  if (!other || count < 2 || count !== other.childElementCount || one.classList[0] !== other.classList[0]) return false;
  let [child, otherChild] = [one.firstElementChild, other.firstElementChild];
  while (child && child.localName === otherChild?.localName)
    [child, otherChild] = [child.nextElementSibling, otherChild.nextElementSibling];
  return !child && one.localName === other.localName;
}

/** The title of the item that an element belongs to: its first block of text. */
export function itemTitleOf(element: Element): string {
  const item = closestItem(element);
  return item ? titleOf(item) : '';
}

function titleOf(item: Element): string {
  let block: Element | undefined;
  let words = '';
  let nonLetters = '';
  for (const text of textNodesIn(item, EXCLUDED_FROM_TITLE)) {
    if (words.length >= MAX_TITLE_LENGTH || (block && !isWithin(text, block))) break;
    const { data } = text;
    if (!block && /\p{L}/u.test(data)) block = parentOf(text);
    if (block) words += words ? data : data.trimStart();
    else nonLetters ||= data.trim();
  }
  // A component may slot all of its text into one button.
  const slotted = shadowRootOf(item) && item.matches(ITEM_SELECTOR) ? item.textContent : '';
  return normalizeWhiteSpace(words || nonLetters || slotted).slice(0, MAX_TITLE_LENGTH);
}

/** Call this before input goes to an element. */
export function recordInputTarget(element: Element): void {
  if (lastInputItem) identityOfItem(lastInputItem);
  lastInputItem = closestItem(element);
  if (lastInputItem)
    tracked.set(lastInputItem, {
      identity: identityOfItem(lastInputItem),
      title: titleOf(lastInputItem),
      siblingTitles: siblingTitlesOf(lastInputItem),
    });
}

function siblingTitlesOf({ previousElementSibling, nextElementSibling }: Element): string {
  return [previousElementSibling, nextElementSibling].map((item) => item && titleOf(item)).join('\n');
}

/**
 * An item is identified by its title, but keeps its identity through a new title (a count or a status, say) if its
 * siblings' titles are unchanged, and either it received the last input, or it is an item by structure alone and is not
 * absolutely positioned like a virtual list's rows.
 */
function identityOfItem(item: Element): string {
  const title = titleOf(item);
  const known = tracked.get(item);
  if (known?.title === title) return known.identity;
  const mayChange =
    item === lastInputItem || (!item.matches(ITEM_SELECTOR) && getComputedStyle(item).position !== 'absolute');
  if (!mayChange) {
    tracked.delete(item);
    return title;
  }
  const siblingTitles = siblingTitlesOf(item);
  const identity = known?.siblingTitles === siblingTitles ? known.identity : title;
  tracked.set(item, { identity, title, siblingTitles });
  return identity;
}

/** A key for the record that an element now belongs to. It changes when the element is recycled. */
export function identityOf(element: Element): string {
  // The text beside a field is its label and validation messages, which change without it being recycled.
  if (element.matches('input:not([type=checkbox]),select,textarea') && !closest(element, ITEM_SELECTOR)) return '';
  const item = closestItem(element);
  return item ? identityOfItem(item) : '';
}
