// The frame of every action: note how the page was, send the input, wait for what it started, and say what changed.
import type { Call } from '../../core/call.ts';
import { codeOf } from '../../core/error.ts';
import { LIMITS } from '../../core/limits.ts';
import { clip, quote, quoteUrl } from '../../core/text.ts';
import { selectLines } from '../../elements/budget.ts';
import type { PageDocument } from '../documents/document.ts';
import type { DocumentLine, Documents, ElementHandle } from '../documents/documents.ts';
import { acrossNavigations, snapshotDocument, tryInDocument, withFrames } from '../documents/frames.ts';
import { snapshot } from '../reading/snapshot.ts';
import type { Tab } from '../tabs/tab.ts';
import { Settler } from './settler.ts';

export interface Reporting {
  /** False leaves out what changed. */
  snapshot?: boolean;
  /** Of a new page, only the parts with this text are shown. */
  find?: string;
}

const CHANGE_CHARS = 5000;
/** What is gone can no longer be used, so a few lines of it are enough. */
const MOST_GONE = 6;

export class Action implements Disposable {
  readonly tab: Tab;
  readonly call: Call;
  readonly documents: Documents;
  readonly settler: Settler;
  readonly #reporting: Reporting;
  readonly #start: { document: PageDocument; url: string };
  readonly #begun = new Set<PageDocument>();
  #actedOn: ElementHandle | undefined;
  #arrived = false;

  constructor(tab: Tab, call: Call, reporting: Reporting) {
    this.tab = tab;
    this.call = call;
    this.documents = tab.documents;
    this.settler = new Settler(tab, call);
    this.#reporting = reporting;
    this.#start = { document: this.documents.main, url: tab.url };
  }

