import { DeskhandError } from '../../core/error.ts';
import { renderZoned } from '../../elements/budget.ts';
import type { PageLine } from '../../injected/protocol.ts';
import type { CdpSession } from '../cdp/session.ts';
import type { TabListeners } from '../tabs/events.ts';
import type { Frame, Frames } from '../tabs/frames.ts';
import { PageDocument } from './document.ts';
import type { RefRanges } from './ref-ranges.ts';

/** An element, by its document's own number for it. */
export interface ElementHandle {
  document: PageDocument;
  id: number;
}

export interface DocumentLine extends PageLine {
  document?: PageDocument;
}

/** Past this many in one document, the oldest refs go stale. */
const MAX_REFS = 500_000;

interface DocumentsOptions {
  frames: Frames;
  events: TabListeners;
  refs: RefRanges;
  /** Whether a call is running on the tab, and so will soon need a new page's document. */
  isBusy(): boolean;
}

/** A tab's documents, one for each frame, and the refs that point into them. */
export class Documents {
  readonly frames: Frames;
  readonly #refs: RefRanges;
  readonly #byFrame = new Map<string, PageDocument>();
  readonly #byRef = new Map<number, ElementHandle>();
  /** The loads of each frame that were requested by POST. */
  readonly #posted = new WeakMap<Frame, string[]>();
  /** The execution context of each frame's main world. */
  readonly #mainWorlds = new Map<string, string>();

  constructor({ frames, events, refs, isBusy }: DocumentsOptions) {
    this.frames = frames;
    this.#refs = refs;
    events.on('navigated', ({ id }) => {
      for (const document of this.#byFrame.values())
        if (document.frame.id === id || !this.#isCurrent(document)) this.drop(document);
      for (const frameId of this.#mainWorlds.keys()) if (!frames.get(frameId)) this.#mainWorlds.delete(frameId);
      if (id === frames.main.id && isBusy()) this.main.preload();
    });
  }

  follow(session: CdpSession): void {
    session.on('Runtime.executionContextCreated', ({ context: { auxData, uniqueId } }) => {
      if (auxData?.isDefault) this.#mainWorlds.set(auxData.frameId, uniqueId);
    });
    session.on('Network.requestWillBeSent', ({ type, frameId, loaderId, request }) => {
      const frame = type === 'Document' && frameId !== undefined && this.frames.get(frameId);
      if (!frame) return;
      // A redirect comes as a further request of the same load, and a download leaves the document where it is.
      const loads = (this.#posted.get(frame) ?? []).filter((id) => id === frame.loaderId);
      this.#posted.set(frame, request.method === 'GET' ? loads : [...loads, loaderId]);
    });
  }

  /** Whether the document is the answer to a form's POST, so that its address would give something else. */
  wasPosted({ frame, loaderId }: PageDocument): boolean {
    return this.#posted.get(frame)?.includes(loaderId) ?? false;
  }

  mainWorldOf(frameId: string): string | undefined {
    return this.#mainWorlds.get(frameId);
  }

  get main(): PageDocument {
    return this.of(this.frames.main.id) as PageDocument;
  }

  of(frameId: string | undefined): PageDocument | undefined {
    const frame = frameId === undefined ? undefined : this.frames.get(frameId);
    if (!frame) return undefined;
    const known = this.#byFrame.get(frame.id);
    if (known && this.#isCurrent(known)) return known;
    if (known) this.drop(known);
    const document = new PageDocument(this, frame, this.frames.sessionOf(frame.id));
    this.#byFrame.set(frame.id, document);
    return document;
  }

  /** The current documents that have been used. */
  opened(): PageDocument[] {
    return [...this.#byFrame.values()].filter((document) => this.#isCurrent(document));
  }

  /** The document in the frame that an element holds. */
  async inside({ document, id }: ElementHandle): Promise<PageDocument | undefined> {
    return this.of(await document.frameIdOf(id));
  }

  /** The `<iframe>` element that holds a document. */
  async around({ frame }: PageDocument): Promise<ElementHandle | undefined> {
    const document = this.of(frame.parentId);
    return document && { document, id: await document.ownerOf(frame.id) };
  }

  drop(document: PageDocument): void {
    document.markGone();
    for (const ref of document.refs.values()) this.#byRef.delete(ref);
    document.refs.clear();
    if (this.#byFrame.get(document.frame.id) === document) this.#byFrame.delete(document.frame.id);
  }

  find(ref: number): ElementHandle | undefined {
    const element = this.#byRef.get(ref);
    return element && this.#isCurrent(element.document) ? element : undefined;
  }

  element(ref: number): ElementHandle {
    const element = this.find(ref);
    if (element) return element;
    const cause = this.#refs.has(ref)
      ? 'is stale: its page has been left or reloaded'
      : 'is stale, or is not of this tab';
    throw new DeskhandError('stale_ref', `The ref @${ref} ${cause}.`, 'Take a new snapshot.');
  }

  refOf({ document, id }: ElementHandle): number {
    let ref = document.refs.get(id);
    if (ref !== undefined) return ref;
    ref = this.#refs.take();
    if (document.gone) return ref;
    document.refs.set(id, ref);
    this.#byRef.set(ref, { document, id });
    for (const [oldId, oldRef] of document.refs.size > MAX_REFS ? document.refs : []) {
      document.refs.delete(oldId);
      this.#byRef.delete(oldRef);
      break;
    }
    return ref;
  }

  /** Gives a ref to each element that has none yet, unless it is gone. */
  render(lines: DocumentLine[]): string {
    const refFor = ({ document, id, mark }: DocumentLine) => {
      if (!document || id === undefined) return undefined;
      return mark === '-' ? document.refs.get(id) : this.refOf({ document, id });
    };
    return lines.map((line) => renderZoned({ ...line, ref: refFor(line) })).join('\n');
  }

  #isCurrent({ frame, loaderId, session }: PageDocument): boolean {
    const { frames } = this;
    return frames.get(frame.id) === frame && frame.loaderId === loaderId && frames.sessionOf(frame.id) === session;
  }
}
