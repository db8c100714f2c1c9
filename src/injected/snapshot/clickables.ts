// Finds clickable elements that have no role. Pages often put the listener on a wrapper or a list instead.
import { clip } from '../../core/text.ts';
import { closestItem } from '../dom/items.ts';
import { hasClickListener } from '../dom/listeners.ts';
import { explicitName, nameOf } from '../dom/names.ts';
import { CONTROLS } from '../dom/roles.ts';
import { closest } from '../dom/tree.ts';
import { boxesOf } from '../dom/visibility.ts';
import { describe } from './describe.ts';
import type { Entry } from './entry.ts';

/**
 * Why an element may be clickable. `cursor`: it has a pointer cursor or is draggable. `listener`: it or its list has a
 * click listener. `tabindex`: it is only focusable.
 */
export type ClickEvidence = 'cursor' | 'listener' | 'tabindex';

export interface ClickContext {
  /** The parent already has `cursor: pointer`. */
  pointer: boolean;
  /** The enclosing list that handles clicks for its items. */
  list: Element | undefined;
  /** The enclosing control, such as a button or a tab. */
  control: Element | undefined;
}

/** An element with a click listener and more text than this is taken to be delegating for its content. */
const MAX_TEXT = { name: 300, item: 2000 };
/** A box around a list has at most this many parts, such as a header and a footer. */
const MAX_PARTS = 8;
const MIN_PLAIN_ROWS = 4;
const NEVER_CLICKABLE = new Set(['html', 'body', 'slot', 'form']);
const LISTS = new Set(['ul', 'ol', 'tbody']);
/** Roles that a card or a row may contain and still be one click target. */
const ROLES_ALLOWED_INSIDE = new Set(
  'button link checkbox radio switch clickable heading img figure progressbar meter'.split(' '),
);
const NAME_SOURCE_ROLES = new Set([undefined, 'heading', 'img']);
/** Attributes that common libraries match from a listener on the document. */
const DELEGATED_CLICK_ATTRIBUTES =
  '[data-action],[data-toggle],[data-bs-toggle],[data-dismiss],[data-bs-dismiss],[data-href],[jsaction*=click]';
const EXPANDER = /expand|toggle|switcher|twist|caret|chevron/i;

export function clickEvidenceOf(element: Element, cursor: string, outer: ClickContext): ClickEvidence | undefined {
  if (NEVER_CLICKABLE.has(element.localName) || cursor.endsWith('-resize')) return undefined;
  if (outer.control) return isSubControl(element, outer.control) ? 'listener' : undefined;
  if (cursor === 'pointer' && !outer.pointer) return 'cursor';
  if (element.getAttribute('draggable') === 'true' && element.localName !== 'img') return 'cursor';
  if (hasClickListener(element) || element.matches(DELEGATED_CLICK_ATTRIBUTES)) return 'listener';
  if (outer.list === element.parentElement && !element.querySelector('a[href],button,input:not([type=checkbox])'))
    return 'listener';
  return element.getAttribute('tabindex') === '0' ? 'tabindex' : undefined;
}

/** A small part of a control with its own action, such as a chip's close button or a tree item's arrow. */
function isSubControl(element: Element, control: Element): boolean {
  const expands = control.role === 'treeitem' && control.ariaExpanded && EXPANDER.test(`${element.classList}`);
  if (!expands && !hasClickListener(element)) return false;
  return element.getBoundingClientRect().width * 2 < control.getBoundingClientRect().width;
}

/** If the element is mostly a list of similar items, returns that list: its clicks belong to the items. */
export function delegatingListIn(element: Element, evidence: ClickEvidence): Element | undefined {
  const { length } = element.textContent;
  // A card among its peers is one target, whatever it lists.
  const isCard = () => closestItem(element.firstElementChild ?? element) === element && hasClickListener(element);
  const holdsMost = (child: Element) => child.textContent.length * 2 > length && !isCard();
  for (let at: Element | undefined = element; at && at.localName !== 'table'; ) {
    if (LISTS.has(at.localName) || isList(at, evidence, isCard)) return at;
    const children: Element[] = at.childElementCount > MAX_PARTS ? [] : [...at.children];
    at = children.length === 1 ? children[0] : children.find(holdsMost);
  }
  return undefined;
}

