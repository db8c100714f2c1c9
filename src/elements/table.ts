// Tables of pages, windows and recognised text: rows of cells, laid on a grid.
import type { Rect } from '../core/geometry.ts';

export interface Cell {
  text: string;
  colSpan?: number;
  rowSpan?: number;
}

/** The text of each row and column. A merged cell's text is in its first place, and its other places are empty. */
export type Grid = string[][];

/** HTML's own limit. */
const MAX_COL_SPAN = 1000;

/** Puts each cell in its column, skipping the places that merged cells cover. All rows come out equally long. */
export function toGrid(rows: Cell[][]): Grid {
  /** For each column, the first row that no cell from above covers. */
  const freeFrom: number[] = [];
  const grid = rows.map((cells, row) => {
    const texts: string[] = [];
    for (const { text, colSpan = 1, rowSpan = 1 } of cells) {
      while ((freeFrom[texts.length] ?? 0) > row) texts.push('');
      for (let column = 0; column < Math.min(Math.max(colSpan, 1), MAX_COL_SPAN); column++) {
        freeFrom[texts.length] = row + rowSpan;
        texts.push(column === 0 ? text : '');
      }
    }
    return texts;
  });
  for (const texts of grid) while (texts.length < freeFrom.length) texts.push('');
  return grid;
}

/** A row as the name of one snapshot line, `a | b | c`, without the empty cells at its end. */
export function renderRow(texts: string[]): string {
  return texts
    .slice(0, texts.findLastIndex(Boolean) + 1)
    .join(' | ')
    .trim();
}

/** The cells of a name that `renderRow` made. */
export function splitRow(name: string): string[] {
  return name.split(/(?:^| )\|(?= |$)/).map((text) => text.trim());
}

/** The first row is the header. */
export function renderMarkdown(grid: Grid): string {
  const lines = grid.map((texts) => `| ${texts.map((text) => text.replaceAll('|', '\\|')).join(' | ')} |`);
  if (grid[0]) lines.splice(1, 0, `|${' --- |'.repeat(grid[0].length)}`);
  return lines.join('\n');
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
