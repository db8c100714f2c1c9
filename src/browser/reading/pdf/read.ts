// A PDF's text by page, from a file or from the document that shows it.
import { readFile, stat } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import type { App } from '../../../app/app.ts';
import type { Call } from '../../../core/call.ts';
import { codeOf, DeskhandError } from '../../../core/error.ts';
import { runtimePath } from '../../../core/shipped/runtime.ts';
import { clip, quote } from '../../../core/text.ts';
import type { PageDocument } from '../../documents/document.ts';
import type { Documents } from '../../documents/documents.ts';
import type { PdfJob, PdfReply, PdfText } from './protocol.ts';

const MEGABYTE = 1024 * 1024;
const MAX_BYTES = 100 * MEGABYTE;
/** A small file can unpack to any size. */
const MAX_MEMORY = { bytes: 1024 * MEGABYTE, checkMs: 50 };
const CHUNK_BYTES = 3 * MEGABYTE;
/** Kept back from the call's time, so that the error can say what to do. */
const REPORT_MS = 1000;
/** Recognition takes a second or more for a page, so this many fit into one call. */
const MAX_SCANS = 10;
const FEWER_PAGES = 'Read fewer at a time, with pages.';

function assertSize(bytes: number): void {
  if (bytes > MAX_BYTES) throw new DeskhandError('limit', `The PDF is larger than ${MAX_BYTES / MEGABYTE} MB.`);
}

export async function bytesOfFile(path: string): Promise<Buffer> {
  assertSize((await stat(path)).size);
  return readFile(path);
}

export async function bytesOfDocument(documents: Documents, document: PageDocument): Promise<Buffer> {
  if (documents.wasPosted(document)) {
    const remedy = "Save it with the viewer's download button and pass that file, or use browser_screenshot.";
    throw new DeskhandError('failed', 'This PDF is the answer to a form, and cannot be requested again.', remedy);
  }
  const size = await document.call('loadOwnFile', MAX_BYTES);
  assertSize(size);
  const chunks: Buffer[] = [];
  for (let from = 0; from < size; from += CHUNK_BYTES)
    chunks.push(Buffer.from(await document.call('readOwnFile', from, from + CHUNK_BYTES), 'base64'));
  return Buffer.concat(chunks);
}

/** `3`, `1-4,9` or `7-`. */
function parsePages(pages: string): [number, number][] {
  return pages.split(/[,;]/).map((part) => {
    const [, first, dash, last] = /^\s*(\d+)\s*(?:([-–])\s*(\d*))?\s*$/.exec(part) ?? [];
    const range: [number, number] = [Number(first), dash ? Number(last || Infinity) : Number(first)];
    if (range[0] >= 1 && range[1] >= range[0]) return range;
    throw new DeskhandError(
      'bad_argument',
      `pages: expected numbers such as 3 or 1-4,9, got ${quote(clip(pages, 80))}.`,
    );
  });
}

export async function readPdf(
  app: App,
  bytes: Buffer,
  { pages, ocr }: { pages?: string; ocr?: boolean },
  maxChars: number,
  call: Call,
): Promise<PdfText> {
  const ranges = parsePages(pages ?? '1-');
  if (!bytes.subarray(0, 1024).includes('%PDF-')) throw new DeskhandError('bad_argument', 'The file is not a PDF.');
  const reply = await inWorker(
    {
      bytes: new Uint8Array(bytes),
      ranges,
      maxChars,
      cMapFolder: `${runtimePath('cmaps')}/`,
      maxScans: ocr ? MAX_SCANS : 0,
    },
    call,
  );
  if ('failure' in reply) {
    throw reply.failure === 'locked'
      ? new DeskhandError('refused', 'The PDF is locked with a password.', 'Ask the person for a copy that has none.')
      : new DeskhandError('failed', `The PDF is damaged: ${quote(clip(reply.reason, 200))}.`);
  }
  const beyond = ranges.find(([first]) => first > reply.count);
  if (beyond) throw new DeskhandError('bad_argument', `There is no page ${beyond[0]}: the PDF has ${reply.count}.`);
  const listed = (wanted: (page: PdfText['pages'][number]) => unknown) =>
    clip(
      reply.pages
        .filter(wanted)
        .map(({ page }) => page)
        .join(', '),
      100,
    );
  const empty = listed(({ page, text }) => !text && !reply.scans.has(page));
  if (empty) call.notices.push(`No text on page ${empty} of the PDF: blank, or drawn, which browser_screenshot shows.`);
  const unread = listed(({ page }) => reply.scans.get(page)?.length === 0);
  const remedy = ocr ? `At most ${MAX_SCANS} are read in a call, and none in JPEG 2000.` : 'ocr:true reads it.';
  if (unread) call.notices.push(`Page ${unread} of the PDF is a picture, such as a scan, and was not read. ${remedy}`);
  for (const page of reply.pages) {
    const scans = reply.scans.get(page.page);
    if (!scans) continue;
    const texts = scans.length > 0 ? ['[recognised from a picture]'] : ['[a picture that was not read]'];
    for (const scan of scans) texts.push(await (await import('../canvas.ts')).recogniseScan(app, scan, call));
    page.text = [page.text, ...texts].filter(Boolean).join('\n');
  }
  return reply;
}

async function inWorker(job: PdfJob, call: Call): Promise<PdfReply> {
  const tooLarge = () =>
    new DeskhandError('limit', `The PDF unpacks to more than ${MAX_MEMORY.bytes / MEGABYTE} MB.`, FEWER_PAGES);
  const tooSlow = () => new DeskhandError('timeout', 'The PDF could not be read in time.', FEWER_PAGES);
  using deadline = call.deadline.within(call.deadline.remaining - REPORT_MS, tooSlow);
  const ceiling = process.memoryUsage.rss() + MAX_MEMORY.bytes;
  // Its standard output is kept apart, since ours carries MCP.
  const worker = new Worker(runtimePath('pdf.worker.cjs'), {
    workerData: job,
    transferList: [job.bytes.buffer as ArrayBuffer],
    stdout: true,
  });
  const { promise, resolve, reject } = Promise.withResolvers<PdfReply>();
  worker
    .on('message', resolve)
    .on('error', (error) => reject(codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? tooLarge() : error));
  const watch = setInterval(() => process.memoryUsage.rss() > ceiling && reject(tooLarge()), MAX_MEMORY.checkMs);
  try {
    return await deadline.race(promise);
  } finally {
    clearInterval(watch);
    await worker.terminate();
  }
}
