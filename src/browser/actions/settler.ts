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

/** Once a page looks finished, a request is awaited only this long. */
const SIDE_REQUEST_MS = 1000;
/** Chrome never ends a response whose body the page does not read. Once a result shows, this much silence is the end. */
const SILENT_BODY_MS = { unread: 100, streaming: 500 };
/** How long a write's result may take to come by another way, such as a server-sent event. */
const PUSHED_RESULT_MS = 600;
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

/** `shown`: text has appeared or changed since the last input. `loaded`: the document is a new one. */
interface Round {
  busy: boolean;
  loaded: boolean;
  shown: boolean;
}

export class Settler {
  /** The file chooser that the input opened. It is not shown, since only a person could answer it. */
  #chooser: Chooser | undefined;
  readonly #tab: Tab;
  readonly #currentCall: () => Call;
  readonly #traffic: Traffic;
  readonly #stops: (() => void)[] = [];
  readonly #sessions = new Set<CdpSession>();
  /** The documents that were acted in. */
  readonly #acted = new Set<PageDocument>();
  #state: 'idle' | 'unsettled' | 'settled' = 'idle';
  #needsFrame = false;
  /** When the last wait had to end, and what the page then looked like. */
  #end = 0;
  #last: Round = { busy: false, loaded: false, shown: true };
  /** The requests that were not waited out. */
  readonly #abandoned = new Set<PendingRequest>();
  /** How many WebSocket messages have gone out since the last input. */
  #socketMessages = 0;
  /** A download has begun since the last input, so no other result is to be expected. */
  #downloaded = false;
  /** The writes that came before the last input. */
  #earlierWrites = new Set<PendingRequest>();
  #wake = Promise.withResolvers<void>();

  constructor(tab: Tab, currentCall: () => Call) {
    this.#tab = tab;
    this.#currentCall = currentCall;
    this.#traffic = tab.traffic;
  }

