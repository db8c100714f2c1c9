// Tables, lists and spreadsheets, read through the table interface.
import type { Deadline } from '../../../core/deadline.ts';
import { DeskhandError } from '../../../core/error.ts';
import type { CellRange, TableCell, TableInfo } from '../accessibility.ts';
import type { Accessible } from './accessible.ts';
import { ariaRole, ROLE } from './roles.ts';
import { isToggle } from './tree/content.ts';

/** Enough to keep the program busy, and few enough for it to answer its user in between. */
const CELLS_AT_ONCE = 1000;

export async function tableInfo(table: Accessible): Promise<TableInfo | undefined> {
  if (!(await table.implements('Table'))) return undefined;
  const rows = await table.rowCount();
  if (await isSheet(table)) return { rows, columns: await table.columnCount() };
  const columns = await shownColumns(table);
  const headers = columns.map(({ title }) => title);
  return {
    rows: rows - (await headerRows(table)),
    columns: columns.length,
    headers: headers.some(Boolean) ? headers : undefined,
  };
}

export async function readCells(
  table: Accessible,
  range: CellRange,
  formulas: boolean,
  deadline: Deadline,
): Promise<TableCell[][] | undefined> {
  if (!(await table.implements('Table'))) return undefined;
  const sheet = await isSheet(table);
  const columns = sheet
    ? sequence(range.column, range.columns)
    : (await shownColumns(table)).slice(range.column, range.column + range.columns).map(({ index }) => index);
  const read = async (row: number, column: number): Promise<TableCell> => {
    const cell = await table.cell(row, column);
    const content = cell && (sheet ? await sheetCell(cell, formulas) : { text: await cellText(cell) });
    if (content) return content;
    // A cell that could not be read must not pass for an empty one.
    if (!cell && row < (await table.rowCount())) return { text: '' };
    throw new DeskhandError('failed', 'The table changed or closed while it was read.', 'Read it again.');
  };
  const first = range.row + (sheet ? 0 : await headerRows(table));
  const rows: TableCell[][] = [];
  const step = Math.ceil(CELLS_AT_ONCE / Math.max(1, columns.length));
  for (let done = 0; done < range.rows; done += step) {
    deadline.check();
    const next = sequence(first + done, Math.min(step, range.rows - done));
    rows.push(...(await Promise.all(next.map((row) => Promise.all(columns.map((column) => read(row, column)))))));
  }
  return rows;
}

export function sequence(first: number, length: number): number[] {
  return Array.from({ length }, (_, at) => first + at);
}

async function isSheet(table: Accessible): Promise<boolean> {
  return (await (await table.parent())?.role()) === ROLE.spreadsheet;
}

/** Browsers count a table's header as its first row. */
async function headerRows(table: Accessible): Promise<number> {
  const last = await table.cell(0, (await table.columnCount()) - 1);
  return Number(last !== undefined && ariaRole(await last.role()) === 'columnheader');
}

/** Qt also counts the columns that are hidden, whose headers have no width. */
async function shownColumns(table: Accessible): Promise<{ index: number; title: string }[]> {
  const columns = await Promise.all(
    sequence(0, await table.columnCount()).map(async (index) => {
      const header = await table.columnHeader(index);
      const [title = '', extents] = await Promise.all([header?.text('Name'), header?.extents()]);
      return { index, title, hidden: table.program.qt && extents?.width === 0 && extents.height > 0 };
    }),
  );
  return columns.filter(({ hidden }) => !hidden);
}

async function sheetCell(cell: Accessible, formulas: boolean): Promise<TableCell | undefined> {
  const [text, attributes] = await Promise.all([cell.allText(), formulas ? cell.attributes() : undefined]);
  if (text === undefined) return undefined;
  // LibreOffice escapes the characters that separate attributes, and then splits at two of them all the same.
  const escaped = attributes?.Formula;
  if (!escaped) return { text };
  const cut = escaped.replace(/\\./gs, '').endsWith('\\');
  return { text, formula: `=${escaped.replace(/\\(.?)/gs, '$1')}`, cut };
}

async function cellText(cell: Accessible): Promise<string> {
  if (cell.program.qt) return cell.text('Name');
  const [name, count] = await Promise.all([cell.text('Name'), cell.childCount()]);
  if (count > 0 && name === '') {
    // A GTK column may have several parts, of which those that are not drawn have no width.
    const parts = await Promise.all((await cell.children()).map(cellText));
    return [...new Set(parts.filter(Boolean))].join(' ');
  }
  if (name !== '') return name;
  if (await cell.implements('Text')) return (await cell.allText()) ?? '';
  return (await isToggle(cell)) ? String((await cell.states()).has('checked')) : '';
}
