// A table's row as one snapshot line.
import { clip } from '../../../core/text.ts';
import { renderRow } from '../../../elements/table.ts';
import { normalizeWhiteSpace } from '../../../elements/text.ts';
import { renderedText } from '../../dom/text.ts';
import type { Entry } from '../entry.ts';
import { iconNameOf } from '../naming/hints.ts';
import { placesIn } from './columns.ts';

export interface RowCell {
  element: Element;
  lines: Entry[];
}

const MAX_CELL_LINES = 6;
const MAX_REPEATED_TEXT = 40;
/** Roles whose names are also part of their cell's text. */
const CELL_DATA_ROLES = new Set(['link', 'clickable', 'columnheader', 'rowheader']);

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
