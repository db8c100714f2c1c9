import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, createServer as createListener, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../core/error.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { refusalByName } from '../../policy/addresses.ts';
import type { ProxyAddress } from './address.ts';
import { PeerCheck } from './peer.ts';
import { MOST_HEADER_BYTES, Upstream } from './upstream.ts';

/** Headers that concern one connection, not the request. */
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*)$/i;

/**
 * An HTTP proxy on loopback that adds the password which Chrome cannot be given. It serves one browser: the system
 * says which process made each connection, which also works for a window with no automation attached.
 */
export class Relay implements Disposable {
  /** Why the latest connection through the proxy failed; unset once one succeeds. */
  failure: string | undefined;
  #peers: PeerCheck | undefined;
  readonly #settings: Settings;
  readonly #upstream: Upstream;
  readonly #clients = new Set<Socket>();
  readonly #listener = createListener({ pauseOnConnect: true, noDelay: true }, (socket) => this.#admit(socket));
  // Chrome's own limits are the ones that count: a slow upload, an idle connection and large cookies must pass.
  readonly #http = createServer({ requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: MOST_HEADER_BYTES })
    .on('request', (request, response) => this.#watch(request.socket, this.#forward(request, response)))
    .on('connect', (request, _socket, early) => this.#watch(request.socket, this.#tunnel(request, early)));

  constructor(proxy: ProxyAddress, settings: Settings) {
    this.#settings = settings;
    this.#upstream = new Upstream(proxy, settings.trustCertificate);
  }

  async listen(): Promise<ProxyAddress> {
    await once(this.#listener.listen(0, '127.0.0.1'), 'listening');
    return { protocol: 'http', host: '127.0.0.1', port: (this.#listener.address() as AddressInfo).port };
  }

  /** From now on, serves this process and its children. Until then it serves nobody. */
  serve(pid: number): void {
    this.#peers = new PeerCheck(pid);
  }

  [Symbol.dispose](): void {
    this.#listener.close();
    this.#upstream[Symbol.dispose]();
    for (const socket of this.#clients) socket.destroy();
  }

  #admit(socket: Socket): void {
    this.#clients.add(socket);
    socket.on('error', () => {}).on('close', () => this.#clients.delete(socket));
    const serve = async () => {
      if (!(await this.#peers?.admits(socket))) return void socket.destroy();
      this.#http.emit('connection', socket);
      socket.resume();
    };
    this.#watch(socket, serve());
  }

  /** A failure ends the connection. An error page in its place would pass for the site's own. */
  #watch(socket: Socket, work: Promise<void>): void {
    work.catch((error) => {
      this.failure = messageOf(error);
      socket.destroy();
    });
  }

  async #tunnel({ url, socket }: IncomingMessage, early: Buffer): Promise<void> {
    const { hostname, port } = new URL(`tunnel://${url}`);
    // Every WebSocket is a tunnel, and the browser's protocol cannot hold one to the lists of hosts.
    if (refusalByName(new URL(`http://${url}`), this.#settings)) return void socket.destroy();
    const far = await this.#upstream.tunnel(hostname, Number(port));
    this.failure = undefined;
    socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
    far.write(early);
    await Promise.allSettled([pipeline(socket, far), pipeline(far, socket)]);
  }

  async #forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const headers: IncomingHttpHeaders = Object.fromEntries(endToEnd(request));
    const sent = await this.#upstream.request(new URL(request.url ?? ''), request.method ?? 'GET', headers);
    if (response.destroyed) return void sent.destroy();
    response.on('close', () => sent.destroy());
    const answer = await this.#upstream.response(request.pipe(sent));
    this.failure = undefined;
    response.sendDate = false;
    response.writeHead(answer.statusCode ?? 502, answer.statusMessage, endToEnd(answer).flat()).flushHeaders();
    await Promise.allSettled([pipeline(answer, response)]);
  }
}

/** The headers in their own order and case, which a site can see. */
function endToEnd({ rawHeaders }: IncomingMessage): [string, string][] {
  return rawHeaders.flatMap((name, at) =>
    at % 2 === 0 && !HOP_BY_HOP.test(name) ? [[name, rawHeaders[at + 1] ?? ''] satisfies [string, string]] : [],
  );
}
