import { EventEmitter, once } from 'node:events';
import type { Protocol } from 'devtools-protocol';
import type { App } from '../../app/app.ts';
import { DeskhandError } from '../../core/error.ts';
import { Queue } from '../../core/queue.ts';
import type { Browser } from '../browser.ts';
import type { CdpSession } from '../cdp/session.ts';
import { CdpError } from '../cdp/transport.ts';
import { Documents } from '../documents/documents.ts';
import { BROWSER_LIMITS } from '../limits.ts';
import type { Download } from '../network/downloads.ts';
import { dropOrphanedRequests, followRequests, type PendingRequest } from '../network/requests.ts';
import { Traffic } from '../network/traffic.ts';
import { type Dialog, Dialogs } from '../prompts/dialogs.ts';
import { LastPicture } from '../reading/screenshot.ts';
import { type Frame, Frames } from './frames.ts';
import { Notices, quoteUrl } from './notices.ts';
import { Pointer } from './pointer.ts';

export interface TabEvents {
  /** An out-of-process frame came or went. */
  session: [CdpSession];
  sessionEnded: [CdpSession];
  request: [PendingRequest];
  requestEnded: [PendingRequest];
  /** The main frame is about to load, or has begun to. */
  navigating: [];
  /** A frame has a new document. */
  navigated: [Frame];
  /** The main frame's document is parsed, or its navigation came to nothing. */
  loaded: [];
  dialog: [Dialog];
  popup: [Tab];
  /** One began or ended. */
  download: [Download];
  pageError: [string];
  loadFailed: [DeskhandError, frameId: string];
  /** The page can answer no more for now: a dialog holds it, or it crashed or closed. */
  interrupted: [DeskhandError];
  closed: [];
}

/** The frame that opened a tab. */
export interface Opener {
  tab: Tab;
  frameId: string;
}

/** One tab. Until it is `adopt`ed it is the person's, and is sent nothing. */
export class Tab {
  readonly id: string;
  readonly app: App;
  readonly browser: Browser;
  readonly session: CdpSession;
  readonly frames: Frames;
  readonly events = new EventEmitter<TabEvents>().setMaxListeners(0);
  readonly queue = new Queue();
  readonly notices = new Notices();
  readonly dialogs = new Dialogs(this);
  readonly documents = new Documents(this);
  readonly traffic = new Traffic(this);
  readonly pointer = new Pointer();
  readonly lastPicture = new LastPicture(this);
  readonly requests = new Map<string, PendingRequest>();
  /** The status of the main frame's last document. */
  response: { loaderId: string; status: number } | undefined;
  /** From the start of a navigation of the main frame until its document is parsed. */
  loading = false;
  crashed = false;
  /** Settles once the tab is set up. Unset while the tab is the person's. */
  ready: Promise<unknown> | undefined;
  /** How many calls are running on it or waiting to. */
  calls = 0;
  #pinging: Promise<void> | undefined;
  readonly #openerId: string | undefined;
  /** For a pop-up, the addresses of the frame that opened it and of those around that. */
  readonly #openedFrom: string[];
  readonly #parts = new Map<unknown, unknown>();
  readonly #refRanges: { first: number; end: number }[] = [];

  constructor(browser: Browser, session: CdpSession, info: Protocol.Target.TargetInfo, opener: Opener | undefined) {
    this.id = info.targetId;
    this.app = browser.app;
    this.browser = browser;
    this.session = session;
    this.#openedFrom = opener?.tab.pagesAround(opener.frameId) ?? [];
    this.#openerId = info.canAccessOpener ? opener?.tab.id : undefined;
    this.frames = new Frames(this.id, info.url || 'about:blank', session);
  }

  get url(): string {
    return this.frames.main.url;
  }

  get profile(): string {
    return this.browser.name;
  }

  uploadPaths(paths: string[]): Promise<string[]> {
    return this.browser.reach(paths);
  }

  /** The address that the main frame has asked for and not yet had an answer from. */
  get destination(): string | undefined {
    const awaited = ({ type, frameId, status }: PendingRequest) =>
      type === 'Document' && frameId === this.id && !status;
    return this.requests.values().find(awaited)?.url;
  }

  /** The open dialog that holds the page, if there is one. */
  get dialog(): Dialog | undefined {
    return this.dialogs.modal;
  }

