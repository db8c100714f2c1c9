import type { Call } from '../../core/call.ts';
import { clip, quote } from '../../core/text.ts';
import { selectLines, sizeOf } from '../../elements/budget.ts';
import type { Scope } from '../../injected/protocol.ts';
import type { PageDocument } from '../documents/document.ts';
import type { DocumentLine, Documents } from '../documents/documents.ts';
import { acrossNavigations, childDocument, snapshotDocument, tryInDocument } from '../documents/frames.ts';
import type { Tab } from '../tabs/tab.ts';
import { scopeOf } from '../targets.ts';
import { foldFurniture, rememberFurniture } from './furniture.ts';

export interface SnapshotRequest {
  selector?: string;
  find?: string;
  /** In document order from the top, with nothing shortened. */
  full?: boolean;
  offset?: number;
  chars: number;
  /** If the page does not fit, give only its viewport and outline. */
  brief?: boolean;
}

export interface Snapshot {
  text: string;
  /** Set for a snapshot of the view and the outline. */
  lines?: DocumentLine[];
  /** What was left out, and how to get it. */
  note?: string;
}

/** No line is shorter than this, which bounds the number of lines that a character budget needs. */
const MIN_LINE_LENGTH = 4;
/** When there are whole-word matches, the first page shows only this many matches inside longer words. */
const MAX_PARTIAL_MATCHES = 2;

export function snapshot(tab: Tab, request: SnapshotRequest, call: Call): Promise<Snapshot> {
  const documents = tab.documents;
  const read = async () => {
    const { selector, find, full, offset } = request;
    // Actions reuse what the last snapshot cached, so an explicit snapshot clears those caches.
    if (!offset && !request.brief) for (const document of documents.opened()) document.post('clearElementCaches');
    const { document, within } = await scopeOf(tab, selector, call);
    const reader = new SnapshotReader(tab, call, request);
    if (find?.trim()) return reader.find(find, document, within);
    return full || offset !== undefined ? reader.inOrder(document, within) : reader.byPriority(document, within);
  };
  return acrossNavigations(read);
}

/** Call this when a read found almost nothing. It adds a notice if the document is a PDF. */
async function noteUnreadable(document: PageDocument, call: Call): Promise<void> {
  if ((await document.call('documentInfo')).type !== 'application/pdf') return;
  call.notices.push('This is a PDF, whose text is in no snapshot. browser_extract reads it.');
}

class SnapshotReader {
  readonly #tab: Tab;
  readonly #documents: Documents;
  readonly #call: Call;
  readonly #request: SnapshotRequest;
  readonly #lines: DocumentLine[] = [];
  /** How many lines or matches are still to be skipped to reach `offset`. */
  #skip: number;
  #charsLeft: number;
  #isFull = false;
  readonly #matches = { count: 0, shown: 0, virtual: false };

  constructor(tab: Tab, call: Call, request: SnapshotRequest) {
    this.#tab = tab;
    this.#documents = tab.documents;
    this.#call = call;
    this.#request = request;
    this.#skip = request.offset ?? 0;
    this.#charsLeft = request.chars;
  }

