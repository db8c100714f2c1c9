// Reads the rows of an HTML or ARIA table into the shared table model.
import type { Cell } from '../../elements/table.ts';
import { normalizeWhiteSpace } from '../../elements/text.ts';
import { CELLS, roleOf } from '../dom/roles.ts';
import { childrenOf, shadowRootOf } from '../dom/tree.ts';
import { isRendered } from '../dom/visibility.ts';
import { generated, isStruck, keepsSpaces, kindOf } from './inline.ts';

export const TABLES = new Set(['table', 'grid', 'treegrid']);

export interface Row {
  cells: Cell[];
  isHeader: boolean;
}

const isNative = (table: Element): table is HTMLTableElement => table instanceof HTMLTableElement;

/** The rendered rows, with a header's first and a footer's last. */
export function rowsOf(table: Element): Element[] {
  if (!isNative(table)) return partsOf(table, (role) => role === 'row');
  const rows = [...table.rows].filter(
    (row) =>
      row.checkVisibility({ visibilityProperty: true }) ||
      (isShown(row) && getComputedStyle(row).visibility === 'visible'),
  );
  // A virtual grid reuses its rows in any order.
  const indexOf = (row: Element) => Number(row.ariaRowIndex);
  return rows.at(-1)?.ariaRowIndex && rows.every(indexOf) ? rows.sort((a, b) => indexOf(a) - indexOf(b)) : rows;
}

export function cellsOf(row: Element): Element[] {
  if (!(row instanceof HTMLTableRowElement)) return partsOf(row, (role) => CELLS.has(role));
  const cells: Element[] = [];
  for (let cell = row.firstElementChild; cell; cell = cell.nextElementSibling) if (isShown(cell)) cells.push(cell);
  return cells;
}

/** A table that is laid out as a CSS grid gives its rows no box. A canvas gives its fallback content none. */
export function isShown(element: Element): boolean {
  return element.checkVisibility() || isRendered(element, getComputedStyle(element).display);
}

/** The outermost rendered descendants that have such a role. */
function partsOf(element: Element, wanted: (role: string) => boolean): Element[] {
  const parts: Element[] = [];
  const pending = childrenOf(element).reverse();
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (!(node instanceof Element) || !isShown(node)) continue;
    if (wanted(roleOf(node) ?? '')) parts.push(node);
    else for (const child of childrenOf(node).reverse()) pending.push(child);
  }
  return parts;
}

export function spansOf(cell: Element): Omit<Cell, 'text'> {
  if (!cell.hasAttributes()) return {};
  const column = Number(cell.ariaColIndex) > 0 ? Number(cell.ariaColIndex) - 1 : undefined;
  if (!(cell instanceof HTMLTableCellElement)) {
    return { colSpan: Number(cell.ariaColSpan) || 1, rowSpan: Number(cell.ariaRowSpan) || 1, column };
  }
  // A span ends with its thead or tbody, where 0 means all of it, and counts hidden rows, which are not read.
  let rowSpan = 1;
  let next = cell.parentElement?.nextElementSibling;
  for (let left = (cell.rowSpan || Infinity) - 1; next && left > 0; left--, next = next.nextElementSibling) {
    if (isShown(next)) rowSpan++;
  }
  return { colSpan: cell.colSpan, rowSpan, column };
}

function isHeaderRow(row: Element, cells: Element[]): boolean {
  if (row.parentElement?.localName === 'thead') return true;
  const isHeading = (cell: Element) => roleOf(cell) === 'columnheader' && cell.getAttribute('scope') !== 'row';
  return (
    cells.some(isHeading) &&
    cells.every((cell) => isHeading(cell) || !(cell.textContent.trim() || cell.querySelector('img,input,select,slot')))
  );
}

/** Kinds of element. One whose styles leave its text as it is has the kinds that have been seen inside it. */
type Kinds = Map<string, Kinds | undefined>;

/** Reads rows. A long table has few kinds of cell, so the styles of each kind are read once. */
export class RowReader {
  readonly #textOf: (cell: Element) => string;
  readonly #marksLinks: boolean;
  /** For each kind of row, the kinds of cell that each of its columns has had, and whether it is struck out. */
  readonly #rowKinds = new Map<string, { columns: Kinds[]; struck: boolean }>();

