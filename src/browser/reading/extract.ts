// What `browser_extract` and the `extract` step share: from the request to text, rows or a file.
import type { App } from '../../app/app.ts';
import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import type { Table } from '../../elements/table.ts';
import { type Format, renderTable, toRecords } from '../../elements/table-formats.ts';
import type { OutputFile } from '../../policy/files.ts';
import { formatOfPath, openOutput, redactTable, saveTable, saveText, saveValue } from '../../steps/output.ts';
import type { Step } from '../../steps/step.ts';
import type { Tab } from '../tabs/tab.ts';
import { describeMissing, partsOf, readContent, recognise, renderPdf } from './content.ts';
import type { PdfText } from './pdf/protocol.ts';
import { bytesOfDocument, bytesOfFile, readPdf } from './pdf/read.ts';
import { readMainTable } from './table.ts';

export type ExtractRequest = Pick<Step, 'selector' | 'format' | 'path' | 'overwrite' | 'pages' | 'file' | 'ocr'>;

export interface Extracted {
  /** Text, or for JSON a list. With `path`, what was saved. */
  value: string | unknown[];
  saved?: boolean;
  /** The value is longer than was asked for, but the page has more. */
  hasMore?: boolean;
}

type Data = ({ text: string } | { table: Table } | { items: unknown[] }) & { hasMore?: boolean; missing?: string };

/** `chars` is how much the caller can use. A table as data, and anything for a file, is read whole. */
export function extract(tab: Tab, request: ExtractRequest, chars: number, call: Call): Promise<Extracted> {
  if (request.file !== undefined) return extractFile(tab.app, request.file, request, chars, call);
  const { selector, pages, ocr } = request;
  return deliver(tab.app, request, chars, call, async (format, needed) => {
    const content = { selector, pages, ocr, plain: format !== 'markdown', chars: needed };
    if (format === 'markdown' || format === 'text') return readContent(tab, content, call);
    const reading = pages === undefined ? await readMainTable(tab, selector, call) : undefined;
    if (reading) return { table: reading.table, missing: describeMissing(reading) };
    for (const part of await partsOf(tab, content, call)) {
      if (typeof part === 'string') continue;
      if (part.kind === 'pdf')
        return pdfAs(
          format,
          await readPdf(tab.app, await bytesOfDocument(tab.documents, part.document), request, Infinity, call),
        );
      if (part.kind === 'canvas' && ocr) return { table: { rows: (await recognise(tab, part, call)).grid } };
    }
    throw noTable('There is no table here.');
  });
}

/** Reads a PDF on disk, which needs no browser. */
export function extractFile(app: App, file: string, request: ExtractRequest, chars: number, call: Call) {
  return deliver(app, request, chars, call, async (format, needed) => {
    const bytes = await bytesOfFile(await app.files.readable(file));
    return pdfAs(format, await readPdf(app, bytes, request, format === 'json' ? Infinity : needed, call));
  });
}

function noTable(cause: string): DeskhandError {
  return new DeskhandError('not_found', cause, 'format:"text" reads anything, with tabs between columns.');
}

function pdfAs(format: Format, pdf: PdfText): Data {
  if (format === 'csv') throw noTable('A PDF does not say where its tables are.');
  return format === 'json' ? { items: pdf.pages } : { text: renderPdf(pdf, format === 'text'), hasMore: pdf.hasMore };
}

async function deliver(
  app: App,
  { path, overwrite, format = formatOfPath(path) ?? 'markdown' }: ExtractRequest,
  chars: number,
  call: Call,
  read: (format: Format, chars: number) => Promise<Data>,
): Promise<Extracted> {
  const file = path === undefined ? undefined : await openOutput(app.files, path, overwrite, format);
  const data = await read(format, file ? Infinity : chars);
  if (file)
    return { value: [data.missing, await save(app, file, data, format)].filter(Boolean).join(' '), saved: true };
  if (data.missing) call.notices.push(data.missing);
  if ('text' in data) return { value: data.text, hasMore: data.hasMore };
  if ('items' in data) return { value: data.items };
  return {
    value: format === 'json' ? toRecords(data.table) : renderTable(redactTable(data.table, app.secrets), format),
  };
}

function save({ secrets }: App, file: OutputFile, data: Data, format: Format): Promise<string> {
  if ('text' in data) return saveText(file, data.text, secrets);
  return 'table' in data ? saveTable(file, data.table, format, secrets) : saveValue(file, data.items, secrets);
}
