import { EventEmitter, once } from 'node:events';
import type { Protocol } from 'devtools-protocol';
import type { App } from '../../app/app.ts';
import type { Deadline } from '../../core/deadline.ts';
import { DeskhandError } from '../../core/error.ts';
import { Queue } from '../../core/queue.ts';
import { quote, quoteUrl } from '../../core/text.ts';
import { LastPicture } from '../../elements/picture.ts';
import type { CdpSession } from '../cdp/session.ts';
import { CdpError } from '../cdp/transport.ts';
import { ConsoleLog } from '../devtools/console.ts';
import { Emulation } from '../devtools/emulation.ts';
import { NetworkLog } from '../devtools/network.ts';
import { RequestOverrides } from '../devtools/request-overrides.ts';
import { Documents } from '../documents/documents.ts';
import { RefRanges } from '../documents/ref-ranges.ts';
import type { AddressGuard } from '../network/address-guard.ts';
import { loadFailure } from '../network/load-errors.ts';
import { enableNetworkEvents } from '../network/network-events.ts';
import { type DocumentResponse, type PendingRequest, RequestTracker } from '../network/requests.ts';
import { isSameSite } from '../network/site.ts';
import { Traffic } from '../network/traffic.ts';
import { type Dialog, Dialogs, dialogError } from '../prompts/dialogs.ts';
import { SentPasswords } from '../signals/passwords.ts';
import type { TabEventMap } from './events.ts';
import { Frames } from './frames.ts';
import { LoadState } from './load-state.ts';
import { Notices } from './notices.ts';
import { Painting } from './painting.ts';
import { PendingPopups } from './pending-popups.ts';
import { Pointer } from './pointer.ts';

/** What a tab needs from its browser. */
export interface TabHost {
  readonly app: App;
  readonly profile: { name: string; frozen?: boolean; explainFailure?(): string | undefined };
  readonly browserSession: CdpSession;
  readonly guard: AddressGuard;
  readonly tabs: readonly Tab[];
  /** Whether the browser has no window and one tab, which is then always in front. */
  isOnlyTabVisible(): boolean;
  uploadPath(localPath: string): Promise<string>;
}

/** The frame that opened a tab. */
export interface Opener {
  tab: Tab;
  frameId: string;
}

/** One tab, made of parts that each own their state. Until it is adopted it is the user's, and is sent no commands. */
export class Tab {
  readonly id: string;
  readonly app: App;
  readonly session: CdpSession;
  readonly events = new EventEmitter<TabEventMap>().setMaxListeners(0);
  readonly notices = new Notices();
  readonly pointer = new Pointer();
  /** Its source is the loader id of the document that it shows. */
  readonly lastPicture = new LastPicture<string>('page');
  readonly pendingPopups = new PendingPopups(this.events);
  readonly frames: Frames;
  readonly loadState: LoadState;
  readonly dialogs: Dialogs;
  readonly documents: Documents;
  readonly traffic: Traffic;
  readonly painting: Painting;
  readonly sentPasswords: SentPasswords;
  readonly emulation: Emulation;
  readonly overrides: RequestOverrides;
  readonly consoleLog: ConsoleLog;
  readonly networkLog: NetworkLog;
  readonly #host: TabHost;
  readonly #queue = new Queue();
  readonly #refs: RefRanges;
  readonly #requests: RequestTracker;
  readonly #openerId: string | undefined;
  /** For a pop-up, the URLs of the frame that opened it and of that frame's ancestors. */
  readonly #openerUrls: string[];
  #ready: Promise<unknown> | undefined;
  #calls = 0;
  #pinging: Promise<void> | undefined;

