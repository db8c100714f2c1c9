// Tables of pages, windows and recognised text: rows of cells, laid on a grid.
import type { Rect } from '../core/geometry.ts';

export interface Cell {
  text: string;
  colSpan?: number;
  rowSpan?: number;
  /** Its first column, from 0, where the source says so. By default, the next that is free. */
  column?: number;
}

/** The text of each row and column. */
export type Grid = string[][];

export interface Table {
  /** The columns' names. Unset for a table that has none. */
  header?: string[];
  rows: Grid;
}

/** HTML's own limit. */
const MAX_COL_SPAN = 1000;

/** The cell that covers each row and column. A merged cell is in all of its places. All rows come out equally long. */
export function placeCells<T extends Omit<Cell, 'text'>>(rows: T[][]): (T | undefined)[][] {
  const places = rows.map((): (T | undefined)[] => []);
  let width = 0;
  for (const [row, cells] of rows.entries()) {
    let next = 0;
    for (const cell of cells) {
      next = Math.max(next, cell.column ?? 0);
      while (places[row]?.[next]) next++;
      const end = next + Math.min(Math.max(cell.colSpan ?? 1, 1), MAX_COL_SPAN);
      // Where it runs into a cell from above, that one keeps its place.
      let free = next + 1;
      while (free < end && !places[row]?.[free]) free++;
      for (let down = 0; down < Math.max(cell.rowSpan ?? 1, 1); down++) {
        const covered = places[row + down];
        if (!covered) break;
        while (covered.length < end) covered.push(undefined);
        covered.fill(cell, next, free);
      }
      next = end;
    }
    width = Math.max(width, next);
  }
  for (const row of places) while (row.length < width) row.push(undefined);
  return places;
}

/** The table as it looks: a merged cell's text is in its first place, and its other places are empty. */
export function toGrid(rows: Cell[][]): Grid {
  return placeCells(rows).map((cells, row, all) =>
    cells.map((cell, at) => (!cell || cell === cells[at - 1] || cell === all[row - 1]?.[at] ? '' : cell.text)),
  );
}

/**
 * The table as data, in which each row stands alone: a cell that spans rows is repeated in each of them. The first
 * `headerRows` rows become one header, such as "Sales Q1".
 */
export function toTable(rows: Cell[][], headerRows: number): Table {
  const places = placeCells(rows);
  // A header that spans more columns than there are leaves empty ones at the end.
  const width = places.reduce((most, cells) => Math.max(most, cells.findLastIndex((cell) => cell?.text) + 1), 0);
  for (const cells of places) cells.length = width;
  const headings = places.slice(0, headerRows);
  const nameOf = (column: number) =>
    [...new Set(headings.map((cells) => cells[column]))].flatMap((cell) => cell?.text || []).join(' ');
  const textsOf = (cells: (Cell | undefined)[]) =>
    cells.map((cell, at) => (cell && cell !== cells[at - 1] ? cell.text : ''));
  return { header: headings[0]?.map((_, column) => nameOf(column)), rows: places.slice(headerRows).map(textsOf) };
}

/** A row as the name of one snapshot line, `a | b | c`, without the empty cells at its end. */
export function renderRow(texts: string[]): string {
  return texts
    .slice(0, texts.findLastIndex(Boolean) + 1)
    .map((text) => text.replaceAll('|', '\\|'))
    .join(' | ')
    .trim();
}

/** The cells of a name that `renderRow` made. */
export function splitRow(name: string): string[] {
  return name.split(/(?:^| )\|(?= |$)/).map((text) => text.trim().replaceAll('\\|', '|'));
}

const middleOf = ({ y, height }: Rect) => y + height / 2;

export function isSameRow(a: Rect, b: Rect): boolean {
  return Math.abs(middleOf(a) - middleOf(b)) <= Math.min(a.height, b.height) / 2;
}

/** Rows from the top, each from left to right, for cells of which only the position is known. */
export function groupIntoRows<T extends { rect: Rect }>(cells: T[]): T[][] {
  const rows: T[][] = [];
  for (const cell of cells.toSorted((a, b) => middleOf(a.rect) - middleOf(b.rect))) {
    const row = rows.at(-1);
    if (row?.[0] && isSameRow(row[0].rect, cell.rect)) row.push(cell);
    else rows.push([cell]);
  }
  return rows.map((row) => row.sort((a, b) => a.rect.x - b.rect.x));
}

/** Such cells as a grid. Cells that overlap from left to right share a column; a title that spans several does not join them. */
export function gridOfBoxes(cells: { text: string; rect: Rect }[]): Grid {
  const rows = groupIntoRows(cells);
  const most = rows.reduce((count, row) => Math.max(count, row.length), 0);
  const columns: { left: number; right: number }[] = [];
  const fullRows = rows.filter((row) => row.length * 2 > most);
  for (const { rect } of fullRows.flat().sort((a, b) => a.rect.x - b.rect.x)) {
    const last = columns.at(-1);
    if (last && rect.x < last.right) last.right = Math.max(last.right, rect.x + rect.width);
    else columns.push({ left: rect.x, right: rect.x + rect.width });
  }
  return rows.map((row) => {
    const byColumn = Map.groupBy(row, ({ rect }) => {
      const at = columns.findIndex(({ right }) => rect.x < right);
      return at < 0 ? columns.length - 1 : at;
    });
    return columns.map((_, at) => (byColumn.get(at) ?? []).map(({ text }) => text).join(' '));
  });
}
