import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, createServer as createListener, type Server, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { forkLastingWorker } from '../../browser/sources/shared/lasting-worker.ts';
import { DeskhandError, messageOf } from '../../core/error.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { type AddressRules, refusalByName } from '../../policy/addresses.ts';
import type { ProxyAddress } from './address.ts';
import { PeerCheck } from './peer.ts';
import { MAX_HEADER_BYTES, Upstream } from './upstream.ts';

/** Headers that concern one connection, not the request. */
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*)$/i;

type RelayRules = AddressRules & Pick<Settings, 'trustCertificate'>;

/** What a relay in a process of its own is sent, with the listening socket. */
export interface RelaySetup {
  proxy: ProxyAddress;
  rules: RelayRules;
  browserPid: number;
}

/**
 * A loopback HTTP proxy between Chrome and a profile's proxy; `openRoute` says when it is needed. It serves one browser
 * only, by asking the system which process made each connection. That also works without CDP, for `profile open`.
 */
export class Relay implements Disposable {
  /** Why the latest connection through the proxy failed; unset once one succeeds. */
  failure: string | undefined;
  #peers: PeerCheck | undefined;
  #browserPid = 0;
  readonly #proxy: ProxyAddress;
  readonly #settings: RelayRules;
  readonly #upstream: Upstream;
  readonly #clients = new Set<Socket>();
  readonly #listener = createListener({ pauseOnConnect: true, noDelay: true }, (socket) => this.#accept(socket));
  // Add no limits to Chrome's own: slow uploads, idle connections and large cookies must get through.
  readonly #http = createServer({ requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES })
    .on('request', (request, response) => this.#closeOnFailure(request.socket, this.#forward(request, response)))
    .on('connect', (request, _socket, head) => this.#closeOnFailure(request.socket, this.#tunnel(request, head)));

  constructor(proxy: ProxyAddress, settings: RelayRules) {
    this.#proxy = proxy;
    this.#settings = settings;
    this.#upstream = new Upstream(proxy, settings.trustCertificate);
  }

  /** On a new port, or on the socket of another process's relay. */
  async listen(inherited?: Server): Promise<ProxyAddress> {
    await once(this.#listener.listen(inherited ?? { port: 0, host: '127.0.0.1' }), 'listening');
    return { protocol: 'http', host: '127.0.0.1', port: (this.#listener.address() as AddressInfo).port };
  }

  /** Accepts connections from this process and its children. Before this call, every connection is closed. */
  serve(pid: number): void {
    this.#browserPid = pid;
    this.#peers = new PeerCheck(pid);
  }

  /** New connections then go to a process that lasts as long as the browser. Those that are open stay in this one. */
  async moveToOwnProcess(): Promise<void> {
    if (!this.#listener.listening) return;
    const { onlyHost, blockHost, privateHost, allowPrivateNav, trustCertificate } = this.#settings;
    const rules = { onlyHost, blockHost, privateHost, allowPrivateNav, trustCertificate };
    const { worker, failure } = forkLastingWorker('proxy-relay');
    const setup: RelaySetup = { proxy: this.#proxy, rules, browserPid: this.#browserPid };
    if (worker.pid !== undefined) worker.send(setup, this.#listener);
    const reason = await failure;
    if (reason !== undefined)
      throw new DeskhandError('unavailable', `The proxy's relay could not be shared: ${reason}.`);
    this.#listener.close();
  }

  [Symbol.dispose](): void {
    this.#listener.close();
    this.#upstream[Symbol.dispose]();
    for (const socket of this.#clients) socket.destroy();
  }

  #accept(socket: Socket): void {
    this.#clients.add(socket);
    socket.on('error', () => {}).on('close', () => this.#clients.delete(socket));
    const serve = async () => {
      if (!(await this.#peers?.isFromBrowser(socket))) return void socket.destroy();
      this.#http.emit('connection', socket);
      socket.resume();
    };
    this.#closeOnFailure(socket, serve());
  }

  /** Closes the connection if `work` fails. An error page would look like the site's own response. */
  #closeOnFailure(socket: Socket, work: Promise<void>): void {
    work.catch((error) => {
      this.failure = messageOf(error);
      socket.destroy();
    });
  }

  async #tunnel({ url, socket }: IncomingMessage, head: Buffer): Promise<void> {
    const { hostname, port } = new URL(`tunnel://${url}`);
    // CDP cannot intercept WebSockets, so `--only-host` and `--block-host` are applied to their CONNECT requests here.
    if (refusalByName(new URL(`http://${url}`), this.#settings)) return void socket.destroy();
    const upstreamSocket = await this.#upstream.tunnel(hostname, Number(port));
    this.failure = undefined;
    socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
    upstreamSocket.write(head);
    await Promise.allSettled([pipeline(socket, upstreamSocket), pipeline(upstreamSocket, socket)]);
  }

  async #forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const headers: IncomingHttpHeaders = Object.fromEntries(endToEndHeaders(request));
    const sent = await this.#upstream.request(new URL(request.url ?? ''), request.method ?? 'GET', headers);
    if (response.destroyed) return void sent.destroy();
    response.on('close', () => sent.destroy());
    const answer = await this.#upstream.response(request.pipe(sent));
    this.failure = undefined;
    response.sendDate = false;
    response.writeHead(answer.statusCode ?? 502, answer.statusMessage, endToEndHeaders(answer).flat()).flushHeaders();
    await Promise.allSettled([pipeline(answer, response)]);
  }
}

/** The headers to forward, in their original order and case, since a site can see both. */
function endToEndHeaders({ rawHeaders }: IncomingMessage): [string, string][] {
  return rawHeaders.flatMap((name, at) =>
    at % 2 === 0 && !HOP_BY_HOP.test(name) ? [[name, rawHeaders[at + 1] ?? ''] satisfies [string, string]] : [],
  );
}
