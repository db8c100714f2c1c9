// Reads the text of one PDF. It runs in a thread, which can be ended however long or large the file turns out to be.
import './environment.ts';
import { parentPort, workerData } from 'node:worker_threads';
import { getDocument, type PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import * as pdfjsWorker from 'pdfjs-dist/legacy/build/pdf.worker.mjs';
import { messageOf } from '../../../core/error.ts';
import type { PdfJob, PdfReply, PdfText, Scan } from './protocol.ts';
import { scansOf } from './scans.ts';

// With this, PDF.js parses in this thread and starts no other.
Object.assign(globalThis, { pdfjsWorker });

/** A gap of this many letter heights separates columns, not words. */
const COLUMN_GAP = 1;
/** A scan may bear this much real text, as a stamp or a page number. */
const MAX_STAMP_CHARS = 200;
/** Looking at a page decodes its pictures, which is slow. After this many scans, any page with so little text counts as one. */
const SCANS_SEEN = 3;

async function textOf(page: PDFPageProxy): Promise<string> {
  let text = '';
  for (const item of (await page.getTextContent()).items) {
    if (!('str' in item)) continue;
    const isGap = item.str === ' ' && item.width > COLUMN_GAP * Math.hypot(item.transform[2], item.transform[3]);
    text += (isGap ? '\t' : item.str) + (item.hasEOL ? '\n' : '');
  }
  // What was typed into a form is not part of the page's own text.
  const fields = (await page.getAnnotations()).flatMap(
    ({ fieldName, alternativeText, fieldValue, hidden, password }) =>
      fieldName && fieldValue?.length && !hidden && !password ? `${alternativeText || fieldName}: ${fieldValue}` : [],
  );
  return [text.trim(), ...new Set(fields)].filter(Boolean).join('\n');
}

async function read({ bytes, ranges, maxChars, cMapFolder, maxScans }: PdfJob): Promise<PdfReply> {
  // Without `stopAtErrors`, a damaged page would pass for one with less text.
  const options = { data: bytes, cMapUrl: cMapFolder, stopAtErrors: true, useWasm: false, verbosity: 0 };
  const pdf = await getDocument(options).promise;
  const scans = new Map<number, Scan[]>();
  const result: PdfText = { count: pdf.numPages, pages: [], hasMore: false };
  let chars = 0;
  for (let page = 1; page <= pdf.numPages; page++) {
    if (!ranges.some(([first, last]) => page >= first && page <= last)) continue;
    result.hasMore = chars > maxChars;
    if (result.hasMore) break;
    const proxy = await pdf.getPage(page);
    const text = await textOf(proxy).catch((error) => Promise.reject(new Error(`page ${page}: ${messageOf(error)}`)));
    if (text.length <= MAX_STAMP_CHARS) {
      const found = scans.size < Math.max(maxScans, SCANS_SEEN) ? await scansOf(proxy) : [undefined];
      if (found.length > 0) scans.set(page, maxScans > 0 && found.every((scan) => scan !== undefined) ? found : []);
    }
    proxy.cleanup();
    result.pages.push({ page, text });
    chars += text.length;
  }
  return { ...result, scans };
}

const reply = (message: PdfReply) => parentPort?.postMessage(message);
read(workerData).then(reply, (error) =>
  reply({ failure: error?.name === 'PasswordException' ? 'locked' : 'damaged', reason: messageOf(error) }),
);
