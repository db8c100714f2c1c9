import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, createServer as createListener, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../core/error.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { refusalByName } from '../../policy/addresses.ts';
import type { ProxyAddress } from './address.ts';
import { PeerCheck } from './peer.ts';
import { MAX_HEADER_BYTES, Upstream } from './upstream.ts';

/** Headers that concern one connection, not the request. */
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*)$/i;

/**
 * A loopback HTTP proxy between Chrome and a profile's proxy; `openRoute` says when it is needed. It serves one browser
 * only, by asking the system which process made each connection. That also works without CDP, for `profile open`.
 */
export class Relay implements Disposable {
  /** Why the latest connection through the proxy failed; unset once one succeeds. */
  failure: string | undefined;
  #peers: PeerCheck | undefined;
  readonly #settings: Settings;
  readonly #upstream: Upstream;
  readonly #clients = new Set<Socket>();
  readonly #listener = createListener({ pauseOnConnect: true, noDelay: true }, (socket) => this.#accept(socket));
  // Add no limits to Chrome's own: slow uploads, idle connections and large cookies must get through.
  readonly #http = createServer({ requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES })
    .on('request', (request, response) => this.#closeOnFailure(request.socket, this.#forward(request, response)))
    .on('connect', (request, _socket, head) => this.#closeOnFailure(request.socket, this.#tunnel(request, head)));

  constructor(proxy: ProxyAddress, settings: Settings) {
    this.#settings = settings;
    this.#upstream = new Upstream(proxy, settings.trustCertificate);
  }

  async listen(): Promise<ProxyAddress> {
    await once(this.#listener.listen(0, '127.0.0.1'), 'listening');
    return { protocol: 'http', host: '127.0.0.1', port: (this.#listener.address() as AddressInfo).port };
  }

  /** Accepts connections from this process and its children. Before this call, every connection is closed. */
  serve(pid: number): void {
    this.#peers = new PeerCheck(pid);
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
