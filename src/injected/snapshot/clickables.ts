// What has no role, but that a person can click. Pages listen on wrappers and lists as often as on the thing itself.
import { clip } from '../../core/text.ts';
import { closestItem } from '../dom/items.ts';
import { hasClickListener } from '../dom/listeners.ts';
import { explicitName, nameOf } from '../dom/names.ts';
import { CONTROLS } from '../dom/roles.ts';
import { closest } from '../dom/tree.ts';
import { boxesOf } from '../dom/visibility.ts';
import { describe } from './describe.ts';
import type { Entry } from './entry.ts';

/** `shows`: the pointer changes over it. `listens`: it, or its list, has a listener. `focuses`: only Tab stops there. */
export type Sign = 'shows' | 'listens' | 'focuses';

export interface Surroundings {
  /** The pointer is already a hand. */
  pointer: boolean;
  /** The list around that takes clicks for its items. */
  list: Element | undefined;
  /** The button, tab or the like that this is a part of. */
  control: Element | undefined;
}

/** With more text than this, an element that listens for clicks is doing so on behalf of what is in it. */
const MOST_TEXT = { name: 300, item: 2000 };
const NEVER = new Set(['html', 'body', 'slot', 'form']);
const LISTS = new Set(['ul', 'ol', 'tbody']);
/** What a card or a row may hold and still be one thing to click. */
const TRIMMINGS = new Set(
  'button link checkbox radio switch clickable heading img figure progressbar meter'.split(' '),
);
const WORDS_OF_A_NAME = new Set([undefined, 'heading', 'img']);
/** Markup that a script which listens on the whole document goes by. */
const WIRED =
  '[data-action],[data-toggle],[data-bs-toggle],[data-dismiss],[data-bs-dismiss],[data-href],[jsaction*=click]';
const EXPANDER = /expand|toggle|switcher|twist|caret|chevron/i;

export function signOf(element: Element, cursor: string, outer: Surroundings): Sign | undefined {
  if (NEVER.has(element.localName) || cursor.endsWith('-resize')) return undefined;
  if (outer.control) return isOwnPart(element, outer.control) ? 'listens' : undefined;
  if (cursor === 'pointer' && !outer.pointer) return 'shows';
  if (element.getAttribute('draggable') === 'true' && element.localName !== 'img') return 'shows';
  if (hasClickListener(element) || element.matches(WIRED)) return 'listens';
  if (outer.list === element.parentElement && !element.querySelector('a[href],button,input')) return 'listens';
  return element.getAttribute('tabindex') === '0' ? 'focuses' : undefined;
}

/** The cross of a chip, the arrow of a tree's item. */
function isOwnPart(element: Element, control: Element): boolean {
  const expands = control.role === 'treeitem' && control.ariaExpanded && EXPANDER.test(`${element.classList}`);
  if (!expands && !hasClickListener(element)) return false;
  return element.getBoundingClientRect().width * 2 < control.getBoundingClientRect().width;
}

/** The list of like items that is all there is to the element, so that a click on it is for one of them. */
export function listIn(element: Element, sign: Sign): Element | undefined {
  if (LISTS.has(element.localName) || isList(element, sign)) return element;
  const only = element.firstElementChild;
  return only && element.childElementCount === 1 && only.localName !== 'table' ? listIn(only, sign) : undefined;
}

function isList(element: Element, sign: Sign): boolean {
  const last = element.lastElementChild;
  const kindOf = (item: Element | null) =>
    item &&
    `${item.localName} ${item.classList[0] ?? item.getAttributeNames().find((name) => name.startsWith('data-')) ?? ''}`;
  const kind = kindOf(last);
  if (!last || kind?.endsWith(' ') || kindOf(last.previousElementSibling) !== kind || !last.textContent.trim())
    return false;
  // The like parts of a card, or the cells of a row, are not items of their own.
  if (sign === 'shows' && (element.childElementCount < 3 || kindOf(element.firstElementChild) !== kind)) return false;
  return closestItem(last) !== element;
}

/**
 * The lines of an element that shows a sign of being clickable, given those of its content: its own first, then what
 * its name does not say. Undefined if it only wraps what is clicked. `said` is the name of the line around.
 */
export function clickableLines(own: Entry, sign: Sign, content: Entry[], said: string): Entry[] | undefined {
  const { node } = own;
  if (content.some(({ role, gap }) => gap || (role && !TRIMMINGS.has(role)))) return undefined;
  const isWords = ({ role, depth }: Entry) => depth === own.depth && WORDS_OF_A_NAME.has(role);
  const words = content.filter(isWords);
  const text = words.map(({ name }) => name).join(' ');
  const controls = content.filter(({ role = '' }) => CONTROLS.has(role));
  const isItem = () => closestItem(node.firstElementChild ?? node) === node;
  if (controls.some(({ name }) => name.includes(text))) return undefined;
  if ((controls.length > 2 && !isItem()) || (sign !== 'shows' && fillsDialog(node))) return undefined;
  const isOnePiece = () => text.length <= MOST_TEXT.item && (content.length <= 3 || isItem());
  if (sign !== 'shows' && text.length > MOST_TEXT.name && !isOnePiece()) return undefined;
  const name = explicitName(node) || text || nameOf(node, 'clickable');
  if ((name && name === said) || (!name && isBlank(node, sign))) return undefined;
  const shown = name.length > MOST_TEXT.name ? clip(name, 60) : name;
  const rest = content.filter((line) => !isWords(line) || line.role === 'heading' || !shown.includes(line.name));
  // A link with no address, which a script follows.
  const line = { ...own, ...describe(node, node.localName === 'a' ? 'link' : 'clickable', { name: shown }) };
  return [line, ...rest.map((each) => ({ ...each, depth: each.depth + 1 }))];
}

function fillsDialog(element: Element): boolean {
  const dialog = closest(element, 'dialog,[role=dialog],[role=alertdialog]');
  return dialog !== undefined && element.clientHeight > dialog.clientHeight * 0.8;
}

/** A stop for the focus, a backdrop, a grip, or the box that is drawn for the check box before it. */
function isBlank(element: Element, sign: Sign): boolean {
  if (sign === 'focuses' || element.previousElementSibling?.matches('[type=checkbox],[type=radio]')) return true;
  if (/resize/i.test(`${element.classList}`)) return true;
  const { width, height } = element.getBoundingClientRect();
  const coversView = width > innerWidth * 0.9 && height > innerHeight * 0.9;
  return !boxesOf(element).some((box) => box.width * box.height > 1) || (coversView && element.ariaHidden === 'true');
}
