// A table that appends rows as its end comes into view, and may give no sign that there are more.
import { selfAndAncestors } from '../dom/tree.ts';
import { waitForReaction } from '../settling/settle.ts';
import { rowsOf } from './tables.ts';
import { isVirtual } from './virtual-grid.ts';

/** A shorter table does not fill a view, so its page would have loaded more already. */
const MIN_ROWS = 5;

/** Where the scrollers were before the first scroll. */
const origins = new Map<Element, ScrollToOptions>();

const allRowsOf = (table: Element): ArrayLike<Element> =>
  table instanceof HTMLTableElement ? table.rows : rowsOf(table);

export interface TableSize {
  rows: number;
  chars: number;
}

/** With `afterRequest`, the page is first given time to draw a response. */
export async function sizeOfTable(table: Element, afterRequest = false): Promise<TableSize> {
  if (afterRequest) await waitForReaction();
  return { rows: allRowsOf(table).length, chars: table.textContent.length };
}

/** Scrolls as far past the last row as it can. Gives the sizes before and after, or nothing if there is no way to go. */
export async function scrollPastRows(table: Element): Promise<[TableSize, TableSize] | undefined> {
  const isFirst = origins.size === 0;
  const rows = isFirst ? rowsOf(table) : [];
  if (isFirst && (rows.length < MIN_ROWS || isVirtual(table, rows))) return undefined;
  const last = Array.from(allRowsOf(table)).findLast((row) => row.checkVisibility() && !row.closest('tfoot'));
  if (!last) return undefined;
  for (const around of selfAndAncestors(last))
    if (!origins.has(around)) origins.set(around, { top: around.scrollTop, left: around.scrollLeft });
  const [before, { top }] = [await sizeOfTable(table), last.getBoundingClientRect()];
  last.scrollIntoView({ block: 'start', behavior: 'instant' });
  if (isFirst && last.getBoundingClientRect().top >= top) return undefined;
  await waitForReaction();
  return [before, await sizeOfTable(table)];
}

export function scrollBack(): void {
  for (const [scroller, origin] of origins) scroller.scrollTo({ ...origin, behavior: 'instant' });
  origins.clear();
}
