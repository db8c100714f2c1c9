import { centerOf, intersection, type Point, type Rect } from '../../../../core/geometry.ts';
import type { Accessible } from '../accessible.ts';

/** The step, in pixels, across what is not a cell: a header, a border or a margin. */
const GAP_STEP = 6;
const MAX_COLUMNS = 200;

interface Cell {
  accessible: Accessible;
  rect: Rect;
}

/** The headers and visible cells of a table or list. It may have a million cells, so they are found by hit testing. */
export async function cellsInView(table: Accessible, view: Rect): Promise<Accessible[]> {
  const headers = await headersOf(table);
  const columns = await Promise.all(headers.map((header) => header.extents()));
  const column = columns.map((rect) => intersection({ ...rect, y: view.y }, view)).find(Boolean);
  // Row numbers or a margin may take up the left edge, and the columns may end before the middle.
  const lines = [view.x + Math.min(view.width >> 1, 4 * GAP_STEP), column && centerOf(column).x, centerOf(view).x];
  let firsts: Cell[] = [];
  for (const x of lines) {
    if (x !== undefined && firsts.length === 0) firsts = await cellsAlong(table, view, 'y', { x, y: view.y });
  }
  const rows = await Promise.all(
    firsts.map(({ rect }) => {
      const y = (Math.max(rect.y, view.y) + Math.min(rect.y + rect.height, view.y + view.height)) >> 1;
      return cellsAlong(table, view, 'x', { x: view.x, y });
    }),
  );
  return [...headers, ...rows.flat().map((cell) => cell.accessible)];
}

async function headersOf(table: Accessible): Promise<Accessible[]> {
  const length = (await table.implements('Table')) ? Math.min(await table.columnCount(), MAX_COLUMNS) : 0;
  const headers = await Promise.all(Array.from({ length }, (_, column) => table.columnHeader(column)));
  return headers.filter((header) => header !== undefined);
}

/** The cells on a line down or across the view. */
export async function cellsAlong(table: Accessible, view: Rect, axis: 'x' | 'y', start: Point): Promise<Cell[]> {
  const end = (rect: Rect) => rect[axis] + (axis === 'x' ? rect.width : rect.height);
  const cells: Cell[] = [];
  for (let at = start[axis] + 1; at < end(view); ) {
    const accessible = await table.childAt({ ...start, [axis]: at });
    const isNew = accessible && accessible.id !== table.id && accessible.id !== cells.at(-1)?.accessible.id;
    const rect = isNew ? await accessible.extents() : undefined;
    if (accessible && rect) cells.push({ accessible, rect });
    at = Math.max(at + GAP_STEP, rect ? end(rect) + GAP_STEP : 0);
  }
  return cells;
}