  /** The tabs that run in this one's process, as a pop-up of the same site does. A dialog in one holds them all. */
  get kin(): Tab[] {
    const siteOf = ({ url }: Tab) => URL.parse(url)?.hostname.split('.').slice(-2).join('.');
    const related = this.browser.tabs.filter((tab) => tab.#openerId === this.id || tab.id === this.#openerId);
    return related.filter((tab) => !siteOf(tab) || !siteOf(this) || siteOf(tab) === siteOf(this));
  }

  /** The addresses of a frame and of the frames around it. A blank pop-up does its opener's bidding. */
  pagesAround(frameId: string | undefined): string[] {
    const pages = this.frames.lineage(frameId).map(({ url }) => url);
    return this.url.startsWith('http') ? pages : [...pages, ...this.#openedFrom];
  }

  /** Adds a line to the next answer. */
  notice(line: string): void {
    this.notices.add(line);
  }

  /** Tells of something that was not loaded: a frame's document, or with no `frameId` a part of a page. */
  reportFailure(error: DeskhandError, frameId?: string): void {
    // The navigation that the agent asked for reports its own failure, as an error.
    if (frameId !== this.id || !this.dialogs.leaving)
      this.notice([error.message, error.remedy].filter(Boolean).join(' '));
    if (frameId !== undefined) this.events.emit('loadFailed', error, frameId);
  }

  /** This tab's one instance of a part that keeps state for it. */
  use<T>(kind: new (tab: Tab) => T): T {
    if (!this.#parts.has(kind)) this.#parts.set(kind, new kind(this));
    return this.#parts.get(kind) as T;
  }

  /** The first of `count` new ref numbers, which from now on imply this tab. */
  takeRefs(count = 1): number {
    const first = this.app.refs.take(count);
    const last = this.#refRanges.at(-1);
    if (last?.end === first) last.end += count;
    else if (this.#refRanges.push({ first, end: first + count }) > BROWSER_LIMITS.refRanges) this.#refRanges.shift();
    return first;
  }

  hasRef(ref: number): boolean {
    return this.#refRanges.some(({ first, end }) => ref >= first && ref < end);
  }

  /** Follows the tab's own session, or that of an out-of-process frame. */
  follow(session: CdpSession, frameId: string, parentId?: string): Promise<unknown> {
    session.on('Page.frameDetached', () => dropOrphanedRequests(this));
    const commands = [
      session.send('Page.enable'),
      this.frames.follow(session, frameId, parentId, (frame) => {
        dropOrphanedRequests(this);
        this.events.emit('navigated', frame);
      }),
      followRequests(this, session),
      // Without this a background tab counts as hidden, and fires no focus events.
      session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
    ];
    if (session === this.session) this.#followMainFrame();
    else {
      session.on('Inspector.targetCrashed', () => session.interrupt(new CdpError('a command', 'the frame crashed')));
      this.events.emit('session', session);
    }
    return Promise.all(commands);
  }

  /** Calls `stuck` if the page's script has not given way within `ms`, unless disposed of first. */
  whenStuck(ms: number, stuck: () => void): Disposable {
    const timer = setTimeout(stuck, ms);
    const clear = () => clearTimeout(timer);
    void this.ping().then(clear);
    return { [Symbol.dispose]: clear };
  }

  /** Resolves once the page has answered, or is known to be unable to. */
  async ping(): Promise<void> {
    // A page answers nothing while the next one is awaited, or a dialog is open.
    if (this.destination || this.dialog || this.crashed) return;
    const answered = () => {
      this.#pinging = undefined;
    };
    this.#pinging ??= this.session.send('Runtime.getIsolateId').then(answered, answered);
    await this.#pinging;
  }

  /** Closes it whatever its page is doing, and without asking the page. */
  async close(): Promise<void> {
    if (this.session.ended) return;
    const closed = once(this.events, 'closed');
    this.dialogs.leaving = true;
    this.browser.session.post('Target.closeTarget', { targetId: this.id });
    await closed;
  }

  /** Fails whatever is waiting on the page. */
  interrupt(error: DeskhandError): void {
    for (const session of this.frames.sessions()) session.interrupt(error);
    this.events.emit('interrupted', error);
  }

  end(error: DeskhandError): void {
    for (const session of this.frames.sessions()) session.end(error);
    this.events.emit('interrupted', error);
    this.events.emit('closed');
  }

  #followMainFrame(): void {
    const { session } = this;
    let leavePrompt = false;
    const setLoading = (loading: boolean, frameId = this.id) => {
      if (frameId !== this.id || this.loading === loading) return;
      this.loading = loading;
      this.events.emit(loading ? 'navigating' : 'loaded');
    };
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
      if (disposition === 'currentTab') setLoading(true, frameId);
    });
    // A navigation that a leave-page prompt stops never starts, so the browser reports no end to it.
    session.on('Page.javascriptDialogClosed', ({ result }) => {
      if (!result && leavePrompt) setLoading(false);
    });
    session.on('Page.javascriptDialogOpening', ({ type }) => {
      leavePrompt = type === 'beforeunload';
    });
    session.on('Page.frameStartedLoading', ({ frameId }) => setLoading(true, frameId));
    session.on('Page.frameStoppedLoading', ({ frameId }) => setLoading(false, frameId));
    session.on('Page.frameNavigated', ({ frame, type }) => setLoading(type === 'Navigation', frame.id));
    session.on('Page.domContentEventFired', () => setLoading(false));
    session.on('Inspector.targetReloadedAfterCrash', () => {
      this.crashed = false;
    });
    session.on('Inspector.targetCrashed', () => {
      this.crashed = true;
      this.requests.clear();
      this.interrupt(new DeskhandError('unavailable', `The tab crashed at ${quoteUrl(this.url)}.`, 'Navigate again.'));
      setLoading(false);
    });
    // A prerendered page would take the tab's place without passing the address guard.
    session.post('Page.setPrerenderingAllowed', { isAllowed: false });
  }
}
