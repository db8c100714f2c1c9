// Code that a page shows outside an editor: its lines keep their spaces, and lose their numbers.
import { type Descent, descend } from '../dom/descent.ts';
import { renderedText } from '../dom/text.ts';
import { childrenOf } from '../dom/tree.ts';
import { isRendered } from '../dom/visibility.ts';
import { generatedWords, keepsSpaces } from './inline.ts';

/** How many of a table's rows are looked at to tell whether it is a listing. */
const ROWS_SAMPLED = 12;
const LINE_NUMBER = /^\s*\d+\s*$/;

export function isCodeStyle(style: CSSStyleDeclaration): boolean {
  return keepsSpaces(style) && /mono|courier|consol|menlo/i.test(style.fontFamily);
}

/** Whether the element, or the chain of first children in it, is styled as code. */
function holdsCode(element: Element | null): boolean {
  for (let at = element, level = 0; at && level < 3; at = at.firstElementChild, level++) {
    if (isCodeStyle(getComputedStyle(at))) return true;
  }
  return false;
}

/** A column of consecutive line numbers beside a block of code. */
export function isGutter(element: Element): boolean {
  if (!element.firstElementChild || element.previousElementSibling || !element.nextElementSibling) return false;
  let first: Node = element.firstElementChild;
  while (first.firstChild) first = first.firstChild;
  if (!/^\s*\d/.test(first.nodeValue ?? '') || !/^[\d\s]+$/.test(element.textContent)) return false;
  const numbers = renderedText(element).trim().split(/\s+/).map(Number);
  const counts = numbers.length > 1 && numbers.every((number, at) => number === (numbers[0] ?? 0) + at);
  return counts && holdsCode(element.nextElementSibling);
}

/** A table with a line of code in the last cell of each row, and nothing before it but the line's number. */
export function isListing(table: Element): table is HTMLTableElement {
  if (!(table instanceof HTMLTableElement)) return false;
  const { rows } = table;
  const shownIn = (cell: Element) => cell.textContent.trim() || [cell, ...cell.children].map(generatedWords).join('');
  let previous: number | undefined;
  for (let at = 0; at < ROWS_SAMPLED; at++) {
    const row = rows[at];
    if (!row) break;
    if (!holdsCode(row.lastElementChild)) return false;
    const number = [...row.cells].slice(0, -1).map(shownIn).join('');
    if (!LINE_NUMBER.test(number) || (previous !== undefined && Number(number) !== previous + 1)) return false;
    previous = Number(number);
  }
  return previous !== undefined;
}

export function listingText({ rows }: HTMLTableElement): string {
  const lineOf = ({ lastElementChild: cell }: Element) => (cell ? preformattedText(cell).replace(/\r?\n$/, '') : '');
  return [...rows]
    .filter((row) => row.checkVisibility())
    .map(lineOf)
    .join('\n');
}

/** The text as it is laid out. Unlike `innerText`, it keeps empty lines and leaves out line numbers. */
export function preformattedText(root: Element): string {
  let text = '';
  let lineIsOpen = false;
  const add = (more: string) => {
    text += more;
    if (more) lineIsOpen = !more.endsWith('\n');
  };
  function* visit(element: Element, style: CSSStyleDeclaration): Descent {
    const preserves = keepsSpaces(style);
    // The children of a row are side by side, although each is a block.
    const isRow = style.display === 'table-row' || (style.display.endsWith('flex') && style.flexDirection === 'row');
    for (const child of childrenOf(element)) {
      if (child instanceof Text && style.visibility === 'visible') add(preserves ? child.data : child.data.trim());
      if (!(child instanceof Element)) continue;
      const inner = getComputedStyle(child);
      if (!isRendered(child, inner.display) || isGutter(child)) continue;
      if (
        inner.userSelect === 'none' &&
        style.userSelect !== 'none' &&
        (LINE_NUMBER.test(child.textContent) || child.localName === 'button')
      )
        continue;
      const isBlock = !isRow && !inner.display.startsWith('inline') && inner.display !== 'contents';
      if (child.localName === 'br' || (isBlock && lineIsOpen)) add('\n');
      const start = text.length;
      yield visit(child, inner);
      const isEmptyLine = () => text.length === start && child.clientHeight > 0 && inner.position === 'static';
      if (isBlock && (lineIsOpen || isEmptyLine())) add('\n');
    }
  }
  descend(visit(root, getComputedStyle(root)));
  return text;
}
