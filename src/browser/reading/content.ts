// A page's content as text, with what its frames, virtual grids, PDFs and canvases hold in their places.
import type { Call } from '../../core/call.ts';
import { renderTable } from '../../elements/table-formats.ts';
import { escapeRefs } from '../../elements/text.ts';
import type { Block, TableReading } from '../../injected/extract/protocol.ts';
import type { PageDocument } from '../documents/document.ts';
import type { ElementHandle } from '../documents/documents.ts';
import { acrossNavigations, childDocument, tryInDocument } from '../documents/frames.ts';
import type { Tab } from '../tabs/tab.ts';
import { scopeOf } from '../targets.ts';
import { loadAllRows } from './growing-table.ts';
import type { PdfText } from './pdf/protocol.ts';
import { bytesOfDocument, readPdf } from './pdf/read.ts';

export interface ContentRequest {
  selector?: string;
  plain: boolean;
  pages?: string;
  ocr?: boolean;
  /** How many characters the caller needs. Infinity for all. */
  chars: number;
}

type Part = string | (ElementHandle & { kind: 'grid' | 'canvas' }) | { kind: 'pdf'; document: PageDocument };

/** Read this many characters more than requested, so that the total length of most pages can be reported. */
const LOOK_AHEAD = 100_000;
/** Kept back from the call's time while a grid is scrolled, to write and answer in. */
const REPORT_MS = 4000;

/** JSON has no Infinity. */
export function pageLimits(chars: number, call: Call): { maxChars: number; ms: number } {
  return { maxChars: Math.min(chars, Number.MAX_SAFE_INTEGER), ms: call.deadline.remaining - REPORT_MS };
}

/** The parts of the page, or of what `selector` matches, in order. */
export function partsOf(tab: Tab, request: ContentRequest, call: Call): Promise<Part[]> {
  const options = { plain: request.plain, ...pageLimits(request.chars + LOOK_AHEAD, call) };

  async function blocksOf(document: PageDocument, within?: number[]): Promise<Block[] | 'pdf'> {
    const id = await document.call('largestTable', within);
    const cause = id !== undefined && (await loadAllRows(tab, { document, id }, options, call));
    if (cause && cause !== 'length') call.notices.push('A table here loads rows as it is scrolled, and may have more.');
    const content = await document.call('content', { ...options, within });
    if (content === 'pdf') return content;
    if (content.partialEditor) call.notices.push('Of a code editor, only the lines in view could be read.');
    if (content.partialList)
      call.notices.push('A list here draws only the items near its view. Scroll it for the others.');
    return content.blocks;
  }

  async function expand(document: PageDocument, blocks: Block[] | 'pdf'): Promise<Part[]> {
    if (blocks === 'pdf') return [{ kind: 'pdf', document }];
    const parts = blocks.map(async (block): Promise<Part[]> => {
      if (typeof block === 'string') return [block];
      if (block.kind !== 'frame') return [{ kind: block.kind, id: block.id, document }];
      const child = await childDocument(tab.documents, document, block.id, call);
      const inner = child && (await tryInDocument(child, call, () => blocksOf(child)));
      return inner ? expand(child, inner) : ['[a frame that could not be read]'];
    });
    return (await Promise.all(parts)).flat();
  }

  return acrossNavigations(async () => {
    const { document, within } = await scopeOf(tab, request.selector, call);
    return expand(document, await blocksOf(document, within));
  });
}

/** With `hasMore`, the text is longer than `chars` but incomplete. */
export async function readContent(tab: Tab, request: ContentRequest, call: Call) {
  const { plain, chars } = request;
  const texts: string[] = [];
  let hasMore = false;
  let missing: string | undefined;
  let unread = 0;
  // One at a time, since each may scroll the page.
  for (const part of await partsOf(tab, request, call)) {
    if (typeof part === 'string') texts.push(part);
    else if (part.kind === 'pdf') {
      const pdf = await readPdf(
        tab.app,
        await bytesOfDocument(tab.documents, part.document),
        request,
        chars + LOOK_AHEAD,
        call,
      );
      texts.push(renderPdf(pdf, plain));
      hasMore ||= pdf.hasMore;
    } else if (part.kind === 'grid') {
      const reading = await part.document.call('table', part.id, { plain, ...pageLimits(chars, call) }, false);
      texts.push(plain ? renderTable(reading.table, 'text') : escapeRefs(renderTable(reading.table, 'markdown')));
      hasMore ||= reading.missing?.cause === 'length';
      missing ??= describeMissing(reading);
    } else if (request.ocr) texts.push((await recognise(tab, part, call)).text);
    else unread++;
  }
  if (unread > 0) call.notices.push('What a canvas or picture here shows was not read. ocr:true reads its text.');
  const text = texts.filter(Boolean).join(plain ? '\n' : '\n\n');
  return { text, hasMore: hasMore || text.length > chars + LOOK_AHEAD, missing };
}

export async function recognise(tab: Tab, element: ElementHandle, call: Call) {
  return (await import('./canvas.ts')).recognise(tab, element, call);
}

export function renderPdf({ pages, count }: PdfText, plain: boolean): string {
  const heading = (page: number) => (plain ? `[Page ${page} of ${count}]\n` : `## Page ${page} of ${count}\n\n`);
  return pages.map(({ page, text }) => heading(page) + (plain ? text : escapeRefs(text))).join('\n\n');
}

/** Undefined if the grid was read whole, or as far as was asked. */
export function describeMissing({ missing }: TableReading): string | undefined {
  if (!missing || missing.cause === 'length') return undefined;
  const why =
    missing.cause === 'time'
      ? 'time ran out. Filter or sort it to reach the rest'
      : 'scrolling did not bring the rest, which may be on other pages of it';
  return `Only ${missing.read}${missing.total ? ` of its ${missing.total}` : ''} rows were read from the grid: ${why}.`;
}