function isList(element: Element, evidence: ClickEvidence, isCard: () => boolean): boolean {
  const last = element.lastElementChild;
  const kindOf = (item: Element | null) =>
    item &&
    `${item.localName} ${item.classList[0] ?? item.getAttributeNames().find((name) => name.startsWith('data-')) ?? ''}`;
  const kind = kindOf(last);
  const previous = last?.previousElementSibling;
  if (!last || !previous || kindOf(previous) !== kind || !last.textContent.trim()) return false;
  // With nothing in the markup to tell, it takes several rows of one height.
  if (kind?.endsWith(' ') && (!isRowAmongPeers(last) || isCard())) return false;
  // Similar parts of one card, or the cells of one row, are not separate items.
  if (evidence === 'cursor' && (element.childElementCount < 3 || kindOf(element.firstElementChild) !== kind))
    return false;
  return closestItem(last) !== element;
}

/** Whether it is one of several boxes of one height, each below the last. */
export function isRowAmongPeers(row: Element): boolean {
  const peer = row.previousElementSibling ?? row.nextElementSibling;
  if (peer?.localName !== row.localName || Number(row.parentElement?.childElementCount) < MIN_PLAIN_ROWS) return false;
  const [one, other] = [row.getBoundingClientRect(), peer.getBoundingClientRect()];
  return (
    row.localName !== 'p' && Math.abs(one.height - other.height) < 1 && Math.abs(one.top - other.top) >= one.height - 1
  );
}

/**
 * The lines for a possibly clickable element: its own, then any of `content` that its name does not cover. Undefined if
 * it only wraps the real targets. `parentName` is the name of the enclosing line.
 */
export function clickableLines(
  own: Entry,
  evidence: ClickEvidence,
  content: Entry[],
  parentName: string,
): Entry[] | undefined {
  const { node } = own;
  if (content.some(({ role, gap }) => gap || (role && !ROLES_ALLOWED_INSIDE.has(role)))) return undefined;
  const isNameSource = ({ role, depth }: Entry) => depth === own.depth && NAME_SOURCE_ROLES.has(role);
  const nameSources = content.filter(isNameSource);
  const text = nameSources.map(({ name }) => name).join(' ');
  const controls = content.filter(({ role = '' }) => CONTROLS.has(role));
  const isItem = () => closestItem(node.firstElementChild ?? node) === node;
  if (controls.some(({ name }) => name.includes(text))) return undefined;
  if ((controls.length > 2 && !isItem()) || (evidence !== 'cursor' && fillsDialog(node))) return undefined;
  const isSingleTarget = () => text.length <= MAX_TEXT.item && (content.length <= 3 || isItem());
  if (evidence !== 'cursor' && text.length > MAX_TEXT.name && !isSingleTarget()) return undefined;
  const name = explicitName(node) || text || nameOf(node, 'clickable');
  if ((name && name === parentName) || (!name && isNotATarget(node, evidence))) return undefined;
  const shown = name.length > MAX_TEXT.name ? clip(name, 60) : name;
  const rest = content.filter((line) => !isNameSource(line) || line.role === 'heading' || !shown.includes(line.name));
  // An `a` without `href` that a script handles is still listed as a link.
  const line = { ...own, ...describe(node, node.localName === 'a' ? 'link' : 'clickable', { name: shown }) };
  return [line, ...rest.map((each) => ({ ...each, depth: each.depth + 1 }))];
}

function fillsDialog(element: Element): boolean {
  const dialog = closest(element, 'dialog,[role=dialog],[role=alertdialog]');
  return dialog !== undefined && element.clientHeight > dialog.clientHeight * 0.8;
}

/** For an element with no name: a focus trap, a backdrop, a resize handle, or the styled box of a checkbox. */
function isNotATarget(element: Element, evidence: ClickEvidence): boolean {
  if (evidence === 'tabindex' || element.previousElementSibling?.matches('[type=checkbox],[type=radio]')) return true;
  if (/resize|sash|scrollbar/i.test(`${element.classList} ${element.parentElement?.classList}`)) return true;
  const { width, height } = element.getBoundingClientRect();
  const coversView = width > innerWidth * 0.9 && height > innerHeight * 0.9;
  return !boxesOf(element).some((box) => box.width * box.height > 1) || (coversView && element.ariaHidden === 'true');
}
