import type { Protocol } from 'devtools-protocol';
import type { App } from '../app/app.ts';
import { DeskhandError } from '../core/error.ts';
import { Connection } from './cdp/connection.ts';
import type { CdpSession } from './cdp/session.ts';
import type { Link } from './cdp/transport.ts';
import { BROWSER_LIMITS } from './limits.ts';
import type { AddressGuard } from './network/address-guard.ts';
import { Downloads } from './network/downloads.ts';
import { Interception } from './network/interception.ts';
import type { BrowserSpec, RemoteFiles } from './sources/spec.ts';
import { Links } from './tabs/link-tabs.ts';
import { Notices } from './tabs/notices.ts';
import { autoAttach, prepare } from './tabs/prepare.ts';
import { Tab } from './tabs/tab.ts';
import type { Target } from './tabs/target.ts';

/** One running browser, for as long as the link to it lasts. */
export class Browser {
  readonly app: App;
  readonly spec: BrowserSpec;
  readonly guard: AddressGuard;
  /** The browser's own session. */
  readonly session: CdpSession;
  readonly interception: Interception;
  readonly notices = new Notices();
  readonly downloads = new Downloads(this);
  readonly links = new Links(this);
  readonly openedAt = new Date();
  usedAt = new Date();
  /** Whether it is known to have no window. */
  headless = false;
  /** A remote profile's own browser context. */
  contextId: string | undefined;
  /** In the order in which they opened. */
  readonly tabs: Tab[] = [];
  /** The task's tab. It stays selected once closed, so that no call lands in another by chance. */
  selected: Tab | undefined;
  /** The pop-ups that no answer has named yet. */
  readonly popups = new Set<Tab>();
  readonly #connection: Connection;
  readonly #owners = new WeakMap<CdpSession, Tab>();
  /** Pages that are Deskhand's own means to an end, and who is waiting for each one's session. */
  readonly #aside = new Map<string, (session: CdpSession) => void>();
  #tabAdded = Promise.withResolvers<void>();

