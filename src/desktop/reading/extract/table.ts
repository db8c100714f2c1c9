// All of a table, or a range of it, also beyond the view.
import { DeskhandError } from '../../../core/error.ts';
import { parseAddress } from '../../../elements/address.ts';
import type { Grid } from '../../../elements/table.ts';
import type { DesktopContext } from '../../context.ts';
import type { CellRange, TableInfo } from '../../platform/accessibility.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import type { Entry } from '../outline.ts';
import type { Extraction } from './extraction.ts';
import { type OpenRange, parseRange, rangeName } from './range.ts';

/** Each takes two calls into the program, and this many fit in a call's time. */
const MAX_CELLS = 200_000;
const CELLS_IN_A_BLOCK = 2000;
/** No program tells how much of a sheet is used, so it is read until this many rows or columns are empty. */
const EMPTY = { rows: 100, columns: 10, columnsBelowTop: 2 };
/** The width is looked for in this many rows at the top. */
const TOP_ROWS = 20;

const CUT_FORMULAS =
  'A formula that ends in … is only its start. For the rest the cursor must visit its cell, which is not done under --read-only, while the person works in the window or a cell is being edited, or while the program has another window active.';

export interface TableRequest {
  range?: string;
  formulas?: boolean;
  /** Reading stops once there are this many characters. */
  maxChars: number;
}

type ReadCells = (range: CellRange) => Promise<Grid>;

/** Undefined if the control is not a table to its program. */
export async function extractTable(
  desktop: DesktopContext,
  window: DesktopWindow,
  entry: Entry,
  { range: text, formulas = false, maxChars }: TableRequest,
): Promise<Extraction | undefined> {
  const { accessibility } = desktop.platform;
  const { deadline } = desktop.call;
  const { id, sheet } = entry.control;
  const wanted: OpenRange = text === undefined ? { row: 0, column: 0 } : parseRange(text);
  const info = accessibility.capabilities.tables.supported
    ? await accessibility.table(window, id, deadline)
    : undefined;
  if (!info) return undefined;
  let anyCut = false;
  const read: ReadCells = async (range) => {
    const cells = await accessibility.cells(window, id, range, formulas, deadline);
    if (!cells) throw new DeskhandError('failed', 'The table closed while it was read.');
    const hasCut = () => cells.some((row) => row.some(({ cut }) => cut));
    if (!anyCut && hasCut() && (await mayMoveCursor(desktop, window)))
      await accessibility.completeFormulas?.(window, id, range, cells, deadline);
    anyCut ||= hasCut();
    return cells.map((row) => row.map(({ text, formula, cut }) => (cut ? `${formula}…` : (formula ?? text))));
  };
  if (text !== undefined && (wanted.row >= info.rows || wanted.column >= info.columns)) {
    throw new DeskhandError(
      'bad_argument',
      `range lies outside the table, which has ${info.rows} rows and ${info.columns} columns.`,
    );
  }
  const range = {
    ...wanted,
    rows: Math.min(wanted.rows ?? Infinity, info.rows - wanted.row),
    columns: Math.min(wanted.columns ?? Infinity, info.columns - wanted.column),
  };
  const open = sheet && (wanted.rows === undefined || wanted.columns === undefined);
  const extraction = await (open
    ? readUsed(read, range, wanted, lastInView(entry), maxChars)
    : readRange(read, range, info, maxChars));
  return anyCut ? { ...extraction, partial: [extraction.partial, CUT_FORMULAS].filter(Boolean).join(' ') } : extraction;
}

/** What the person types would go into whichever cell the cursor is visiting. */
async function mayMoveCursor(
  { app, platform, person, call }: DesktopContext,
  { hwnd }: DesktopWindow,
): Promise<boolean> {
  if (app.settings.readOnly) return false;
  return (await platform.windows.focused()) !== hwnd || person.becomesIdle(call.deadline);
}

/** For a table whose program tells rows that are out of date. Those in view have been read off the pixels. */
export function extractRowsInView({ children }: Entry, { range }: TableRequest): Extraction {
  const cause = 'What the program tells of this table is out of date';
  if (range !== undefined)
    throw new DeskhandError('not_actionable', `${cause}.`, 'Without range, the rows in view are read.');
  const header = children.filter(({ role }) => role === 'columnheader').map(({ name }) => name);
  const rows = children.filter(({ role }) => role !== 'columnheader').map((first) => [first, ...first.children]);
  const textsOf = (row: Entry[]) =>
    header.length > 0
      ? header.map((title) => row.find(({ column }) => column === title)?.name ?? '')
      : row.map(({ name }) => name);
  return {
    content: { header: header.length > 0 ? header : undefined, rows: rows.map(textsOf) },
    notes: [],
    partial: `${cause}, so these are the rows in view, in part by text recognition.`,
  };
}

