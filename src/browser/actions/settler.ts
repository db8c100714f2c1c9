// Waits for the requests and the navigation that an action started. Between those, it has each document wait for the
// timers, animations and rendering that the action started there.
import type { Call } from '../../core/call.ts';
import { LIMITS } from '../../core/limits.ts';
import { quoteUrl } from '../../core/text.ts';
import type { CdpSession } from '../cdp/session.ts';
import type { PageDocument } from '../documents/document.ts';
import { tryInDocument } from '../documents/frames.ts';
import type { PendingRequest } from '../network/requests.ts';
import { isSameSite } from '../network/site.ts';
import type { Traffic } from '../network/traffic.ts';
import type { Tab } from '../tabs/tab.ts';

/** Once a page looks finished, a request of its load, or one to another site, is awaited only this long. */
const SIDE_REQUEST_MS = 1000;
/** How long a page may take to open a file chooser. */
const CHOOSER_MS = 1500;
/** How much longer than it was given a document may take to answer, before it counts as stuck. */
const GRACE_MS = 5000;
const WAKE_EVENTS = ['navigating', 'loaded', 'requestEnded'] as const;

export interface Chooser {
  session: CdpSession;
  backendNodeId: number | undefined;
  multiple: boolean;
}

export class Settler {
  /** The file chooser that the input opened. It is not shown, since only a person could answer it. */
  #chooser: Chooser | undefined;
  readonly #tab: Tab;
  readonly #call: Call;
  readonly #traffic: Traffic;
  readonly #stops: (() => void)[] = [];
  readonly #sessions = new Set<CdpSession>();
  /** The documents that were acted in. */
  readonly #acted = new Set<PageDocument>();
  #state: 'idle' | 'unsettled' | 'settled' = 'idle';
  #needsFrame = false;
  #wake = Promise.withResolvers<void>();

  constructor(tab: Tab, call: Call) {
    this.#tab = tab;
    this.#call = call;
    this.#traffic = tab.traffic;
  }

  /** Input is about to go to this document. */
  expect(document: PageDocument): void {
    this.expectLoad();
    this.#acted.add(document).add(this.#tab.documents.main);
    const { session } = document;
    if (this.#sessions.has(session)) return;
    this.#sessions.add(session);
    session.post('Page.setInterceptFileChooserDialog', { enabled: true });
    this.#stops.push(
      () => session.post('Page.setInterceptFileChooserDialog', { enabled: false }),
      session.on('Page.fileChooserOpened', ({ backendNodeId, mode }) => {
        this.#chooser = { session, backendNodeId, multiple: mode === 'selectMultiple' };
        this.#wakeUp();
      }),
    );
  }

