// Writes a reading, or a script's result, to the file that `path` names. The answer gets only its size and its start.
import { extname } from 'node:path';
import type { App } from '../app/app.ts';
import type { Answer } from '../core/call.ts';
import { DeskhandError } from '../core/error.ts';
import { clip, quote } from '../core/text.ts';
import type { Table } from '../elements/table.ts';
import { type Format, fromRecords, renderJsonRows, renderTable } from '../elements/table-formats.ts';
import type { Files, OutputFile } from '../policy/files.ts';
import { redactJson } from '../policy/redact-json.ts';
import type { Secrets } from '../policy/secrets.ts';

const BY_EXTENSION: Record<string, Format> = { '.csv': 'csv', '.json': 'json', '.txt': 'text', '.md': 'markdown' };
const PREVIEW = { lines: 4, chars: 200 };

/** The format that a file's name implies. */
export function formatOfPath(path: string | undefined): Format | undefined {
  return BY_EXTENSION[extname(path ?? '').toLowerCase()];
}

/** Checks `path` before the work is done. Only a file of the format that is written can be overwritten. */
export function openOutput(files: Files, path: string, overwrite: boolean | undefined, format?: Format) {
  return files.writable(path, overwrite, format ?? formatOfPath(path) ?? 'text');
}

/** Each of these masks secrets, writes the file, and returns the text of the answer. */
export function saveText(file: OutputFile, text: string, secrets: Secrets): Promise<string> {
  const masked = secrets.redact(text);
  return save(file, masked, countOf(masked ? masked.replace(/\n$/, '').split('\n').length : 0, 'line'));
}

export function saveTable(file: OutputFile, table: Table, format: Format, secrets: Secrets): Promise<string> {
  const count = countOf(table.rows.length, 'row') + (table.header ? ' and a header' : '');
  return save(file, renderTable(redactTable(table, secrets), format), count);
}

/** Call this before a table is rendered: quoting could change a secret so that it no longer matches. */
export function redactTable({ header, rows }: Table, secrets: Secrets): Table {
  const mask = (texts: string[]) => texts.map((text) => secrets.redact(text));
  return { header: header && mask(header), rows: rows.map(mask) };
}

/** A string is written as it is. A list becomes CSV if the file's name says so. Anything else is JSON. */
export async function saveValue(file: OutputFile, value: unknown, secrets: Secrets): Promise<string> {
  if (typeof value === 'string') return saveText(file, value, secrets);
  if (value === undefined || value === null)
    throw new DeskhandError('failed', `The script returned nothing, so ${quote(file.path)} was not written.`);
  const masked = redactJson(value, (text) => secrets.redact(text));
  if (formatOfPath(file.path) === 'csv')
    return saveTable(file, fromRecords(Array.isArray(masked) ? masked : [masked]), 'csv', secrets);
  return Array.isArray(masked)
    ? save(file, `${renderJsonRows(masked)}\n`, countOf(masked.length, 'item'))
    : save(file, `${JSON.stringify(masked, undefined, 2)}\n`, 'the result');
}

/** Answers with the value that `produce` gives or, with `path`, saves it. A path that is refused stops it from running. */
export async function answerOrSave(
  { files, secrets }: App,
  { path, overwrite }: { path?: string; overwrite?: boolean },
  produce: () => Promise<unknown>,
): Promise<Answer> {
  if (path === undefined) return { json: await produce() };
  const file = await openOutput(files, path, overwrite);
  return { text: await saveValue(file, await produce(), secrets) };
}

async function save(file: OutputFile, text: string, count: string): Promise<string> {
  const bytes = Buffer.from(text);
  await file.write(bytes);
  const first = text.split('\n', PREVIEW.lines).map((line) => clip(line, PREVIEW.chars));
  const start = text && ` It begins: ${quote(first.join('\n').trimEnd())}`;
  return `Saved ${count} to ${quote(file.path)} (${bytes.length} bytes).${start}`;
}

function countOf(count: number, unit: string): string {
  return `${count} ${unit}${count === 1 ? '' : 's'}`;
}