async function readRange(
  read: ReadCells,
  range: CellRange,
  { headers }: TableInfo,
  maxChars: number,
): Promise<Extraction> {
  if (maxChars === Infinity && range.rows * range.columns > MAX_CELLS) throw tooMany(range);
  const { rows, partial } = await readRows(read, range, maxChars, () => false);
  const header = headers?.slice(range.column, range.column + range.columns);
  return { content: { header, rows }, notes: [], partial };
}

/** The part of `range` that holds data. `seen` is a corner up to which there is known to be some. */
async function readUsed(
  read: ReadCells,
  range: CellRange,
  wanted: OpenRange,
  seen: { row: number; column: number },
  maxChars: number,
): Promise<Extraction> {
  const widthOf = (grid: Grid) => grid.reduce((most, row) => Math.max(most, row.findLastIndex(Boolean) + 1), 0);
  let width = wanted.columns ? range.columns : Math.max(0, seen.column - range.column + 1);
  const widen = async (row: number, rows: number) => {
    while (width < range.columns) {
      const columns = Math.min(EMPTY.columns, range.columns - width);
      const more = widthOf(await read({ row, rows, column: range.column + width, columns }));
      if (more === 0) return;
      width += more;
    }
  };
  await widen(range.row, Math.min(TOP_ROWS, range.rows));

  const margin = () => Math.min(range.columns, width + EMPTY.columnsBelowTop);
  const readBlock: ReadCells = async ({ row, rows }) => {
    const block = await read({ row, rows, column: range.column, columns: margin() });
    if (widthOf(block) <= width) return block;
    width = widthOf(block);
    await widen(row, rows);
    return read({ row, rows, column: range.column, columns: margin() });
  };
  const heightOf = (grid: Grid) => grid.findLastIndex((row) => row.some(Boolean)) + 1;
  const ended = (grid: Grid) =>
    wanted.rows === undefined && grid.length >= Math.max(heightOf(grid), seen.row - range.row) + EMPTY.rows;
  const { rows: all, partial } = await readRows(readBlock, { ...range, columns: margin() }, maxChars, ended);

  const columns = wanted.columns ? range.columns : widthOf(all);
  const rows = all
    .slice(0, wanted.rows ?? heightOf(all))
    .map((row) => Array.from({ length: columns }, (_, at) => row[at] ?? ''));
  const searched = rangeName({ ...range, rows: all.length, columns: margin() });
  const found =
    rows.length * columns > 0 ? `This is ${rangeName({ ...range, rows: rows.length, columns })}.` : 'No cell has data.';
  return {
    content: { rows },
    notes: [partial ? found : `${found} Cells beyond ${searched} are read only with a range.`],
    partial,
  };
}

async function readRows(
  read: ReadCells,
  range: CellRange,
  maxChars: number,
  ended: (rows: Grid) => boolean,
): Promise<{ rows: Grid; partial?: string }> {
  const step = Math.min(EMPTY.rows / 2, Math.ceil(CELLS_IN_A_BLOCK / Math.max(1, range.columns)));
  const rows: Grid = [];
  for (let chars = 0; rows.length < range.rows && !ended(rows); ) {
    const row = range.row + rows.length;
    if (chars > maxChars) return { rows, partial: `The rows from ${row + 1} on were not read: pass range, or path.` };
    if (rows.length * range.columns >= MAX_CELLS) throw tooMany(range);
    const block = await read({ ...range, row, rows: Math.min(step, range.rows - rows.length) });
    rows.push(...block);
    chars += block.flat().reduce((sum, text) => sum + text.length + 1, 0);
  }
  return { rows };
}

function lastInView({ children }: Entry): { row: number; column: number } {
  const used = children.flatMap(({ name, control }) => (control.value && parseAddress(name)) || []);
  return {
    row: Math.max(-1, ...used.map(({ row }) => row)),
    column: Math.max(-1, ...used.map(({ column }) => column)),
  };
}

function tooMany(range: CellRange): DeskhandError {
  const first = rangeName({ ...range, rows: Math.floor(MAX_CELLS / range.columns) });
  return new DeskhandError(
    'limit',
    `At most ${MAX_CELLS} cells are read in one call.`,
    `Read it in parts, beginning with the range ${first}.`,
  );
}