  expectLoad(): void {
    if (this.#state === 'idle') this.#listen();
    this.#state = 'unsettled';
    this.#traffic.prompt = true;
  }

  /** The page learns of a scroll or a move of the pointer only as it draws. */
  expectFrame(): void {
    this.#needsFrame = true;
  }

  /** False if the time ran out with the page unable to answer. */
  async settle(): Promise<boolean> {
    if (this.#state !== 'unsettled') return true;
    this.#state = 'settled';
    const tab = this.#tab;
    const end = performance.now() + tab.app.settings.effectTimeoutMs;
    for (;;) {
      if (!(await this.#until(() => !tab.loading, end))) return this.#giveUp(`The page is still loading.`);
      const round = await this.#round(Math.max(0, end - performance.now()));
      if (round === 'stuck') return this.#giveUp('The page is busy and does not answer.');
      this.#traffic.prompt = false;
      if (performance.now() >= end && !tab.loading) break;
      if (round === 'left' || tab.loading) continue;
      const { pending } = this.#traffic;
      if (pending.length === 0) return true;
      const deadlineOf = (request: PendingRequest) =>
        !round.busy && (round.loaded || !isSameSite(request.url, tab.url)) ? request.startedAt + SIDE_REQUEST_MS : end;
      const limit = Math.min(end, Math.max(...pending.map(deadlineOf)));
      const answered = () => tab.loading || pending.every(({ id }) => !tab.requests.has(id));
      if (!(await this.#until(answered, limit)) && limit < end)
        for (const request of pending) this.#traffic.abandon(request);
      // The page reads and renders a response some tasks after the browser has received it.
      this.#needsFrame = true;
    }
    const [late] = this.#traffic.pending;
    if (late) {
      // Chrome sends no event when a script's request needs HTTP authentication.
      const mayAsk = late.type !== 'Document' && late.status === undefined && isSameSite(late.url, tab.url);
      const remedy = mayAsk ? ' If it needs HTTP authentication, navigate to it and sign in.' : '';
      this.#call.notices.push(
        `Still waiting for ${quoteUrl(late.url)}; browser_wait_for can await the result.${remedy}`,
      );
    }
    return true;
  }

  /** A document's reply, or undefined if the page starts to navigate first: it would then answer nothing. */
  async unlessNavigating<T>(asking: Promise<T>, ms: number = LIMITS.callMs): Promise<T | undefined> {
    let answer: { value: T } | undefined;
    const answering = asking.then((value) => {
      answer = { value };
    });
    await this.#until(() => answer !== undefined || this.#tab.loading, performance.now() + ms, answering);
    return answer?.value;
  }

  async takeChooser(): Promise<Chooser | undefined> {
    await this.#until(() => this.#chooser !== undefined, performance.now() + CHOOSER_MS);
    const chooser = this.#chooser;
    this.#chooser = undefined;
    return chooser;
  }

  stop(): void {
    for (const stop of this.#stops.splice(0)) stop();
    if (this.#chooser) this.#call.notices.push('That opens a file chooser: use browser_upload on the element.');
  }

  #listen(): void {
    const { events, id, requests } = this.#tab;
    const wake = () => this.#wakeUp();
    for (const name of WAKE_EVENTS) events.on(name, wake);
    const concerns = (frameId: string | undefined) =>
      frameId === id || [...this.#acted].some(({ frame }) => frame.id === frameId);
    this.#traffic.watch(concerns, this.#tab.loading ? requests.values() : []);
    this.#stops.push(() => {
      for (const name of WAKE_EVENTS) events.off(name, wake);
      this.#traffic.rest();
    });
  }

  /** Has each document that got input, or the one that replaced it, wait for its own work. */
  async #round(ms: number): Promise<{ busy: boolean; loaded: boolean } | 'left' | 'stuck'> {
    const documents = this.#tab.documents;
    const { main } = documents;
    const current = new Set([main, ...[...this.#acted].flatMap(({ frame }) => documents.of(frame.id) ?? [])]);
    const frame = this.#needsFrame;
    this.#needsFrame = false;
    const asking = Promise.all(
      [...current].map((document) =>
        tryInDocument(document, this.#call, () =>
          document.call('settle', { ms, frame, loaded: !this.#acted.has(document) }),
        ),
      ),
    );
    const states = await this.unlessNavigating(asking, ms + GRACE_MS);
    if (!states && !this.#tab.loading) return 'stuck';
    if (!states?.[0]) return 'left';
    return { busy: states.some((state) => state?.busy), loaded: !this.#acted.has(main) };
  }

  async #until(done: () => boolean, end: number, work?: Promise<void>): Promise<boolean> {
    // It may fail after the wait for it is over.
    work?.catch(() => {});
    while (!done()) {
      const left = end - performance.now();
      if (left <= 0) return false;
      await this.#call.deadline.atMost(left, work ? Promise.race([work, this.#wake.promise]) : this.#wake.promise);
    }
    return true;
  }

  #wakeUp(): void {
    this.#wake.resolve();
    this.#wake = Promise.withResolvers();
  }

  #giveUp(why: string): false {
    this.#call.notices.push(`${why} browser_wait_for can await the result.`);
    return false;
  }
}
