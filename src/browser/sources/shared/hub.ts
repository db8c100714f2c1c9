import type { Protocol } from 'devtools-protocol';
import type { Channel } from '../../cdp/channel.ts';
import { HubCommands } from './commands.ts';
import { CookieFlush } from './cookie-flush.ts';
import { type ClientId, Owners, type OwnersState } from './owners.ts';
import { CLAIM_TAB, CLIENTS, LEAVE } from './protocol.ts';
import { SHARING_EVENT, type SharingEvent, TabSharing } from './tab-sharing.ts';

/** What the hub knows of a client, besides its channel. */
interface ClientState {
  /** Unset until the browser has made the client's session. */
  id?: ClientId;
  /** The ids of its `Target.createTarget` commands that have no reply yet. */
  creating: Set<number>;
  downloadBehavior?: Protocol.Browser.SetDownloadBehaviorRequest;
}

interface Client extends ClientState {
  channel: Channel;
}

/** All that a hub in another process needs, to go on where one with a single client stopped. */
export interface HubState {
  client: ClientState;
  owners: OwnersState;
  lastId: number;
}

interface HubOptions {
  /** Deskhand started the browser, so that every tab is some client's. */
  launched: boolean;
  /** The last client has left. Its channel stays open until this settles. */
  empty?(): Promise<void>;
  browserClosed(): void;
}

/** The browser, like our transport, writes `sessionId` last. */
const SESSION = /,"sessionId":"([^"]+)"\}$/;
const SESSION_CHARS = 80;
const HUB_COMMAND = /^\{"id":\d+,"method":"(Deskhand\.|Target\.(create|close)Target"|Browser\.setDownloadBehavior")/;
const FLUSH_MS = 500;

/**
 * Lets several clients use one connection to a browser. Each gets a session of its own with the browser target, which
 * it takes for the root session, so that its settings and interceptions are its own and end with it. Most messages
 * are routed by their session, unparsed.
 */
export class Hub implements Disposable {
  readonly #browser: Channel;
  readonly #options: HubOptions;
  readonly #commands: HubCommands;
  readonly #owners: Owners;
  readonly #sharing: TabSharing;
  readonly #flush: CookieFlush | undefined;
  /** In the order in which they came. */
  #clients: Client[] = [];
  /** New tabs that wait for a reply to say who created them. */
  readonly #undecided: string[] = [];

  constructor(browser: Channel, options: HubOptions, earlier?: HubState) {
    this.#browser = browser;
    this.#options = options;
    this.#commands = new HubCommands(browser, earlier?.lastId);
    this.#owners = new Owners(earlier?.owners);
    const ids = () => this.#clients.flatMap(({ id }) => id ?? []);
    this.#sharing = new TabSharing(this.#commands, this.#owners, ids, options.launched);
    this.#flush = options.launched ? new CookieFlush(this.#commands, this.#owners) : undefined;
    browser.listen({ message: (text) => this.#fromBrowser(text), closed: () => options.browserClosed() });
  }

  get isEmpty(): boolean {
    return this.#clients.length === 0;
  }

  /** Only for a hub with one client. */
  get state(): HubState {
    const { channel: _, ...client } = this.#clients[0] as Client;
    return { client, owners: this.#owners.state, lastId: this.#commands.lastId };
  }

  /** `earlier` is the state of a client that comes from another hub. */
  add(channel: Channel, earlier: ClientState = { creating: new Set() }): void {
    const client: Client = { ...earlier, channel };
    const early: string[] = [];
    this.#setClients([...this.#clients, client]);
    channel.listen({
      message: (text) =>
        client.id || text.endsWith(`"${LEAVE}"}`) ? this.#fromClient(client, text) : early.push(text),
      closed: () => void this.#remove(client),
    });
    if (client.id) return;
    void this.#commands.send('Target.attachToBrowserTarget', undefined).then((result) => {
      client.id = result?.sessionId;
      if (!client.id) void this.#remove(client);
      else if (this.#clients.includes(client)) for (const text of early.splice(0)) this.#fromClient(client, text);
      else this.#commands.post('Target.detachFromTarget', { sessionId: client.id });
    });
  }

  /** Has a launched browser write its cookies to disk. */
  async flush(ms = FLUSH_MS): Promise<void> {
    await this.#flush?.now(ms);
  }

  /** From now on the hub sends nothing of its own accord. */
  [Symbol.dispose](): void {
    this.#flush?.[Symbol.dispose]();
  }

  #setClients(clients: Client[]): void {
    this.#clients = clients;
    const event = JSON.stringify({ method: CLIENTS, params: { count: clients.length } });
    for (const { channel } of clients) channel.send(event);
  }

  async #remove(client: Client): Promise<void> {
    if (!this.#clients.includes(client)) return;
    this.#setClients(this.#clients.filter((each) => each !== client));
    if (this.#clients.length === 0) await this.#options.empty?.();
    else if (client.id) {
      this.#sharing.release(client.id);
      // The end of any client's session resets where the whole browser saves its downloads.
      const staying = this.#clients.find(({ downloadBehavior }) => downloadBehavior);
      if (staying?.downloadBehavior)
        this.#commands.post('Browser.setDownloadBehavior', staying.downloadBehavior, staying.id);
      this.#decideTabs();
    }
    client.channel.close();
  }

  #fromClient(client: Client, text: string): void {
    if (HUB_COMMAND.test(text)) {
      const { id, method, params } = JSON.parse(text);
      if (method === LEAVE) return void this.#remove(client);
      if (method === CLAIM_TAB) {
        this.#sharing.claim(client.id as ClientId, params.targetId);
        client.channel.send(JSON.stringify({ id, result: {} }));
        return;
      }
      if (method === 'Target.createTarget') client.creating.add(id);
      // With the last tab would go the only way to flush.
      if (method === 'Target.closeTarget') void this.flush();
      if (method === 'Browser.setDownloadBehavior') client.downloadBehavior = params;
    }
    this.#browser.send(sessionOf(text) ? text : `${text.slice(0, -1)},"sessionId":"${client.id}"}`);
  }

  #fromBrowser(text: string): void {
    if (this.#commands.takeReply(text)) return;
    const sessionId = sessionOf(text);
    const owner = sessionId && this.#owners.ofSession(sessionId);
    const client = this.#clients.find(({ id }) => id === owner);
    if (!client || !owner) return;
    const inRoot = sessionId === owner;
    if (SHARING_EVENT.test(text)) {
      const event = JSON.parse(text) as SharingEvent;
      // The browser reports a new tab to everyone before it answers the client that asked for it.
      if (inRoot && event.method.startsWith('Target.') && this.#isCreating) return void this.#undecided.push(text);
      if (!this.#sharing.isFor(owner, event)) return;
    } else if (inRoot && client.creating.size > 0) {
      const { id, result } = JSON.parse(text);
      if (client.creating.delete(id) && result) this.#sharing.claim(owner, result.targetId);
      this.#decideTabs();
    }
    client.channel.send(inRoot ? text.replace(SESSION, '}') : text);
  }

  get #isCreating(): boolean {
    return this.#clients.length > 1 && this.#clients.some(({ creating }) => creating.size > 0);
  }

  #decideTabs(): void {
    for (const text of this.#undecided.splice(0)) this.#fromBrowser(text);
  }
}

function sessionOf(text: string): string | undefined {
  return SESSION.exec(text.slice(-SESSION_CHARS))?.[1];
}
