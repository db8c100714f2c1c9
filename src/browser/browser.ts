import type { Protocol } from 'devtools-protocol';
import type { App } from '../app/app.ts';
import { DeskhandError } from '../core/error.ts';
import { Connection } from './cdp/connection.ts';
import type { CdpSession } from './cdp/session.ts';
import { BROWSER_LIMITS } from './limits.ts';
import type { AddressGuard } from './network/address-guard.ts';
import { Downloads } from './network/downloads.ts';
import { Interception } from './network/interception.ts';
import type { SourceCapabilities, SourceConnection } from './sources/source.ts';
import type { BrowserSpec } from './sources/spec.ts';
import { LinkTabs } from './tabs/link-tabs.ts';
import { Notices } from './tabs/notices.ts';
import { autoAttach, prepare } from './tabs/prepare.ts';
import { Tab, type TabHost } from './tabs/tab.ts';
import type { AttachedTarget } from './tabs/target.ts';

const TAB_LIMIT = `${BROWSER_LIMITS.tabs} tabs are open, which is the limit.`;

/** One connection to a browser, and the tabs in it. */
export class Browser {
  readonly app: App;
  readonly spec: BrowserSpec;
  readonly guard: AddressGuard;
  /** The session of the browser target. */
  readonly session: CdpSession;
  readonly interception: Interception;
  readonly downloads: Downloads;
  readonly notices = new Notices();
  readonly openedAt = new Date();
  readonly #source: SourceConnection;
  readonly #connection: Connection;
  readonly #linkTabs: LinkTabs;
  readonly #tabHost: TabHost;
  readonly #tabs: Tab[] = [];
  readonly #unreportedPopups = new Set<Tab>();
  /** The tab of each page, frame and dedicated worker. */
  readonly #tabOfSession = new WeakMap<CdpSession, Tab>();
  /** Who is waiting for the session of a helper page, by target id. */
  readonly #helperPages = new Map<string, (session: CdpSession) => void>();
  #tabAdded = Promise.withResolvers<void>();
  #selected: Tab | undefined;
  #contextId: string | undefined;
  #usedAt = new Date();

