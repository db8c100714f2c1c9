// The cells of a spreadsheet that are in view. A sheet has billions of children, and a walk of them crashes its program.
import { intersection, type Rect } from '../../../../core/geometry.ts';
import { addressOf, parseAddress } from '../../../../elements/address.ts';
import type { Accessible } from '../accessible.ts';
import { ROLE, stateNames } from '../roles.ts';
import { sequence } from '../table.ts';
import { cellsAlong } from './cells.ts';
import type { Node } from './node.ts';

/** A gap of up to this many rows or columns may be a merged cell. A longer one is hidden, or lies past a frozen part. */
const MAX_MERGED = 30;

/** A cell is a new object each time that it is asked for, so its id is made of its address. */
export function cellId(sheet: Accessible, row: number, column: number): string {
  return `${sheet.id} ${addressOf({ row, column })}`;
}

/** The cells in view that have text or the focus, or with `route` only the cell that is on it. */
export async function sheetCells(
  sheet: Accessible,
  view: Rect,
  focused: boolean,
  route?: ReadonlySet<string>,
): Promise<Node[]> {
  const wanted = [...(route ?? [])].find((id) => id.startsWith(`${sheet.id} `));
  const only = parseAddress(wanted?.slice(sheet.id.length + 1) ?? '');
  if (route && !only) return [];
  const [rows, columns] = only
    ? [[only.row], [only.column]]
    : await Promise.all([linesInView(sheet, view, 'row'), linesInView(sheet, view, 'column')]);
  const read = async (row: number, column: number) => {
    const accessible = await sheet.cell(row, column);
    return accessible && { accessible, row, column, text: await accessible.allText() };
  };
  const cells = (await Promise.all(rows.flatMap((row) => columns.map((column) => read(row, column))))).filter(
    (cell) => cell !== undefined,
  );
  const shownRows = new Set<number>();
  const nodeOf = async ({ accessible, row, column, text }: (typeof cells)[number]): Promise<Node> => {
    const [states, extents] = await Promise.all([accessible.states(), accessible.extents()]);
    const rect = intersection(extents, view) ?? { ...extents, width: 0, height: 0 };
    if (rect.width > 0) shownRows.add(row);
    const [id, name] = [cellId(sheet, row, column), addressOf({ row, column })];
    const value = text || undefined;
    return { accessible, id, role: 'cell', name, value, states: stateNames(ROLE.cell, states), rect, children: [] };
  };
  const filled = cells.filter(({ text }) => text || only);
  // A cell of a hidden column has no extents, and still has its place in its row.
  const used = (await Promise.all(filled.map(nodeOf))).filter((_, at) => shownRows.has(filled[at]?.row ?? -1));
  if (only || !focused || used.some(({ states }) => states.includes('focused'))) return used;
  const empty = cells.filter(({ text }) => !text);
  const hasFocus = await Promise.all(empty.map(async ({ accessible }) => (await accessible.states()).has('focused')));
  const current = empty[hasFocus.indexOf(true)];
  return current ? [...used, await nodeOf(current)] : used;
}

/** The numbers of the rows or columns in view, found by hit testing along an edge. */
async function linesInView(sheet: Accessible, view: Rect, kind: 'row' | 'column'): Promise<number[]> {
  const cells = await cellsAlong(sheet, view, kind === 'row' ? 'y' : 'x', { x: view.x + 1, y: view.y + 1 });
  const names = await Promise.all(cells.map(({ accessible }) => accessible.text('Name')));
  const found = names.flatMap((name) => parseAddress(/[A-Z]+\d+$/.exec(name)?.[0] ?? '')?.[kind] ?? []);
  return found.flatMap((line, at) => {
    const gap = (found[at + 1] ?? line + 1) - line;
    return sequence(line, gap > MAX_MERGED ? 1 : gap);
  });
}