  /** `textOf` reads any cell, however it is styled. With `marksLinks`, it is needed for each link. */
  constructor(textOf: (cell: Element) => string, marksLinks: boolean) {
    this.#textOf = textOf;
    this.#marksLinks = marksLinks;
  }

  read(row: Element, mayBeHeader: boolean): Row {
    const elements = cellsOf(row);
    const rowKind = kindOf(row);
    const known = this.#rowKinds.get(rowKind) ?? { columns: [], struck: isStruck(getComputedStyle(row)) };
    this.#rowKinds.set(rowKind, known);
    const { columns, struck } = known;
    const cells = elements.map((cell, column) => {
      columns[column] ??= new Map();
      const shown = this.#plainTextOf(cell, columns[column]) ?? this.#textOf(cell);
      const text = struck && shown ? `~~${shown}~~` : shown;
      return cell.hasAttributes() ? { text, ...spansOf(cell) } : { text };
    });
    return { cells, isHeader: mayBeHeader && isHeaderRow(row, elements) };
  }

  /** The text of a cell that holds one piece of it, bare or in wrappers. Undefined for any other cell. */
  #plainTextOf(cell: Element, known: Kinds): string | undefined {
    for (let at = cell, kinds: Kinds | undefined = known; ; ) {
      const kind = kindOf(at);
      if (!kinds.has(kind))
        kinds.set(kind, showsTextAsIs(at) && !(this.#marksLinks && at.localName === 'a') ? new Map() : undefined);
      kinds = kinds.get(kind);
      if (!kinds) return undefined;
      const inner = at.firstElementChild;
      if (!inner) {
        const text = at.textContent;
        return !/\p{Co}/u.test(text) ? normalizeWhiteSpace(text) || undefined : undefined;
      }
      if (at.firstChild !== at.lastChild || !inner.checkVisibility()) return undefined;
      at = inner;
    }
  }
}

function showsTextAsIs(element: Element): boolean {
  if (!element.matches('td,th,div,span,a,b,strong,em,p,time,button') || shadowRootOf(element)) return false;
  const style = getComputedStyle(element);
  const isPlain = style.visibility === 'visible' && !isStruck(style) && !keepsSpaces(style);
  return isPlain && !generated(element, '::before') && !generated(element, '::after');
}

/** The rows that are in the DOM. Stops after the row that passes `maxChars`. */
export function readRows(
  elements: Element[],
  read: (row: Element, mayBeHeader: boolean) => Row,
  maxChars: number,
): Row[] {
  const rows: Row[] = [];
  let chars = 0;
  let lastIndex: string | null = null;
  for (const element of elements) {
    const row = read(element, rows.at(-1)?.isHeader ?? true);
    // A grid with pinned columns draws each row in several parts.
    const last = rows.at(-1);
    const index = element.ariaRowIndex;
    if (last && index && index === lastIndex) last.cells = mergeCells(last.cells, row.cells);
    else if (row.cells.length > 0) rows.push(row);
    lastIndex = index;
    for (const { text } of row.cells) chars += text.length + 1;
    if (chars > maxChars) break;
  }
  return rows;
}

/** Joins two parts of a row. Where both have a column, the later one's text counts, unless it is empty. */
export function mergeCells(earlier: Cell[], later: Cell[]): Cell[] {
  const byColumn = new Map(earlier.map((cell, at) => [cell.column ?? at, cell]));
  for (const [at, cell] of later.entries()) {
    if (cell.text || !byColumn.has(cell.column ?? at)) byColumn.set(cell.column ?? at, cell);
  }
  return [...byColumn].sort(([a], [b]) => a - b).map(([, cell]) => cell);
}

/** The cells of each row, in order, with their columns numbered anew so that a hidden column leaves no gap. */
export function cellsInColumns(rows: Row[]): Cell[][] {
  const used = new Set<number>();
  for (const { cells } of rows) {
    for (const { column, colSpan = 1 } of cells)
      for (let at = 0; column !== undefined && at < Math.min(colSpan, cells.length); at++) used.add(column + at);
  }
  if (used.size === 0) return rows.map(({ cells }) => cells);
  const ranks = new Map([...used].sort((a, b) => a - b).map((column, rank) => [column, rank]));
  return rows.map(({ cells }) =>
    cells
      .map((cell) => ({ ...cell, column: ranks.get(cell.column ?? -1) }))
      .sort((a, b) => (a.column ?? Number.NaN) - (b.column ?? Number.NaN) || 0),
  );
}
