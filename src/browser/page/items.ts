// Rows, cards and list items. Frameworks and virtual lists keep a row's elements and give them another item's
// content, and then the "Delete" of that row is no longer the button that it was.
import { closest, tidy } from './tree.ts';

const ITEM = 'tr,li,article,[role=row],[role=listitem],[role=option],[role=treeitem],[data-index]';
const NO_CAPTION = 'button,select,textarea,style,script,[contenteditable]';
const LONGEST_CAPTION = 80;
/** How far to each side of an item its neighbours are noted. */
const NEIGHBOURS = 3;

/** The item that was last acted in, with its caption and its neighbours' at that time. */
let used: { item: Element; caption: string; neighbours: string[] } | undefined;
/** An item whose caption changed through its own use still goes by the one that it had. */
const renamed = new WeakMap<Element, { from: string; to: string }>();

/** The row, card or list item that an element is part of. */
export function itemAround(element: Element): Element | undefined {
  const marked = closest(element, ITEM);
  if (marked) return marked;
  let at = element.parentElement;
  for (let up = 0; at && up < 3; up++, at = at.parentElement) {
    if (areAlike(at, at.previousElementSibling) || areAlike(at, at.nextElementSibling)) return at;
  }
  return undefined;
}

function areAlike(one: Element, other: Element | null): boolean {
  const count = one.childElementCount;
  if (!other || count < 2 || count !== other.childElementCount || one.classList[0] !== other.classList[0]) return false;
  let [mine, its] = [one.firstElementChild, other.firstElementChild];
  while (mine && mine.localName === its?.localName) [mine, its] = [mine.nextElementSibling, its.nextElementSibling];
  return !mine && one.localName === other.localName;
}

/** The first words of the item that an element belongs to. */
export function captionOf(element: Element): string {
  const item = itemAround(element);
  return item ? firstWords(item) : '';
}

function firstWords(item: Element): string {
  const walker = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
  let block: Element | undefined;
  let words = '';
  let figures = '';
  while (walker.nextNode() && words.length < LONGEST_CAPTION) {
    const { data, parentElement } = walker.currentNode as Text;
    if (block && !block.contains(parentElement)) break;
    const control = parentElement?.closest(NO_CAPTION);
    if (!parentElement || (control && item.contains(control))) continue;
    if (!block && /\p{L}/u.test(data)) block = parentElement;
    if (block) words += words ? data : data.trimStart();
    else figures ||= data.trim();
  }
  return tidy(words || figures).slice(0, LONGEST_CAPTION);
}

/** Call this before input goes to an element. */
export function noteUse(element: Element): void {
  if (used) settledCaption(used.item);
  const item = itemAround(element);
  used = item && { item, caption: settledCaption(item), neighbours: neighboursOf(item).map(firstWords) };
}

function neighboursOf(item: Element): Element[] {
  return (['previousElementSibling', 'nextElementSibling'] as const).flatMap((side) => {
    const found: Element[] = [];
    for (let at = item[side]; at && found.length < NEIGHBOURS; at = at[side]) found.push(at);
    return found;
  });
}

/** A count or a status that the item's own control has changed leaves it the same item, if the list is as it was. */
function settledCaption(item: Element): string {
  const caption = firstWords(item);
  const known = renamed.get(item);
  if (known?.to === caption) return known.from;
  if (used?.item !== item || used.caption === caption) return caption;
  if (`${neighboursOf(item).map(firstWords)}` !== `${used.neighbours}`) return caption;
  renamed.set(item, { from: used.caption, to: caption });
  return used.caption;
}

/** What tells the item that an element now belongs to from any other. */
export function identityOf(element: Element): string {
  // A field's neighbours are its label and its messages, which come and go.
  if (element.matches('input:not([type=checkbox]),select,textarea') && !closest(element, ITEM)) return '';
  const item = itemAround(element);
  return item ? settledCaption(item) : '';
}
