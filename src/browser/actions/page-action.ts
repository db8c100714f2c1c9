// What all the steps of one call share: the page as it was before them, and the wait for what they start.
import type { Call } from '../../core/call.ts';
import { Deadline } from '../../core/deadline.ts';
import { codeOf } from '../../core/error.ts';
import type { Change } from '../../steps/result.ts';
import type { PageDocument } from '../documents/document.ts';
import type { ElementHandle } from '../documents/documents.ts';
import { acrossNavigations, tryInDocument } from '../documents/frames.ts';
import type { Tab } from '../tabs/tab.ts';
import { changesIn, newPage, type Reporting, requestChange } from './changes.ts';
import { watchForLateResults } from './late-results.ts';
import { Settler } from './settler.ts';

const isNoResult = ({ kind }: Change) => kind === 'nothing' || kind === 'background' || kind === 'transient';
/** A dialog that closes says nothing of what became of its form. */
const onlyRemoves = (change: Change) => change.kind === 'elements' && change.all.every(({ mark }) => mark === '-');

function interruptible(call: Call) {
  const interruption = new AbortController();
  const signal = AbortSignal.any([call.deadline.signal, interruption.signal]);
  // The call's own deadline ends this one, with its reason.
  return { call: call.withDeadline(new Deadline(call.deadline.remaining + 50, signal)), interruption };
}

export class PageAction implements Disposable {
  readonly tab: Tab;
  readonly settler: Settler;
  readonly #outerCall: Call;
  /** The call until the next dialog. That ends the waits of one step, and a later step may answer it. */
  #untilDialog: { call: Call; interruption: AbortController };
  readonly #reporting: Reporting;
  readonly #start: { document: PageDocument; url: string };
  /** The documents that have a baseline to compare with. */
  readonly #watched = new Set<PageDocument>();
  #lastTarget: ElementHandle | undefined;
  #navigated = false;
  /** The last answer may not have had the whole result. */
  #mayBeLate = false;

  constructor(tab: Tab, call: Call, reporting: Reporting) {
    this.tab = tab;
    this.#outerCall = call;
    this.#untilDialog = interruptible(call);
    this.settler = new Settler(tab, () => this.call);
    tab.events.on('interrupted', this.#interrupt);
    this.#reporting = reporting;
    this.#start = { document: tab.documents.main, url: tab.url };
  }

  get call(): Call {
    return this.#untilDialog.call;
  }

  /** Call this once the dialog that interrupted an earlier step has closed, or is about to. */
  listenForDialog(): void {
    if (!this.#untilDialog.interruption.signal.aborted) return;
    this.call.deadline[Symbol.dispose]();
    this.#untilDialog = interruptible(this.#outerCall);
  }

  /** Call this just before input goes to the page, with the element or the document that it is for. */
  async beforeInput(element?: ElementHandle, receiver = element?.document): Promise<void> {
    const { documents } = this.tab;
    const { main } = documents;
    this.#lastTarget = element ?? this.#lastTarget;
    const fresh = [...new Set([main, ...documents.opened()])].filter((document) => !this.#watched.has(document));
    const withBaseline = this.#reporting.snapshot !== false && main === this.#start.document;
    for (const document of fresh) this.#watched.add(document);
    // This comes first: the page's reply below then shows that file choosers are intercepted before any input arrives.
    this.settler.expect(receiver ?? main);
    await Promise.all(
      fresh.map((document) => tryInDocument(document, this.call, () => document.call('beginAction', withBaseline))),
    );
    this.call.deadline.check();
  }

  /** Takes over the baselines of the action that a dialog held up. The page answers nothing until that is closed. */
  resume(): void {
    this.listenForDialog();
    for (const document of [this.#start.document, ...this.tab.documents.opened()]) this.#watched.add(document);
    this.settler.expect(this.#start.document);
  }

  /** A step has loaded a page, so the answer gives its snapshot, even if the document is the same one. */
  navigated(): void {
    this.#navigated = true;
    this.settler.expectLoad();
  }

  /** Waits for the page to settle, and says what has changed. */
  async observe(): Promise<Change[]> {
    const { tab } = this;
    try {
      if (tab.dialog) return [];
      const { settler } = this;
      if (!(await settler.settle(true)) && tab.documents.main === this.#start.document) return [];
      let changes = await acrossNavigations(() => this.#changes());
      if (changes.every(isNoResult) && changes.length > 0 && (await settler.lookFurther()))
        changes = await acrossNavigations(() => this.#changes());
      const noResult = changes.length > 0 && changes.every(isNoResult);
      const requests =
        changes[0]?.kind === 'new-page' ? [] : settler.requestsToReport(noResult || changes.some(onlyRemoves));
      this.#mayBeLate = noResult || settler.mayContinue;
      const messages = settler.socketMessagesToReport(noResult);
      return requests.length + messages > 0 ? [...changes, requestChange(tab, requests, messages)] : changes;
    } catch (error) {
      this.rethrowUnlessInterrupted(error);
      return tab.session.ended ? [{ kind: 'closed' }] : [];
    }
  }

  /** Input may open a dialog or close the tab. That interrupts the wait for the page's reply, but is no failure. */
  rethrowUnlessInterrupted(error: unknown): void {
    const code = codeOf(error);
    if (code !== 'dialog_open' && !(code === 'not_found' && this.tab.session.ended)) throw error;
  }

  [Symbol.dispose](): void {
    const { tab, settler } = this;
    const { underWay } = settler;
    settler.stop();
    tab.events.off('interrupted', this.#interrupt);
    this.call.deadline[Symbol.dispose]();
    // While a dialog is open the action goes on, in the call that answers it.
    if (tab.dialog || (this.#watched.size === 0 && !this.#navigated)) return;
    const documents = [...new Set([tab.documents.main, ...tab.documents.opened()])];
    if (this.#mayBeLate && this.#reporting.snapshot !== false) watchForLateResults(tab, documents, underWay);
    else for (const document of documents) document.post('endAction');
  }

  readonly #interrupt = (error: unknown): void => this.#untilDialog.interruption.abort(error);

  async #changes(): Promise<Change[]> {
    const { tab, call } = this;
    if (this.#navigated || tab.documents.main !== this.#start.document)
      return [await newPage(tab, call, this.#reporting)];
    const address: Change[] = tab.url === this.#start.url ? [] : [{ kind: 'address', url: tab.url }];
    if (this.#reporting.snapshot === false || this.#watched.size === 0) return address;
    const change = await changesIn(tab, call, [...this.#watched], this.#lastTarget);
    if (!change) return [await newPage(tab, call, this.#reporting)];
    return change.kind === 'nothing' && address.length > 0 ? address : [...address, change];
  }
}