  get #call(): Call {
    return this.#currentCall();
  }

  /** The action's requests that are still in flight, and may yet bring something. */
  get underWay(): PendingRequest[] {
    const { requests, url } = this.#tab;
    const matters = (request: PendingRequest) =>
      (request.status === undefined || request.streams) &&
      !this.#traffic.isTelemetry(request) &&
      (isSameSite(request.url, url) || !this.#last.shown);
    const all = new Set([...this.#abandoned, ...this.#traffic.pending, ...this.#traffic.writes]);
    return [...all].filter((request) => requests.has(request.id) && matters(request));
  }

  /** Whether the page may still be working on the action. */
  get mayContinue(): boolean {
    const wrote = this.#traffic.writes.length + this.#socketMessages > 0;
    return this.#last.busy || this.underWay.length > 0 || (wrote && !this.#last.loaded);
  }

  /** The WebSocket messages of the last input, unless a result has shown. */
  socketMessagesToReport(noResult: boolean): number {
    return noResult || !this.#last.shown || this.#last.busy ? this.#socketMessages : 0;
  }

  /** What is under way, the writes that failed and, if they have shown nothing, the other writes too. */
  requestsToReport(noResult: boolean): PendingRequest[] {
    const hasFailed = ({ failed, status = 0, url }: PendingRequest) =>
      (failed || status >= 400) && isSameSite(url, this.#tab.url);
    const hasShownNothing = (request: PendingRequest) =>
      noResult || ((!this.#last.shown || this.#last.busy) && !this.#earlierWrites.has(request));
    const writes = this.#traffic.writes.filter((request) => hasShownNothing(request) || hasFailed(request));
    return [...new Set([...writes, ...this.underWay])];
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
      session.on('Network.responseReceived', () => this.#wakeUp()),
      session.on('Network.webSocketFrameSent', () => this.#socketMessages++),
      session.on('Page.downloadWillBegin', () => {
        this.#downloaded = true;
      }),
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
    this.#earlierWrites = new Set(this.#traffic.writes);
    this.#socketMessages = 0;
    this.#downloaded = false;
  }

  /** The page learns of a scroll or a move of the pointer only as it draws. */
  expectFrame(): void {
    this.#needsFrame = true;
  }

  /**
   * False if the time ran out with the page unable to answer. A step that follows gets a page that is finished. An answer,
   * with `forAnswer`, goes out once a result has shown, and says what is still under way.
   */
  async settle(forAnswer = false): Promise<boolean> {
    if (this.#state !== 'unsettled') return true;
    this.#state = 'settled';
    this.#end = performance.now() + this.#tab.app.settings.effectTimeoutMs;
    if (!(await this.#waitForWork(forAnswer))) return false;
    const { loaded, shown, busy } = this.#last;
    const wrote = this.#traffic.writes.some((request) => !this.#earlierWrites.has(request) && request.status);
    const lacksResult = wrote && !loaded && !this.#downloaded && (!shown || busy);
    if (lacksResult && !(await this.#waitForWork(forAnswer, PUSHED_RESULT_MS))) return false;
    this.#reportOverdue();
    return true;
  }

  /** For an action that has shown nothing: waits for the other frames and requests too. False if there are none. */
  async lookFurther(): Promise<boolean> {
    const others = this.#tab.documents.opened().filter((document) => !this.#acted.has(document));
    const unanswered = this.underWay.filter((request) => this.#abandoned.has(request) && !request.status);
    if (this.#call.sent === 'no' || (others.length === 0 && unanswered.length === 0)) return false;
    for (const document of others) this.#acted.add(document);
    this.#traffic.widen();
    await this.#until(() => this.#tab.loading || unanswered.every(({ id }) => !this.#tab.requests.has(id)), this.#end);
    this.#needsFrame = true;
    return this.#waitForWork(true);
  }

  async #waitForWork(forAnswer: boolean, resultMs = 0): Promise<boolean> {
    const [tab, traffic, end] = [this.#tab, this.#traffic, this.#end];
    for (let first = true; ; first = false) {
      if (!(await this.#until(() => !tab.loading, end))) return this.#giveUp(`The page is still loading.`);
      const [{ endings }, startedAt] = [traffic, performance.now()];
      const round = await this.#round(Math.max(0, end - startedAt), first ? resultMs : 0);
      if (round === 'stuck') return this.#giveUp('The page is busy and does not answer.');
      if (round !== 'left') this.#last = round;
      if (performance.now() >= end && !tab.loading) return true;
      if (round === 'left' || tab.loading) continue;
      // The page reads and renders a response some tasks after the browser has received it.
      this.#needsFrame = true;
      if (traffic.endings !== endings) continue;
      traffic.prompt = false;
      const patience = (request: PendingRequest, shown = round.shown) =>
        Math.min(end, this.#patienceWith(request, { ...round, shown }, forAnswer));
      for (const request of traffic.pending.filter((each) => patience(each) <= startedAt)) {
        traffic.abandon(request);
        if (!round.loaded) this.#abandoned.add(request);
      }
      const { pending } = traffic;
      this.#needsFrame = pending.length > 0;
      if (pending.length === 0) return true;
      // The page is looked at again as soon as a result, if it had shown one meanwhile, would end the wait.
      const nextLook = (request: PendingRequest) =>
        patience(request, true) > startedAt ? patience(request, true) : patience(request);
      for (let left = 1; left > 0 && !tab.loading; ) {
        left = Math.max(...pending.filter(({ id }) => tab.requests.has(id)).map(nextLook)) - performance.now();
        if (left > 0) await this.#call.deadline.atMost(left, this.#wake.promise);
      }
    }
  }

  /** Until when a request is waited for. */
  #patienceWith(request: PendingRequest, { busy, loaded, shown }: Round, forAnswer: boolean): number {
    const { startedAt, heardAt, streams, type, url } = request;
    if (busy && !this.#traffic.isTelemetry(request)) return Infinity;
    if (this.#traffic.isSilent(request) && shown) return 0;
    if (heardAt !== undefined && type === 'Fetch')
      return heardAt + (shown ? SILENT_BODY_MS[streams ? 'streaming' : 'unread'] : SIDE_REQUEST_MS);
    const isAside =
      loaded || (shown && forAnswer) || !isSameSite(url, this.#tab.url) || this.#traffic.isTelemetry(request);
    return isAside ? startedAt + SIDE_REQUEST_MS : Infinity;
  }

  #reportOverdue(): void {
    const [late] = this.#traffic.pending;
    if (!late) return;
    // Chrome sends no event when a script's request needs HTTP authentication.
    const mayAsk = late.type !== 'Document' && late.status === undefined && isSameSite(late.url, this.#tab.url);
    const remedy = mayAsk ? ' If it needs HTTP authentication, navigate to it and sign in.' : '';
    this.#call.notices.push(`Still waiting for ${quoteUrl(late.url)}; browser_wait_for can await the result.${remedy}`);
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
  async #round(ms: number, resultMs: number): Promise<Round | 'left' | 'stuck'> {
    const documents = this.#tab.documents;
    const { main } = documents;
    const current = new Set([main, ...[...this.#acted].flatMap(({ frame }) => documents.of(frame.id) ?? [])]);
    const frame = this.#needsFrame;
    this.#needsFrame = false;
    const asking = Promise.all(
      [...current].map((document) =>
        tryInDocument(document, this.#call, () =>
          document.call('settle', { ms, frame, resultMs, loaded: !this.#acted.has(document) }),
        ),
      ),
    );
    const states = await this.unlessNavigating(asking, ms + GRACE_MS);
    if (!states && !this.#tab.loading) return 'stuck';
    if (!states?.[0]) return 'left';
    const [busy = false, shown = false] = (['busy', 'shown'] as const).map((key) =>
      states.some((state) => state?.[key]),
    );
    return { busy, shown, loaded: !this.#acted.has(main) };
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
