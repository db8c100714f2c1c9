// Reads an HTML or ARIA table into the shared table model.
import { type Cell, type Grid, toGrid } from '../../elements/table.ts';
import { CELLS, roleOf } from '../dom/roles.ts';
import { childrenOf } from '../dom/tree.ts';
import { isRendered } from '../dom/visibility.ts';

/** The rendered rows of a table. Stops after the row that passes `maxChars`. */
export function readTable(table: Element, textOf: (cell: Element) => string, maxChars: number): Grid {
  const rows: Cell[][] = [];
  let chars = 0;
  for (const row of partsOf(table, (role) => role === 'row')) {
    const cells = [...partsOf(row, (role) => CELLS.has(role))].map((cell) => ({
      text: textOf(cell),
      ...spansOf(cell, row),
    }));
    if (cells.length > 0) rows.push(cells);
    for (const { text } of cells) chars += text.length + ' | '.length;
    if (chars > maxChars) break;
  }
  return toGrid(rows);
}

function spansOf(cell: Element, row: Element): Omit<Cell, 'text'> {
  if (!(cell instanceof HTMLTableCellElement)) {
    return { colSpan: Number(cell.ariaColSpan) || 1, rowSpan: Number(cell.ariaRowSpan) || 1 };
  }
  // A span ends with its thead or tbody, where 0 means all of it, and counts hidden rows, which are not read.
  let rowSpan = 1;
  let next = row.nextElementSibling;
  for (let left = (cell.rowSpan || Infinity) - 1; next && left > 0; left--, next = next.nextElementSibling) {
    if (next.firstElementChild && next.checkVisibility()) rowSpan++;
  }
  return { colSpan: cell.colSpan, rowSpan };
}

/** The outermost rendered descendants that have such a role. */
function* partsOf(element: Element, wanted: (role: string) => boolean): Generator<Element> {
  for (const child of childrenOf(element)) {
    if (!(child instanceof Element) || !isRendered(child, getComputedStyle(child).display)) continue;
    if (wanted(roleOf(child) ?? '')) yield child;
    else yield* partsOf(child, wanted);
  }
}