  /** Call this just before input goes to the page, with the element or the document that it is for. */
  async begin(element?: ElementHandle, receiver = element?.document): Promise<void> {
    const { main } = this.documents;
    this.#actedOn = element ?? this.#actedOn;
    const fresh = [...new Set([main, ...this.documents.opened()])].filter((document) => !this.#begun.has(document));
    const withBefore = this.#reporting.snapshot !== false && main === this.#start.document;
    for (const document of fresh) this.#begun.add(document);
    // First, so that the page's answer below shows that it is ready for a file chooser. Input could overtake that.
    this.settler.expect(receiver ?? main);
    await Promise.all(
      fresh.map((document) => tryInDocument(document, this.call, () => document.call('beginAction', withBefore))),
    );
    this.call.deadline.check();
  }

  /** Carries on the action that a dialog held up. The page can be asked nothing until that is answered. */
  resume(): void {
    for (const document of [this.#start.document, ...this.documents.opened()]) this.#begun.add(document);
    this.settler.expect(this.#start.document);
  }

  /** The action is to load a page, whose snapshot is wanted even if the document turns out to be the same one. */
  arrive(): void {
    this.#arrived = true;
    this.settler.expectLoad();
  }

  /** Waits for the page to settle, and gives the lines that say what came of the action. */
  async outcome(): Promise<string[]> {
    try {
      if (this.tab.dialog) return [];
      if (!(await this.settler.settle()) && this.documents.main === this.#start.document) return [];
      return await acrossNavigations(() =>
        this.#arrived || this.documents.main !== this.#start.document ? this.#newPage() : this.#changes(),
      );
    } catch (error) {
      return this.endedBy(error);
    }
  }

  /** A dialog, or the tab's closing, is an outcome like any other. Anything else is thrown on. */
  endedBy(error: unknown): string[] {
    if (codeOf(error) === 'dialog_open') return [];
    if (codeOf(error) === 'not_found' && this.tab.session.ended) return ['The tab has closed.'];
    throw error;
  }

  [Symbol.dispose](): void {
    this.settler.stop();
    // The call that answers the dialog carries the action on.
    if (!this.tab.dialog) for (const document of this.documents.opened()) document.post('endAction');
  }

  async #newPage(): Promise<string[]> {
    const { tab, call } = this;
    const { find, snapshot: wanted } = this.#reporting;
    const [{ title }, shown] = await Promise.all([
      this.documents.main.call('documentInfo'),
      wanted === false && !find
        ? undefined
        : snapshot(tab, { find, chars: LIMITS.answerChars - 500, brief: true }, call),
    ]);
    if (shown?.note) call.notices.push(shown.note);
    const status = tab.response?.loaderId === tab.frames.main.loaderId ? `, HTTP ${tab.response.status}` : '';
    return [`Page ${quoteUrl(tab.url)}, title ${quote(clip(title, 200))}${status}`, ...(shown ? [shown.text] : [])];
  }

  async #changes(): Promise<string[]> {
    const moved = this.tab.url === this.#start.url ? [] : [`URL: ${quoteUrl(this.tab.url)}`];
    if (this.#reporting.snapshot === false || this.#begun.size === 0) return moved;
    const parts = await Promise.all([...this.#begun].map((document) => this.#changesIn(document)));
    if (!parts[0]) return this.#newPage();
    const lines = parts.flatMap((part) => part?.lines ?? []);
    const backgroundChanges = parts.flatMap((part) => part?.backgroundChanges ?? []);
    if (lines.length > 0)
      return [
        ...moved,
        this.#render(
          lines,
          parts.reduce((sum, part) => sum + (part?.omitted ?? 0), 0),
        ),
      ];
    const transientText = parts.flatMap((part) => part?.transientText ?? []);
    if (transientText.length > 0)
      return [...moved, `No lasting change. Shown for a moment: ${transientText.map(quote).join(', ')}`];
    if (backgroundChanges.length > 0)
      return [...moved, 'No change, but for what was already changing:', this.documents.render(backgroundChanges)];
    const canvas = parts.some((part) => part && 'canvas' in part && part.canvas);
    const unseen = canvas ? ' What a canvas draws shows only in browser_screenshot.' : '';
    return moved.length > 0 ? moved : [`No change on the page.${unseen}`];
  }

  async #changesIn(document: PageDocument) {
    const { documents, call } = this;
    const actedOn = this.#actedOn?.document === document ? this.#actedOn.id : undefined;
    const changes = await tryInDocument(document, call, () => document.call('changesSinceBaseline', actedOn));
    const own = (lines: DocumentLine[]) => lines.map((line) => ({ ...line, document }));
    if (changes) {
      return {
        ...changes,
        lines: await withFrames(documents, own(changes.lines), call, CHANGE_CHARS),
        backgroundChanges: own(changes.backgroundChanges),
      };
    }
    const successor = document.gone && document.frame.parentId ? documents.of(document.frame.id) : undefined;
    const lines =
      successor &&
      (await tryInDocument(successor, call, () => snapshotDocument(documents, successor, call, CHANGE_CHARS)));
    return (
      lines && {
        lines: lines.map((line) => ({ ...line, mark: '+' as const })),
        backgroundChanges: [],
        transientText: [],
        omitted: 0,
      }
    );
  }

  #render(lines: DocumentLine[], omitted: number): string {
    const gone = lines.filter(({ mark }) => mark === '-');
    const present = selectLines(
      lines.filter(({ mark }) => mark !== '-'),
      CHANGE_CHARS,
      true,
    );
    if (omitted > 0 || present.firstMissing !== undefined)
      this.call.notices.push('More has changed: see browser_snapshot.');
    const brief = gone.slice(0, MOST_GONE).map((line) => ({ ...line, name: clip(line.name, 80) }));
    const more = gone.length > MOST_GONE ? `\n- … ${gone.length - MOST_GONE} more` : '';
    return this.documents.render([...present.lines, ...brief]) + more;
  }
}

/** Runs `work`, which says in a line what it did, and adds what came of it. */
export async function act(
  tab: Tab,
  call: Call,
  reporting: Reporting,
  work: (action: Action) => Promise<string | undefined>,
): Promise<string> {
  using action = new Action(tab, call, reporting);
  const done = await work(action);
  return [done, ...(await action.outcome())].filter(Boolean).join('\n') || 'Done.';
}
