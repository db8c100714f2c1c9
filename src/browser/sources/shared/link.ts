import type { Channel } from '../../cdp/channel.ts';
import { type CdpTransport, transportOver } from '../../cdp/transport.ts';
import { type BrowserSettings, CLAIM_TAB, CLIENTS, JOIN, type JoinRequest, LEAVE, PROTOCOL } from './protocol.ts';

type Listener = Parameters<CdpTransport['listen']>[0];

/** A client's transport to a hub, which is in this process or in a host. Closing it asks the hub to let the client go. */
export class HubLink implements CdpTransport {
  readonly #transport: CdpTransport;
  readonly #closed = Promise.withResolvers<undefined>();
  #listener: Listener | undefined;
  #otherClients = 0;

  constructor(channel: Channel) {
    this.#transport = transportOver(channel);
    this.#transport.listen({
      event: (event) => {
        if (event.method === CLIENTS) this.#otherClients = (event.params as { count: number }).count - 1;
        else this.#listener?.event(event);
      },
      closed: () => this.#closed.resolve(undefined),
    });
  }

  get otherClients(): number {
    return this.#otherClients;
  }

  /** The running browser's settings, or undefined if the other side closed first. A refusal is a `CdpError`. */
  join(settings: BrowserSettings): Promise<BrowserSettings | undefined> {
    const joining = this.send(JOIN, { protocol: PROTOCOL, settings } satisfies JoinRequest, undefined);
    return Promise.race([joining as Promise<BrowserSettings>, this.#closed.promise]);
  }

  claimTab(targetId: string): void {
    void this.send(CLAIM_TAB, { targetId }, undefined);
  }

  send(method: string, params: object | undefined, sessionId: string | undefined): Promise<unknown> {
    return this.#transport.send(method, params, sessionId);
  }

  listen(listener: Listener): void {
    this.#listener = listener;
    void this.#closed.promise.then(listener.closed);
  }

  close(): void {
    void this.send(LEAVE, undefined, undefined);
  }

  /** After `close`, waits up to `ms` for the hub to finish: with the last client, that includes the browser's exit. */
  async left(ms: number): Promise<void> {
    const timer = setTimeout(() => this.#transport.close(), ms);
    await this.#closed.promise;
    clearTimeout(timer);
  }
}