  get #emptyMessage(): string {
    return this.#request.selector === undefined ? 'The page shows nothing.' : 'What matches is hidden or empty.';
  }

  async byPriority(document: PageDocument, within?: number[]): Promise<Snapshot> {
    const { chars, brief } = this.#request;
    const all = await snapshotDocument(this.#documents, document, this.#call, chars, within);
    if (all.some(({ states }) => states?.includes('unread')))
      this.#call.notices.push('There are too many frames to read at once. Use find, or offset:0 to read in order.');
    if (all.length <= 1) await noteUnreadable(document, this.#call);
    const { lines: chosen, firstMissing } = selectLines(all, chars, !brief);
    const lines = brief ? foldFurniture(this.#tab, chosen) : chosen;
    rememberFurniture(this.#tab, chosen);
    if (firstMissing === undefined) return { lines, text: this.#documents.render(lines) || this.#emptyMessage };
    if (lines.every(({ gap }) => gap)) return this.inOrder(document, within);
    const note = `More is out of view: browser_snapshot with find, a ref as selector, or offset:${firstMissing} to read on.`;
    return { lines, text: this.#documents.render(lines), note };
  }

  async inOrder(document: PageDocument, within?: number[]): Promise<Snapshot> {
    const { offset = 0, full } = this.#request;
    await this.#addInOrder(document, { within, whole: full }, 0);
    const end = offset + this.#lines.length;
    if (end === offset) return { text: offset > 0 ? `offset ${offset} is past the end.` : this.#emptyMessage };
    const note = this.#isFull
      ? `Lines ${offset + 1} to ${end}. For the rest, pass offset:${end} or a larger max_chars.`
      : undefined;
    return { text: this.#documents.render(this.#lines), note };
  }

  async find(text: string, document: PageDocument, within?: number[]): Promise<Snapshot> {
    await this.#addMatches(text, document, { within }, []);
    const { count, shown, virtual } = this.#matches;
    if (virtual)
      this.#call.notices.push('A grid here holds only the rows near its view: scroll, sort or filter it for others.');
    const end = (this.#request.offset ?? 0) + shown;
    if (shown === 0)
      return {
        text:
          count > 0
            ? `offset ${end} is past the end: there are ${count} matches.`
            : `Nothing matches ${quote(clip(text, 200))}.`,
      };
    const note = end < count ? `${shown} of ${count} matches. For more, pass offset:${end}.` : undefined;
    return { text: this.#documents.render(this.#lines), note };
  }

  async #addInOrder(document: PageDocument, scope: Scope, depth: number): Promise<void> {
    const needed = this.#skip + Math.ceil(this.#charsLeft / MIN_LINE_LENGTH) + 1;
    const { count, frames } = await document.call('prepareLines', scope, needed, !this.#request.offset);
    let from = 0;
    for (const frame of [...frames, undefined]) {
      const to = frame ? frame.at + 1 : count;
      const skipped = Math.min(this.#skip, to - from);
      this.#skip -= skipped;
      if (from + skipped < to) {
        const lines = await document.call('readLines', from + skipped, to, this.#charsLeft, scope.whole ?? false);
        for (const line of lines) this.#add([{ ...line, depth: line.depth + depth, document }]);
        this.#isFull ||= from + skipped + lines.length < to;
      }
      if (this.#isFull || !frame) return;
      from = to;
      const child = await childDocument(this.#documents, document, frame.id, this.#call);
      if (child)
        await tryInDocument(child, this.#call, () =>
          this.#addInOrder(child, { whole: scope.whole }, depth + frame.depth + 1),
        );
      if (this.#isFull) return;
    }
  }

  /** `frames` are the lines of the iframes that enclose the document. */
  async #addMatches(text: string, document: PageDocument, scope: Scope, frames: DocumentLine[]): Promise<void> {
    const found = await document.call('find', text, scope, this.#skip, this.#isFull ? -1 : this.#charsLeft);
    const maxGroups = this.#request.offset || found.whole === 0 ? Infinity : found.whole + MAX_PARTIAL_MATCHES;
    for (const group of found.groups.slice(0, maxGroups)) {
      const lines = group.map((line) => ({ ...line, depth: line.depth + frames.length, document }));
      if (this.#add([...frames.filter((line) => !this.#lines.includes(line)), ...lines])) this.#matches.shown++;
    }
    this.#isFull ||= this.#skip + Math.min(maxGroups, found.groups.length) < found.count;
    this.#skip = Math.max(0, this.#skip - found.count);
    this.#matches.count += found.count;
    this.#matches.virtual ||= found.virtual;
    for (const line of found.frames) {
      const child = line.id && (await childDocument(this.#documents, document, line.id, this.#call));
      const enclosing = [...frames, { ...line, depth: frames.length, document }];
      if (child) await tryInDocument(child, this.#call, () => this.#addMatches(text, child, {}, enclosing));
    }
  }

  /**
   * Adds all of the lines or none, and returns whether it did. The first call always adds, clipping to fit, so that
   * paging advances.
   */
  #add(lines: DocumentLine[]): boolean {
    const size = lines.reduce((sum, line) => sum + sizeOf(line), 0);
    if (this.#isFull || (size > this.#charsLeft && this.#lines.length > 0)) {
      this.#isFull = true;
      return false;
    }
    const maxLength = size > this.#charsLeft ? Math.max(20, Math.floor(this.#charsLeft / lines.length) - 30) : Infinity;
    for (const line of lines) {
      this.#lines.push(
        maxLength === Infinity
          ? line
          : { ...line, name: clip(line.name, maxLength), value: line.value && clip(line.value, maxLength) },
      );
    }
    this.#charsLeft -= size;
    return true;
  }
}
