// Reads the rows of a run from a CSV, JSON or XLSX file.
import { readFile, stat } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { DeskhandError, messageOf } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import type { Grid } from '../../elements/table.ts';
import { inputKey } from '../inputs.ts';
import { refuseStrays } from './strays.ts';

const MAX_ROWS = 100_000;
const MAX_BYTES = 50 * 1024 * 1024;
/** Exports often have a title and a date above their header. */
const MAX_ROWS_ABOVE_HEADER = 20;

/** A row's values, in the order of the columns that were asked for. */
export type Row = string[];

/** Throws, before any row has run, if a column is missing or a row is malformed. */
export async function readRows(path: string, columns: string[]): Promise<Row[]> {
  try {
    if ((await stat(path)).size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES >> 20} MB.`);
    const rows = pickColumns(await gridsIn(await readFile(path), extname(path).toLowerCase()), columns);
    if (rows.length > MAX_ROWS) throw new Error(`it has ${rows.length} rows, and a run takes ${MAX_ROWS}.`);
    if (rows.length === 0) throw new Error('it has no rows under its header.');
    return rows;
  } catch (cause) {
    throw new DeskhandError(
      'bad_argument',
      `Cannot use ${quote(basename(path))}: ${messageOf(cause)}`,
      'No row was run.',
    );
  }
}

/** The ways in which the file can be read as a table: one for each sheet, or for each delimiter. */
async function gridsIn(bytes: Buffer, extension: string): Promise<Iterable<Grid>> {
  if (/^\.xls[xm]$/.test(extension)) return (await import('./xlsx.ts')).sheetsOf(bytes);
  if (/^\.(xls|ods|numbers)$/.test(extension)) throw new Error('save it as XLSX or CSV.');
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error('it is not UTF-8 text. Save it as "CSV UTF-8" or as XLSX.');
  }
  if (/^\.(json[lc]?|ndjson)$/.test(extension)) return [(await import('./json.ts')).gridOfJson(text)];
  return (await import('./csv.ts')).gridsOfCsv(text);
}

const isFilled = (cell: string) => cell.trim() !== '';

function pickColumns(grids: Iterable<Grid>, columns: string[]): Row[] {
  const keys = columns.map(inputKey);
  const foundIn = (cells: string[]) => keys.filter((key) => cells.some((cell) => inputKey(cell) === key)).length;
  let nearest: string[] = [];
  for (const grid of grids) {
    const top = grid.slice(0, MAX_ROWS_ABOVE_HEADER + 1);
    const at = top.findIndex((cells) => cells.some(isFilled) && foundIn(cells) === keys.length);
    if (at >= 0) return rowsUnder(grid, at, columns);
    const score = (cells: string[]) => foundIn(cells) * 1000 + cells.filter(isFilled).length;
    for (const cells of top) if (score(cells) > score(nearest)) nearest = cells;
  }
  const missing = columns.filter((column) => !nearest.some((cell) => inputKey(cell) === inputKey(column)));
  const present = nearest.filter(isFilled).map((cell) => quote(clip(cell.trim(), 40)));
  throw new Error(
    `it has no column ${missing.map(quote).join(', ')}. Its columns are ${present.slice(0, 40).join(', ') || 'none'}.`,
  );
}

function rowsUnder(grid: Grid, headerAt: number, columns: string[]): Row[] {
  const header = (grid[headerAt] ?? []).map(inputKey);
  const places = columns.map((column) => {
    const at = header.indexOf(inputKey(column));
    if (at !== header.lastIndexOf(inputKey(column))) throw new Error(`it has two columns named ${quote(column)}.`);
    return at;
  });
  const rows = grid.slice(headerAt + 1).flatMap((cells, index) => {
    const line = headerAt + index + 2;
    const row = places.map((at) => cells[at]?.trim() ?? '');
    const repeatsHeader = cells.length === header.length && cells.every((cell, at) => inputKey(cell) === header[at]);
    if (repeatsHeader || !(places.length > 0 ? row : cells).some(isFilled)) return [];
    // A delimiter in a value that is not quoted, or a note under the table, would put values into the wrong fields.
    if (cells.slice(header.length).some(isFilled) || places.some((at) => at >= cells.length))
      throw new Error(`row ${line} has ${cells.length} cells, and the header has ${header.length}.`);
    return [{ line, cells, row }];
  });
  refuseStrays(rows);
  return rows.map(({ row }) => row);
}
