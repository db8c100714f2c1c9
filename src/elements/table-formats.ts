// A table as CSV, JSON, plain text or Markdown.
import type { Grid, Table } from './table.ts';

export type Format = 'markdown' | 'text' | 'csv' | 'json';

/** The first characters that make a spreadsheet run a cell, in their full-width forms too. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
/** A signed figure as people write it: `-5`, `+3.2%`, `-$1,200.50`, `-1 200,50 €`, `-1e-7`. It can call nothing. */
const SIGNED_NUMBER =
  /^[+-] ?\p{Sc}? ?(?:\d{1,3}(?:[.,'’ \u00a0\u202f]\d{2,3})+|\d*)(?:[.,]\d+)?(?<=\d)(?:e[+-]?\d+)? ?[%\p{Sc}]?$/iu;

export function renderTable(table: Table, format: Format): string {
  const grid = table.header ? [table.header, ...table.rows] : table.rows;
  switch (format) {
    case 'csv':
      return grid.map((texts) => `${texts.map(csvField).join(',') || '""'}\n`).join('');
    case 'json':
      return renderJsonRows(toRecords(table));
    case 'text':
      return grid.map((texts) => texts.map((text) => text.replace(/\r\n|[\t\n\r]/g, ' ')).join('\t')).join('\n');
    case 'markdown':
      return renderMarkdown(grid);
  }
}

/** Each row as an object keyed by the header, or as an array if there is no header. */
export function toRecords({ header, rows }: Table): Record<string, string>[] | Grid {
  if (!header) return rows;
  const taken = new Set<string>();
  const keys = header.map((name, column) => {
    const wanted = name || `column ${column + 1}`;
    let key = wanted;
    for (let count = 2; taken.has(key); count++) key = `${wanted} ${count}`;
    taken.add(key);
    return key;
  });
  return rows.map((texts) => Object.fromEntries(keys.map((key, column) => [key, texts[column] ?? ''])));
}

/** The table in a list of objects, arrays or single values. The header has every key that any object has. */
export function fromRecords(records: unknown[]): Table {
  const textOf = (value: unknown) =>
    typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '');
  const isObject = (value: unknown): value is Record<string, unknown> =>
    typeof value === 'object' && value !== null && !Array.isArray(value);
  if (records.length === 0 || !records.every(isObject)) {
    return { rows: records.map((record) => (Array.isArray(record) ? record : [record]).map(textOf)) };
  }
  const header = [...new Set(records.flatMap(Object.keys))];
  const rows = records.map((record) => header.map((key) => (Object.hasOwn(record, key) ? textOf(record[key]) : '')));
  return { header, rows };
}

/** A JSON array with one item on each line. */
export function renderJsonRows(rows: unknown[]): string {
  return rows.length === 0 ? '[]' : `[\n${rows.map((row) => JSON.stringify(row ?? null)).join(',\n')}\n]`;
}

/** An apostrophe keeps a would-be formula text. A lone dash, the usual mark for "none", needs none. */
function csvField(text: string): string {
  const safe = FORMULA.test(text) && text !== '-' && !SIGNED_NUMBER.test(text) ? `'${text}` : text;
  // Where the list separator is a semicolon or a tab, an unquoted one would start a cell, and so perhaps a formula.
  return /[",;\t\n\r]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** The first row is the header. */
function renderMarkdown(grid: Grid): string {
  const cellOf = (text: string) => text.replaceAll('|', '\\|').replace(/\r\n|[\n\r]/g, '<br>');
  const lines = grid.map((texts) => `| ${texts.map(cellOf).join(' | ')} |`);
  if (grid[0]) lines.splice(1, 0, `|${' --- |'.repeat(grid[0].length)}`);
  return lines.join('\n');
}