  constructor(app: App, spec: BrowserSpec, guard: AddressGuard, source: SourceConnection) {
    const { transport, headless = false, notice } = source;
    this.#source = source;
    if (notice) this.notices.add(notice);
    this.app = app;
    this.spec = spec;
    this.guard = guard;
    this.#connection = new Connection(transport, {
      attached: (session, { targetInfo }, parent) => this.#attached(session, targetInfo, parent),
      detached: (session) => this.#detached(session),
      closed: () => {
        const { ownsProcess } = this.capabilities;
        const cause = ownsProcess ? 'The browser closed or crashed.' : 'The link to the browser dropped.';
        this.disconnect(new DeskhandError('unavailable', cause, 'The next call brings it back.'));
      },
    });
    this.session = this.#connection.root;
    this.interception = new Interception(this.session);
    this.#linkTabs = new LinkTabs(this.session, guard, this.interception);
    this.downloads = new Downloads(this, {
      settings: app.settings,
      profile: spec.name,
      source: spec.source,
      eventsOfFrame: (frameId) => this.#tabs.find((tab) => tab.ready && tab.frames.get(frameId))?.events,
    });
    this.#tabHost = {
      app,
      guard,
      isOnlyTabVisible: () => headless && this.#tabs.length <= 1 && this.otherClients === 0,
      profile: spec,
      browserSession: this.session,
      tabs: this.#tabs,
      uploadPath: (path) => spec.source.files.uploadPath(this, path),
    };
  }

  get name(): string {
    return this.spec.name;
  }

  get capabilities(): SourceCapabilities {
    return this.spec.source.capabilities;
  }

  /** How many other clients are using this browser, each with its own tabs. */
  get otherClients(): number {
    return this.#source.hub?.otherClients ?? 0;
  }

  /** The profile's own browser context, if it has one. */
  get contextId(): string | undefined {
    return this.#contextId;
  }

  /** In the order in which they opened. */
  get tabs(): readonly Tab[] {
    return this.#tabs;
  }

  /** The tab for calls that name none. It stays selected after it closes, so that no call lands in another tab. */
  get selected(): Tab | undefined {
    return this.#selected;
  }

  get usedAt(): Date {
    return this.#usedAt;
  }

  markUsed(): void {
    this.#usedAt = new Date();
  }

  select(tab: Tab): Tab {
    this.#selected = this.adopt(tab);
    return tab;
  }

  /** The pop-ups that no answer has mentioned yet. */
  takeUnreportedPopups(): Tab[] {
    const popups = [...this.#unreportedPopups];
    this.#unreportedPopups.clear();
    return popups;
  }

  /** Attaches to the browser's targets, and selects the first tab. */
  async start(): Promise<void> {
    const { ownContext, shared } = this.capabilities;
    const firstTab = this.#source.joined ? 'new' : this.capabilities.firstTab;
    if (ownContext) {
      const context = await this.session.send('Target.createBrowserContext', { disposeOnDetach: true });
      this.#contextId = context.browserContextId;
    }
    const workers = shared ? [] : (['service_worker', 'shared_worker'] as const);
    await Promise.all([
      this.session.send('Target.setAutoAttach', autoAttach('page', ...workers)),
      this.downloads.start(this.#contextId),
    ]);
    if (firstTab === 'existing') this.select(await this.#waitForTab(() => true));
    if (firstTab === 'new') this.select(await this.openTab());
  }

  /** After a reconnection, adopts the agent's tabs again if they survived. */
  resumeFrom(previous: Browser): void {
    if (!this.capabilities.shared) {
      this.notices.add('The browser had ended and was started again; its earlier tabs are gone.');
      return;
    }
    for (const tab of this.#tabs) if (previous.tabs.some(({ id, ready }) => ready && id === tab.id)) this.adopt(tab);
    this.#selected = this.#tabs.find(({ id }) => id === previous.selected?.id) ?? previous.selected;
    this.notices.add('The link to the browser had dropped and was made again.');
  }

  /** Opens a blank tab in the background, and adopts it. */
  async openTab(): Promise<Tab> {
    if (this.#full) throw new DeskhandError('limit', TAB_LIMIT, 'Close some with browser_close.');
    const background = this.#tabs.length + this.otherClients > 0;
    const blank = { url: 'about:blank', background, browserContextId: this.#contextId };
    const { targetId } = await this.session.send('Target.createTarget', blank);
    return this.adopt(await this.#waitForTab(({ id }) => id === targetId));
  }

  /** A session with a page in another browser context. It does not become a tab, and nothing is set up in it. */
  async attachToHelperPage(targetId: string): Promise<CdpSession> {
    const { promise: attached, resolve } = Promise.withResolvers<CdpSession>();
    this.#helperPages.set(targetId, resolve);
    try {
      await this.session.send('Target.attachToTarget', { targetId, flatten: true });
      return await attached;
    } finally {
      this.#helperPages.delete(targetId);
    }
  }

  /** Makes a tab the agent's. From then on its events are tracked, and the address rules apply to it. */
  adopt(tab: Tab): Tab {
    if (!tab.ready && this.capabilities.shared) this.#source.hub?.claimTab(tab.id);
    tab.adopt(() => this.#prepare({ session: tab.session, type: 'page', tab, frame: { id: tab.id } }));
    return tab;
  }

  disconnect(reason: DeskhandError): void {
    if (this.session.ended) return;
    this.#connection.close(reason);
    for (const tab of this.#tabs) tab.end(reason);
    this.#tabAdded.resolve();
  }

  get #full(): boolean {
    return this.#tabs.filter((tab) => tab.ready).length >= BROWSER_LIMITS.tabs;
  }

  #prepare(target: Omit<AttachedTarget, 'browserSession'>): Promise<unknown> {
    const options = { guard: this.guard, linkTabs: this.#linkTabs, contextId: this.#contextId, setup: this.spec.setup };
    return prepare({ ...target, browserSession: this.session }, options);
  }

  async #waitForTab(wanted: (tab: Tab) => boolean): Promise<Tab> {
    for (;;) {
      if (this.session.ended) throw this.session.ended;
      const tab = this.#tabs.find(wanted);
      if (tab) return tab;
      await this.#tabAdded.promise;
    }
  }

  #attached(session: CdpSession, info: Protocol.Target.TargetInfo, parent: CdpSession): void {
    const type = info.type as AttachedTarget['type'];
    const otherContext =
      this.#contextId !== undefined && parent === this.session && info.browserContextId !== this.#contextId;
    const waitingForHelper = this.#helperPages.get(info.targetId);
    if (waitingForHelper) waitingForHelper(session);
    else if (otherContext || info.subtype || /^(devtools|chrome-extension):/.test(info.url)) {
      session.post('Runtime.runIfWaitingForDebugger');
      parent.post('Target.detachFromTarget', { sessionId: session.id });
    } else if (type === 'page') this.#addTab(session, info);
    else {
      const tab = this.#tabOfSession.get(parent);
      if (tab) this.#tabOfSession.set(session, tab);
      const frame = type === 'iframe' ? { id: info.targetId, parentId: info.parentFrameId } : undefined;
      void this.#prepare({ session, type, tab, frame });
    }
  }

  #addTab(session: CdpSession, info: Protocol.Target.TargetInfo): void {
    // A second session with a tab that is known already.
    if (this.#tabs.some(({ id }) => id === info.targetId)) return;
    const openerTab = this.#tabs.find(({ id, ready }) => ready && id === info.openerId);
    const linkOpener = info.openerId ? undefined : this.#linkTabs.takeOpener(info);
    const opener = openerTab ? { tab: openerTab, frameId: info.openerFrameId ?? openerTab.id } : linkOpener;
    const tab = new Tab(this.#tabHost, session, info, opener);
    this.#tabOfSession.set(session, tab);
    if (linkOpener) this.#linkTabs.guardFirstLoad(tab);
    if (opener && this.#full) {
      opener.tab.notice(`A pop-up was closed: ${TAB_LIMIT}`);
      session.post('Runtime.runIfWaitingForDebugger');
      void tab.close();
      return;
    }
    this.#tabs.push(tab);
    if (opener || !this.capabilities.shared) this.adopt(tab);
    else session.post('Runtime.runIfWaitingForDebugger');
    if (opener) this.#unreportedPopups.add(tab);
    opener?.tab.events.emit('popup', tab);
    this.#tabAdded.resolve();
    this.#tabAdded = Promise.withResolvers();
  }

  #detached(session: CdpSession): void {
    const tab = this.#tabOfSession.get(session);
    if (tab?.session !== session) {
      tab?.unfollow(session);
      return;
    }
    // A pop-up that was closed at the limit was never in the list.
    if (this.#tabs.includes(tab)) this.#tabs.splice(this.#tabs.indexOf(tab), 1);
    const unreported = this.#unreportedPopups.delete(tab);
    if (tab.ready && !unreported && !tab.loadState.leaving) {
      this.notices.add(tab === this.#selected ? 'The selected tab has closed.' : `Tab ${tab.id} has closed.`);
    }
    const remedy = 'Choose another with browser_switch_tab, or open one with browser_navigate.';
    tab.end(new DeskhandError('not_found', 'The tab has closed.', remedy));
  }
}
