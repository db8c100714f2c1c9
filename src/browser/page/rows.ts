import type { Entry } from './entry.ts';

const MOST_LINES_IN_A_CELL = 6;
/** Controls whose names are the cell's data as well. */
const DATA = new Set(['link', 'clickable', 'columnheader', 'rowheader']);

/**
 * Moves the text of a row's cells into its name, as `a | b | c`, and gives the lines that still go under it.
 * A row that lays out more than data is left alone.
 */
export function foldRow(row: Entry, cells: Entry[][]): Entry[] | undefined {
  const laysOut = (cell: Entry[]) =>
    cell.length > MOST_LINES_IN_A_CELL || cell.some((entry) => entry.role === 'row' || entry.gap);
  if (cells.some(laysOut)) return undefined;
  const isText = (entry: Entry) => !entry.role && entry.depth === row.depth + 1;
  const lines = cells.flat();
  if (!lines.some(isText)) return undefined;
  const texts = cells.map((cell) =>
    cell
      .filter((entry) => isText(entry) || DATA.has(entry.role ?? ''))
      .map((entry) => entry.name)
      .join(' '),
  );
  while (texts.at(-1) === '') texts.pop();
  row.name = texts.join(' | ').trim();
  return lines.filter((entry) => !isText(entry));
}
