// What the server can ask of a document in order to extract its content.
import { clip } from '../../core/text.ts';
import { toGrid, toTable } from '../../elements/table.ts';
import { elementOf, idOf } from '../dom/ids.ts';
import { nameOf } from '../dom/names.ts';
import { roleOf } from '../dom/roles.ts';
import { isWithin, queryAll, rootsIn, selfAndAncestors } from '../dom/tree.ts';
import { isRendered } from '../dom/visibility.ts';
import { scrollBack, scrollPastRows, sizeOfTable } from './growing-table.ts';
import { clearAffixCache } from './inline.ts';
import { loadOwnFile, readOwnFile } from './own-file.ts';
import { frameElement, panesWithMore } from './picture.ts';
import type { Content, ExtractOptions, TableReading, TableSummary } from './protocol.ts';
import { cellsInColumns, cellsOf, type Row, readRows, rowsOf, TABLES } from './tables.ts';
import { isVirtual, readVirtualGrid } from './virtual-grid.ts';
import { PAGE_CHROME, Writer } from './writer.ts';

const ANY_TABLE = 'table,[role=table],[role=grid],[role=treegrid]';
const HEADING_CELL = 'th,[role=columnheader]';

const hasMain = () => Boolean(document.querySelector('main,[role=main],article')?.checkVisibility());
const isTable = (element: Element) => TABLES.has(roleOf(element) ?? '');

function content({ within, plain, maxChars }: ExtractOptions): Content | 'pdf' {
  if (document.contentType === 'application/pdf') return 'pdf';
  clearAffixCache();
  const writer = new Writer({ plain, maxChars, skipsPageChrome: !within && hasMain() });
  for (const root of within?.map(elementOf) ?? [document.body ?? document.documentElement])
    if (root) writer.write(root);
  return writer.content();
}

/** The tables of data in some elements or, for an element that holds none, the table that it is in. */
function tablesIn(within: number[] | undefined): Element[] {
  const skipsPageChrome = !within && hasMain();
  const isWanted = (table: Element) =>
    isTable(table) &&
    isRendered(table, getComputedStyle(table).display) &&
    !(skipsPageChrome && selfAndAncestors(table).some((around) => PAGE_CHROME.has(roleOf(around) ?? ''))) &&
    // A table around other tables lays them out, unless it has headings of its own.
    (!table.querySelector(ANY_TABLE) ||
      rowsOf(table)
        .slice(0, 1)
        .flatMap(cellsOf)
        .some((cell) => cell.matches(HEADING_CELL)));
  const tables = (within?.map(elementOf) ?? [document.documentElement]).flatMap((root) => {
    const inside = isTable(root) ? [root] : queryAll(ANY_TABLE, rootsIn(root)).filter(isWanted);
    return inside.length > 0 ? inside : (selfAndAncestors(root).find(isTable) ?? []);
  });
  const distinct = [...new Set(tables)];
  const outermost = distinct.filter((table) => !distinct.some((other) => other !== table && isWithin(table, other)));
  const headers = new Set(outermost.map(separateHeaderOf));
  return outermost.filter((table) => !headers.has(table));
}

/** A table that scrolls under a fixed header is often two tables, one above the other. */
function separateHeaderOf(table: Element): Element | undefined {
  if (!(table instanceof HTMLTableElement) || (table.tHead?.offsetHeight ?? 0) > 4) return undefined;
  const around = selfAndAncestors(table)
    .take(6)
    .find((each) => each.querySelectorAll('table').length > 1);
  const tables = [...(around?.querySelectorAll('table') ?? [])];
  const above = tables[tables.indexOf(table) - 1];
  const isHeaderAlone = above?.tHead && above.rows.length === above.tHead.rows.length;
  return isHeaderAlone && Math.abs(above.offsetWidth - table.offsetWidth) < 30 ? above : undefined;
}

function summaryOf(table: Element): TableSummary {
  const rows = rowsOf(table);
  const first = rows[0] ? cellsOf(rows[0]) : [];
  const name =
    nameOf(table, 'table') ||
    first
      .map((cell) => nameOf(cell, 'cell'))
      .filter(Boolean)
      .join(' | ');
  const width = Math.max(first.length, ...rows.slice(-2).map((row) => cellsOf(row).length));
  return { id: idOf(table), name: clip(name, 80), cells: Math.max(rows.length, Number(table.ariaRowCount)) * width };
}

/** With `asData`, each row stands alone under one header. Otherwise the table is as it looks. */
async function table(id: number, options: ExtractOptions, asData: boolean): Promise<TableReading> {
  const { within, plain, maxChars, ms } = options;
  clearAffixCache();
  const element = elementOf(id);
  const read = new Writer({ plain }).rowReader();
  const all = rowsOf(element);
  const roots = within?.map(elementOf) ?? [];
  // A selector may pick some of a table's rows.
  const picked = roots.length > 1 && roots.every((root) => roleOf(root) === 'row') ? new Set(roots) : undefined;
  const isWanted = (row: Element) => !picked || picked.has(row) || read(row, true).isHeader;
  const body =
    !picked && isVirtual(element, all)
      ? await readVirtualGrid(element, read, maxChars, ms)
      : { rows: readRows(all.filter(isWanted), read, maxChars), missing: undefined };
  const header = asData && separateHeaderOf(element);
  const rows = header
    ? [...readRows(rowsOf(header), read, maxChars), ...body.rows.filter((row) => !row.isHeader)]
    : body.rows;
  // A long table repeats its header, at its foot or every so many rows.
  const textOf = ({ cells }: Row) => cells.map(({ text }) => text).join('\n');
  const heading = asData && rows[0]?.isHeader ? rows[0] : undefined;
  const repeatsHeading = (row: Row) =>
    !row.isHeader &&
    row.cells[0]?.text === heading?.cells[0]?.text &&
    heading &&
    heading.cells.length > 1 &&
    textOf(row) === textOf(heading);
  const cells = cellsInColumns(rows.filter((row) => !repeatsHeading(row)));
  const headerRows = rows.findIndex((row) => !row.isHeader);
  const data = () => toTable(cells, headerRows < 0 ? Math.min(1, rows.length) : headerRows);
  return { table: asData ? data() : { rows: toGrid(cells) }, missing: body.missing };
}

export const extractMethods = {
  content,
  table,
  tables: (within: number[] | undefined) => tablesIn(within).map(summaryOf),
  /** The largest table that is wholly among what is read. */
  largestTable(within: number[] | undefined): number | undefined {
    const isInside = (table: Element) => within?.some((id) => isWithin(table, elementOf(id))) ?? true;
    return tablesIn(within)
      .filter(isInside)
      .map(summaryOf)
      .sort((a, b) => b.cells - a.cells)[0]?.id;
  },
  scrollPastRows: (id: number) => scrollPastRows(elementOf(id)),
  sizeAfterRequest: (id: number) => sizeOfTable(elementOf(id), true),
  scrollBack,
  frameElement,
  panesWithMore,
  loadOwnFile,
  readOwnFile,
};
