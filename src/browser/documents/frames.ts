// Work that reaches into a page's frames. One that is slow, hung or leaving must not fail the whole.
import type { Call } from '../../core/call.ts';
import type { Zone } from '../../elements/budget.ts';
import { DocumentGone, type PageDocument } from './document.ts';
import type { DocumentLine, Documents } from './documents.ts';

const FRAME_MS = 3000;
const RECOVERY_MS = 100;
/** A snapshot reads this many of a document's frames, those in view first. */
const MAX_FRAMES = 50;
const MAX_NESTING = 8;
/** How often a read is retried because the page navigated during it. */
const MAX_RESTARTS = 5;

/** Undefined if the document went away or, being in a frame, did not answer in time. */
export async function tryInDocument<T>(
  document: PageDocument,
  call: Call,
  work: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await (document.frame.parentId ? withFrameTimeout(document, call, work) : work());
  } catch (error) {
    if (error instanceof DocumentGone) return undefined;
    throw error;
  }
}

/** A frame that has timed out once gets only a short wait, until it answers again. */
async function withFrameTimeout<T>(document: PageDocument, call: Call, work: () => Promise<T>): Promise<T | undefined> {
  if (document.responsive && !(await call.deadline.atMost(RECOVERY_MS, document.responsive))) return undefined;
  const answer = await call.deadline.atMost(
    FRAME_MS,
    work().then((value) => ({ value })),
  );
  if (!answer) document.markUnresponsive();
  return answer?.value;
}

/** Reads again if the page navigates meanwhile. */
export async function acrossNavigations<T>(read: () => Promise<T>): Promise<T> {
  for (let restarts = 0; ; restarts++) {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof DocumentGone) || restarts === MAX_RESTARTS) throw error;
    }
  }
}

/** The main document first. */
export function allDocuments(documents: Documents): PageDocument[] {
  const frames = documents.frames.all();
  return frames.flatMap(({ id }) => documents.of(id) ?? []);
}

export async function childDocument(documents: Documents, document: PageDocument, id: number, call: Call) {
  if (documents.frames.withAncestors(document.frame.id).length > MAX_NESTING) return undefined;
  return tryInDocument(document, call, () => documents.inside({ document, id }));
}

/** `lines` with the content of each frame under the frame's own line. */
export async function withFrames(
  documents: Documents,
  lines: DocumentLine[],
  call: Call,
  chars: number,
): Promise<DocumentLine[]> {
  const frames = lines.filter(({ role, mark = '+' }) => role === 'iframe' && mark === '+');
  if (frames.length === 0) return lines;
  const outOfView = ({ zone }: DocumentLine) => Number(zone === 'rest');
  const read = new Set(frames.toSorted((a, b) => outOfView(a) - outOfView(b)).slice(0, MAX_FRAMES));
  const contents = new Map(await Promise.all(frames.map(async (line) => [line, await contentOf(line)] as const)));
  return lines.flatMap((line) => (contents.has(line) ? (contents.get(line) ?? []) : line));

  async function contentOf(line: DocumentLine): Promise<DocumentLine[]> {
    if (!read.has(line)) return [{ ...line, states: [...(line.states ?? []), 'unread'] }];
    const child = line.document && line.id && (await childDocument(documents, line.document, line.id, call));
    const inner = child && (await tryInDocument(child, call, () => snapshotDocument(documents, child, call, chars)));
    if (!inner) return [{ ...line, states: [...(line.states ?? []), 'unreadable'] }];
    const zoneOf = (zone: Zone) => (line.zone === 'view' || zone === 'rest' ? zone : line.zone);
    const nest = (each: DocumentLine) => ({
      ...each,
      depth: each.depth + line.depth + 1,
      zone: zoneOf(each.zone),
      mark: line.mark,
    });
    return [line, ...inner.map(nest)];
  }
}

/** The lines of a document, or of one element in it, and of the frames in them. */
export async function snapshotDocument(
  documents: Documents,
  document: PageDocument,
  call: Call,
  chars: number,
  within?: number[],
) {
  const lines = await document.call('snapshot', { within }, chars);
  return withFrames(
    documents,
    lines.map((line) => ({ ...line, document })),
    call,
    chars,
  );
}