  constructor(host: TabHost, session: CdpSession, info: Protocol.Target.TargetInfo, opener: Opener | undefined) {
    const { events } = this;
    const { app } = host;
    const frames = new Frames(info.targetId, info.url || 'about:blank', session);
    this.id = info.targetId;
    this.app = app;
    this.session = session;
    this.frames = frames;
    this.#host = host;
    this.#openerUrls = opener?.tab.ancestorUrls(opener.frameId) ?? [];
    this.#openerId = info.canAccessOpener ? opener?.tab.id : undefined;
    this.#refs = new RefRanges(app.refs);
    this.#requests = new RequestTracker(frames, {
      started: (request) => events.emit('request', request),
      ended: (request) => events.emit('requestEnded', request),
      documentFailed: (url, errorText) => this.reportFailure(this.loadError(url, errorText), this.id),
    });
    this.loadState = new LoadState(this.id, {
      loadingChanged: (loading) => events.emit(loading ? 'navigating' : 'loaded'),
      crashed: () => this.#crashed(),
    });
    this.dialogs = new Dialogs({
      opened: (dialog) => this.#dialogOpened(dialog),
      isLeaving: () => this.loadState.leaving,
      sameProcess: () => this.#sameProcessTabs().map(({ dialogs }) => dialogs),
    });
    this.documents = new Documents({ frames, events, refs: this.#refs, isBusy: () => this.busy });
    this.traffic = new Traffic(this.id, events);
    this.painting = new Painting(session, events, host.isOnlyTabVisible);
    this.sentPasswords = new SentPasswords(app.secrets);
    this.emulation = new Emulation(frames, events, host.profile);
    this.overrides = new RequestOverrides(this.id);
    this.networkLog = new NetworkLog(app.secrets);
    this.consoleLog = new ConsoleLog(app, (summary) => {
      this.notice(`Uncaught error: ${quote(summary)}`);
      events.emit('pageError', summary);
    });
  }

  get profile(): string {
    return this.#host.profile.name;
  }

  get url(): string {
    return this.frames.main.url;
  }

  /** The requests in flight, by id. */
  get requests(): ReadonlyMap<string, PendingRequest> {
    return this.#requests.inFlight;
  }

  get response(): DocumentResponse | undefined {
    return this.#requests.response;
  }

  /** The URL that the main frame has requested and has had no response from yet. */
  get pendingUrl(): string | undefined {
    return this.#requests.pendingUrl;
  }

  get loading(): boolean {
    return this.loadState.loading;
  }

  /** The open dialog that blocks the page, if there is one. */
  get dialog(): Dialog | undefined {
    return this.dialogs.modal;
  }

  /** Settles once the tab is set up. Undefined until it is adopted. */
  get ready(): Promise<unknown> | undefined {
    return this.#ready;
  }

  /** Whether a call is running on the tab, or queued for it. */
  get busy(): boolean {
    return this.#calls > 0;
  }

  /** Runs `setUp`, unless the tab is adopted already. */
  adopt(setUp: () => Promise<unknown>): void {
    this.#ready ??= setUp();
  }

  /** Runs a call's work after the earlier calls on this tab. */
  async enqueue<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    this.#calls++;
    try {
      return await this.#queue.run(deadline, work);
    } finally {
      this.#calls--;
    }
  }

  /** Resolves once the calls that are queued now have finished. */
  drained(deadline: Deadline): Promise<void> {
    return this.#queue.run(deadline, async () => {});
  }

  /** The first of `count` new ref numbers, which from now on imply this tab. */
  takeRefs(count = 1): number {
    return this.#refs.take(count);
  }

  hasRef(ref: number): boolean {
    return this.#refs.has(ref);
  }

  /** The paths at which the browser can open these local files. A remote browser is sent copies. */
  uploadPaths(paths: string[]): Promise<string[]> {
    return Promise.all(paths.map((path) => this.#host.uploadPath(path)));
  }

  /** Throws unless the address rules let the agent open `url`. */
  admit(url: URL): Promise<void> {
    return this.#host.guard.admit(url);
  }

  /** The URLs of a frame and its ancestors. A blank pop-up is scripted by its opener, so the opener's count too. */
  ancestorUrls(frameId: string | undefined): string[] {
    const urls = this.frames.withAncestors(frameId).map(({ url }) => url);
    return this.url.startsWith('http') ? urls : [...urls, ...this.#openerUrls];
  }

  /** Adds a line to the next answer. */
  notice(line: string): void {
    this.notices.add(line);
  }

  /** The error for one of Chrome's `net::ERR_…` codes. */
  loadError(url: URL, errorText: string): DeskhandError {
    return loadFailure(url, errorText, this.#host.profile.explainFailure?.());
  }

  /** Reports that a frame's document did not load or, with no `frameId`, that a subresource did not. */
  reportFailure(error: DeskhandError, frameId?: string): void {
    // A navigation that the agent asked for throws its own error, and needs no notice.
    if (frameId !== this.id || !this.loadState.leaving)
      this.notice([error.message, error.remedy].filter(Boolean).join(' '));
    if (frameId !== undefined) this.events.emit('loadFailed', error, frameId);
  }

  /** Starts tracking the tab's own session, or that of an out-of-process frame. */
  follow(session: CdpSession, frameId: string, parentId?: string): Promise<unknown> {
    this.#requests.follow(session);
    this.documents.follow(session);
    const commands = [
      session.send('Page.enable'),
      this.frames.follow(session, frameId, parentId, (frame) => {
        this.#requests.dropOrphans();
        if (frame.id === this.id) this.dialogs.pageLeft();
        this.events.emit('navigated', frame);
      }),
      this.enableNetworkEvents(session),
      // Without this a background tab counts as hidden, and fires no focus events.
      session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
    ];
    if (session === this.session) {
      this.loadState.follow(session);
      this.dialogs.follow(session);
      // A prerendered page would replace the tab's page without passing the address guard.
      session.post('Page.setPrerenderingAllowed', { isAllowed: false });
    } else {
      session.on('Inspector.targetCrashed', () => session.interrupt(new CdpError('a command', 'the frame crashed')));
      this.events.emit('session', session);
    }
    return Promise.all(commands);
  }

  /** Stops tracking the session of an out-of-process frame. */
  unfollow(session: CdpSession): void {
    if (this.frames.release(session)) this.events.emit('sessionEnded', session);
  }

  /** For the session of one of the tab's frames or workers. */
  enableNetworkEvents(session: CdpSession): Promise<unknown> {
    return enableNetworkEvents(session, {
      mainFrameId: this.id,
      keepBodies: this.app.settings.tools.has('devtools'),
      // While the events are off a call could miss a request, and the tab would lose its emulated network.
      canRestart: () => !this.busy && !this.loading && !this.emulation.changesNetwork && !this.overrides.active,
    });
  }

  /** Calls `stuck` if the page's main thread stays busy for `ms`, unless the result is disposed of first. */
  whenStuck(ms: number, stuck: () => void): Disposable {
    const timer = setTimeout(stuck, ms);
    const clear = () => clearTimeout(timer);
    void this.ping().then(clear);
    return { [Symbol.dispose]: clear };
  }

  /** Resolves once the page has answered a command, or is known to be unable to. */
  async ping(): Promise<void> {
    // A page answers no commands while a navigation is pending or a dialog is open.
    if (this.pendingUrl || this.dialog || this.loadState.crashed) return;
    const answered = () => {
      this.#pinging = undefined;
    };
    this.#pinging ??= this.session.send('Runtime.getIsolateId').then(answered, answered);
    await this.#pinging;
  }

  async bringToFront(): Promise<void> {
    await this.#host.browserSession.send('Target.activateTarget', { targetId: this.id });
  }

  /** Closes the tab whatever its page is doing, with no `beforeunload` dialog. */
  async close(): Promise<void> {
    if (this.session.ended) return;
    const closed = once(this.events, 'closed');
    using _leaving = this.loadState.leave();
    this.#host.browserSession.post('Target.closeTarget', { targetId: this.id });
    await closed;
  }

  /** The tab has closed or its browser has disconnected: fails all present and future commands with `error`. */
  end(error: DeskhandError): void {
    for (const session of this.frames.sessions()) session.end(error);
    this.dialogs.tabClosed();
    this.events.emit('interrupted', error);
    this.events.emit('closed');
  }

  /** Fails the commands and the call that are waiting on the page. */
  #interrupt(error: DeskhandError): void {
    for (const session of this.frames.sessions()) session.interrupt(error);
    this.events.emit('interrupted', error);
  }

  #crashed(): void {
    this.#requests.clear();
    this.#interrupt(new DeskhandError('unavailable', `The tab crashed at ${quoteUrl(this.url)}.`, 'Navigate again.'));
  }

  #dialogOpened(dialog: Dialog): void {
    this.events.emit('dialog', dialog);
    if (dialog.type !== 'permission') this.#interrupt(dialogError(dialog));
  }

  /** A pop-up shares its opener's renderer process if both show one site, or if either is blank. */
  #sameProcessTabs(): Tab[] {
    const isBlank = ({ url }: Tab) => !URL.parse(url)?.hostname;
    return this.#host.tabs
      .filter((tab) => tab.#openerId === this.id || tab.id === this.#openerId)
      .filter((tab) => isBlank(tab) || isBlank(this) || isSameSite(tab.url, this.url));
  }
}
