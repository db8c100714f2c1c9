// The rows, cards, groups and dialogs around an element, for `within` and for locators.
import { type ContainerTree, filterWithin, linesIn } from '../../elements/containers.ts';
import type { Locator } from '../../elements/locator.ts';
import { normalizeWhiteSpace } from '../../elements/text.ts';
import { closestItem } from '../dom/items.ts';
import { explicitName, nameOf } from '../dom/names.ts';
import { FIELDS } from '../dom/roles.ts';
import { renderedText } from '../dom/text.ts';
import { childrenOf, isClobberedForm, parentOf, selfAndAncestors } from '../dom/tree.ts';
import { fieldValueOf, isMasked } from '../dom/values.ts';
import { FORMATTING } from './pieces.ts';

const ITEMS = 'tr,li,article,[role=row],[role=listitem],[role=option],[role=treeitem]';
const DIALOGS = 'dialog,[role$=dialog]';
const GROUPS = `${DIALOGS},fieldset,form,section,nav,[role$=group],[role=region],[role=tabpanel]`;
/** The parts of one row look alike, but are not a list. */
const NEVER_ITEMS = 'td,th,[role$=cell],[role$=header],a,button,label';
const BUTTONS = 'button,[role=button],[role^=menuitem],[type=button],[type=submit]';
const FIELD_TAGS = 'input,select,textarea';
const MAX_NAME_CHARS = 400;
const MAX_WITHIN = { containers: 3, chars: 80, linesRead: 6, itemTexts: 12 };

const { matches } = Element.prototype;
const is = (node: Node, selector: string) => node instanceof Element && matches.call(node, selector);
const isReadable = (node: Node): node is Element => node instanceof Element && !isClobberedForm(node);

const listIds = new WeakMap<Node, number>();
let nextListId = 0;

const pageTree: ContainerTree<Node> = {
  parentOf(node) {
    const parent = parentOf(node);
    return parent && is(parent, 'body,html') ? undefined : parent;
  },
  childrenOf(node) {
    if (!(node instanceof Element) || is(node, FIELD_TAGS)) return [];
    const isShown = (child: Node) =>
      child instanceof Element
        ? Element.prototype.checkVisibility.call(child) || getComputedStyle(child).display === 'contents'
        : child instanceof Text;
    return childrenOf(node).values().filter(isShown);
  },
  textOf(node) {
    if (node instanceof Text) return node.data;
    if (!isReadable(node)) return '';
    if (is(node, FIELD_TAGS)) return isMasked(node) ? '' : (fieldValueOf(node) ?? '');
    const name = is(node, GROUPS) && !is(node, 'fieldset') ? explicitName(node) : node.ariaLabel;
    return name ? `${name} ` : '';
  },
  separatorOf(node) {
    if (!(node instanceof Element) || is(node, FORMATTING)) return '';
    return is(node, 'span,slot') && getComputedStyle(node).display !== 'block' ? ' ' : '\n';
  },
  kindOf(node) {
    if (!isReadable(node) || is(node, NEVER_ITEMS)) return undefined;
    if (is(node, `${ITEMS},${GROUPS}`)) return node.role ?? node.localName;
    // Without markup, the items of a list are siblings that begin alike.
    const list = parentOf(node);
    const first = childrenOf(node).find((child) => child instanceof Element || child.nodeValue?.trim());
    if (!list || !first) return undefined;
    if (!listIds.has(list)) listIds.set(list, nextListId++);
    return `${listIds.get(list)} ${node.localName} ${node.classList[0]} ${first.nodeName}`;
  },
  isItem(node) {
    if (is(node, `${ITEMS},${DIALOGS}`)) return true;
    if (!isReadable(node) || !node.classList[0] || node.childElementCount < 2) return false;
    const kind = pageTree.kindOf(node);
    const isPeer = (other: Element | null) => other !== null && pageTree.kindOf(other) === kind;
    return kind !== undefined && (isPeer(node.previousElementSibling) || isPeer(node.nextElementSibling));
  },
  isButton: (node) => is(node, BUTTONS),
};

/** Those of `elements` whose smallest container holds `text`. All of them if there is no text. */
export function elementsWithin(elements: Element[], text: string | undefined): Element[] {
  if (!text?.trim()) return elements;
  const kept = filterWithin(pageTree, new Set(elements), text);
  return elements.filter((element) => kept.has(element));
}

/** Whether two elements are in the same row, card, group or dialog, by its markup. */
export function shareContainer(one: Element, other: Element): boolean {
  const [first, second] = [one, other].map((element) =>
    selfAndAncestors(element)
      .drop(1)
      .find((around) => is(around, `${ITEMS},${GROUPS}`)),
  );
  return first !== undefined && first === second;
}

export function locatorOf(element: Element, role: string): Locator {
  const shownText = () =>
    role === 'row' ? titleOf(element, element) : leadingWords(renderedText(element), MAX_NAME_CHARS);
  const name = nameOf(element, role) || (FIELDS.has(role) ? '' : shownText());
  const item = closestItem(element);
  const titles = selfAndAncestors(element)
    .drop(1)
    .filter((around) => isReadable(around) && (around === item || is(around, GROUPS) || pageTree.isItem(around)))
    .map((container) => titleOf(container, element))
    .filter((title) => title !== '' && title !== name)
    .take(MAX_WITHIN.containers);
  const itemTexts =
    item && linesIn(pageTree, item, (node) => is(node, `${BUTTONS},${FIELD_TAGS}`)).take(MAX_WITHIN.itemTexts);
  return {
    role,
    name,
    within: [...new Set(titles)],
    itemTexts: itemTexts?.map((text) => leadingWords(text, MAX_WITHIN.chars)).toArray(),
  };
}

/** A group's name or heading, or an item's first words or number. What is typed into a field is never a title. */
function titleOf(container: Element, target: Element): string {
  if (is(container, GROUPS)) {
    const heading = container.querySelector('h1,h2,h3,h4,h5,h6,[role=heading]');
    const title = explicitName(container) || (heading?.checkVisibility() ? renderedText(heading) : '');
    if (title || !is(container, DIALOGS)) return leadingWords(title, MAX_WITHIN.chars);
  }
  const skip = (node: Node) => node === target || is(node, `${BUTTONS},${FIELD_TAGS},[contenteditable]`);
  // A number of one or two digits is more often a row's position than its identity.
  const title = linesIn(pageTree, container, skip)
    .take(MAX_WITHIN.linesRead)
    .find((line) => /\p{L}|\d{3}/u.test(line));
  return leadingWords(title ?? '', MAX_WITHIN.chars);
}

/** Cut between words, so that it still matches as whole words. */
function leadingWords(text: string, maxChars: number): string {
  const words = normalizeWhiteSpace(text);
  const space = words.lastIndexOf(' ', maxChars);
  return words.length <= maxChars ? words : words.slice(0, space > 0 ? space : maxChars);
}