  constructor(app: App, spec: BrowserSpec, guard: AddressGuard, link: Link) {
    this.app = app;
    this.spec = spec;
    this.guard = guard;
    this.#connection = new Connection(link, {
      attached: (session, { targetInfo }, parent) => this.#attached(session, targetInfo, parent),
      detached: (session) => this.#detached(session),
      closed: () => {
        const cause =
          spec.source.kind === 'launch' ? 'The browser closed or crashed.' : 'The link to the browser dropped.';
        this.disconnect(new DeskhandError('unavailable', cause, 'The next call brings it back.'));
      },
    });
    this.session = this.#connection.root;
    this.interception = new Interception(this.session);
  }

  get name(): string {
    return this.spec.name;
  }

  get remote(): boolean {
    return this.spec.source.kind === 'remote';
  }

  get files(): RemoteFiles | undefined {
    return this.spec.source.kind === 'remote' ? this.spec.source.files : undefined;
  }

  /** The paths under which the browser can open these local files. */
  async reach(paths: string[]): Promise<string[]> {
    const { files } = this;
    return files ? Promise.all(paths.map((path) => files.send(this, path))) : paths;
  }

  /** Finds the tabs. All but an attached browser then have one selected. */
  async start(): Promise<void> {
    const { source } = this.spec;
    if (source.kind === 'remote') {
      const context = { ...source.context, disposeOnDetach: true };
      this.contextId = (await this.session.send('Target.createBrowserContext', context)).browserContextId;
    }
    const types = source.kind === 'attach' ? [] : (['service_worker', 'shared_worker'] as const);
    await Promise.all([
      this.session.send('Target.setAutoAttach', autoAttach('page', ...types)),
      this.downloads.start(),
    ]);
    if (source.kind === 'launch') this.selected = await this.#tabWhere(() => true);
    if (source.kind === 'remote') this.selected = await this.openTab();
  }

  /** Opens a blank tab of the agent's, behind the one in front. */
  async openTab(): Promise<Tab> {
    if (this.#full) {
      const cause = `${BROWSER_LIMITS.tabs} tabs are open, which is the limit.`;
      throw new DeskhandError('limit', cause, 'Close some with browser_close.');
    }
    const blank = { url: 'about:blank', background: this.tabs.length > 0, browserContextId: this.contextId };
    const { targetId } = await this.session.send('Target.createTarget', blank);
    return this.adopt(await this.#tabWhere(({ id }) => id === targetId));
  }

  /** The bare session of a page in another browser context, which is no tab and is not prepared. */
  async attachAside(targetId: string): Promise<CdpSession> {
    const { promise: attached, resolve } = Promise.withResolvers<CdpSession>();
    this.#aside.set(targetId, resolve);
    try {
      await this.session.send('Target.attachToTarget', { targetId, flatten: true });
      return await attached;
    } finally {
      this.#aside.delete(targetId);
    }
  }

  /** Makes a tab the agent's. From then on it is followed, and held to the address rules. */
  adopt(tab: Tab): Tab {
    tab.ready ??= prepare(this, { session: tab.session, type: 'page', tab, isMain: true }, { id: tab.id });
    return tab;
  }

  disconnect(reason: DeskhandError): void {
    if (this.session.ended) return;
    this.#connection.close(reason);
    for (const tab of this.tabs) tab.end(reason);
    this.#tabAdded.resolve();
  }

  get #full(): boolean {
    return this.tabs.filter((tab) => tab.ready).length >= BROWSER_LIMITS.tabs;
  }

  async #tabWhere(wanted: (tab: Tab) => boolean): Promise<Tab> {
    for (;;) {
      if (this.session.ended) throw this.session.ended;
      const tab = this.tabs.find(wanted);
      if (tab) return tab;
      await this.#tabAdded.promise;
    }
  }

  #attached(session: CdpSession, info: Protocol.Target.TargetInfo, parent: CdpSession): void {
    const type = info.type as Target['type'];
    const foreign = this.contextId !== undefined && parent === this.session && info.browserContextId !== this.contextId;
    const aside = this.#aside.get(info.targetId);
    if (aside) aside(session);
    else if (foreign || info.subtype || /^(devtools|chrome-extension):/.test(info.url)) {
      session.post('Runtime.runIfWaitingForDebugger');
      parent.post('Target.detachFromTarget', { sessionId: session.id });
    } else if (type === 'page') this.#addTab(session, info);
    else {
      const tab = this.#owners.get(parent);
      if (tab) this.#owners.set(session, tab);
      const frame = type === 'iframe' ? { id: info.targetId, parentId: info.parentFrameId } : undefined;
      void prepare(this, { session, type, tab, isMain: false }, frame);
    }
  }

  #addTab(session: CdpSession, info: Protocol.Target.TargetInfo): void {
    // Someone else's second session to a tab that is already known.
    if (this.tabs.some(({ id }) => id === info.targetId)) return;
    const named = this.tabs.find(({ id, ready }) => ready && id === info.openerId);
    const linked = info.openerId ? undefined : this.links.takeOpener(info);
    const opener = named ? { tab: named, frameId: info.openerFrameId ?? named.id } : linked;
    const tab = new Tab(this, session, info, opener);
    if (linked) this.links.guardFirstLoad(tab);
    if (opener && this.#full) {
      opener.tab.notice(`A pop-up was closed: ${BROWSER_LIMITS.tabs} tabs are open, which is the limit.`);
      session.post('Runtime.runIfWaitingForDebugger');
      this.session.post('Target.closeTarget', { targetId: info.targetId });
      return;
    }
    this.tabs.push(tab);
    this.#owners.set(session, tab);
    if (opener || this.spec.source.kind !== 'attach') this.adopt(tab);
    else session.post('Runtime.runIfWaitingForDebugger');
    if (opener) this.popups.add(tab);
    opener?.tab.events.emit('popup', tab);
    this.#tabAdded.resolve();
    this.#tabAdded = Promise.withResolvers();
  }

  #detached(session: CdpSession): void {
    const tab = this.#owners.get(session);
    if (tab?.session !== session) {
      if (tab?.frames.release(session)) tab.events.emit('sessionEnded', session);
      return;
    }
    this.tabs.splice(this.tabs.indexOf(tab), 1);
    const unnamed = this.popups.delete(tab);
    if (tab.ready && !unnamed && !tab.dialogs.leaving) {
      this.notices.add(tab === this.selected ? 'The selected tab has closed.' : `Tab ${tab.id} has closed.`);
    }
    const remedy = 'Choose another with browser_switch_tab, or open one with browser_navigate.';
    tab.end(new DeskhandError('not_found', 'The tab has closed.', remedy));
  }
}
