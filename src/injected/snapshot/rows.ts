// A table's row as one snapshot line, and the column that a cell is in.
import { clip } from '../../core/text.ts';
import { placeCells, renderRow } from '../../elements/table.ts';
import { normalizeWhiteSpace } from '../../elements/text.ts';
import { nameOf } from '../dom/names.ts';
import { renderedText } from '../dom/text.ts';
import { closest } from '../dom/tree.ts';
import { cellsOf, isShown, spansOf } from '../extract/tables.ts';
import type { Entry } from './entry.ts';
import { iconNameOf } from './hints.ts';

export interface RowCell {
  element: Element;
  lines: Entry[];
}

const MAX_CELL_LINES = 6;
const MAX_REPEATED_TEXT = 40;
/** Roles whose names are also part of their cell's text. */
const CELL_DATA_ROLES = new Set(['link', 'clickable', 'columnheader', 'rowheader']);

type Places = (Element | undefined)[];

/** For each group of rows in which a cell spans rows: the cell in each column of each row. It lasts for one walk. */
let layouts = new WeakMap<Element, Map<Element, Places> | undefined>();

export function clearRowLayouts(): void {
  layouts = new WeakMap();
}

function layOut(rows: Element[], cellsIn: (row: Element) => Element[]): Places[] {
  const cells = rows.map((row) => cellsIn(row).map((element) => ({ ...spansOf(element), column: undefined, element })));
  return placeCells(cells).map((places) => places.map((cell) => cell?.element));
}

/** The cell in each of a row's columns, which may belong to a row above. `cells` are the row's own. */
function placesIn(row: Element, cells: Element[]): Places {
  const group = row.parentElement;
  if (group && !layouts.has(group)) {
    const rows = group.querySelector('[rowspan],[aria-rowspan]') && [...group.children].filter(isShown);
    layouts.set(
      group,
      rows ? new Map(layOut(rows, cellsOf).map((places, at) => [rows[at] as Element, places])) : undefined,
    );
  }
  const known = group && layouts.get(group)?.get(row);
  return known || (cells.some((cell) => cell.hasAttributes()) && layOut([row], () => cells)[0]) || cells;
}

/**
 * Moves the text of a row's cells into its name, as `a | b | c`, and returns the lines that remain under it. Undefined
 * for a row of a layout table.
 */
export function collapseRow(row: Entry, cells: RowCell[]): Entry[] | undefined {
  const isLayoutCell = ({ lines }: RowCell) =>
    lines.length > 2 * MAX_CELL_LINES ||
    lines.filter(({ depth }) => depth === row.depth + 1).length > MAX_CELL_LINES ||
    lines.some(({ role, gap }) => role === 'row' || gap);
  if (cells.some(isLayoutCell)) return undefined;
  const isData = ({ role, depth, name }: Entry) =>
    depth === row.depth + 1 && (!role || (role === 'img' && name !== ''));
  const lines = cells.flatMap((cell) => cell.lines);
  if (!lines.some(isData)) return undefined;
  const shownBy = (line: Entry) =>
    isData(line) || CELL_DATA_ROLES.has(line.role ?? '') ? line.name : line.role === 'combobox' ? line.value : '';
  const textOf = ({ element, lines }: RowCell) =>
    lines.length > 0
      ? lines
          .map(shownBy)
          .filter((text, at, all) => text && !(text === all[at + 1] && lines[at]?.role === 'img'))
          .join(' ')
      : (element.firstElementChild && iconNameOf(element)) || '';
  const own = new Map(cells.map((cell) => [cell.element, textOf(cell)]));
  const places = placesIn(row.node, [...own.keys()]);
  // A cell from above is repeated, so that a row that is found by itself still says what it is about.
  const texts = places.map((cell, at) =>
    !cell || cell === places[at - 1]
      ? ''
      : (own.get(cell) ?? clip(normalizeWhiteSpace(renderedText(cell)), MAX_REPEATED_TEXT)),
  );
  row.name = renderRow(texts);
  return lines.filter((line) => !isData(line));
}

/** The heading over the cell that a field is in. It stands in for the label that such a field usually lacks. */
export function columnHeadingOf(field: Element): string {
  const cell = closest(field, 'td');
  const row = cell?.parentElement;
  const table = cell?.closest('table');
  const heading = table?.tHead?.lastElementChild ?? table?.rows[0];
  if (!row || !heading || heading === row || (!table?.tHead && heading.querySelector('td'))) return '';
  const above = placesIn(heading, cellsOf(heading))[placesIn(row, cellsOf(row)).indexOf(cell)];
  return above instanceof HTMLTableCellElement && above.colSpan === 1 ? nameOf(above, 'columnheader') : '';
}
