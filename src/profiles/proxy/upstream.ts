import { once } from 'node:events';
import {
  type ClientRequest,
  type IncomingMessage,
  type OutgoingHttpHeaders,
  type RequestOptions,
  request,
} from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { SocksClient } from 'socks';
import { codeOf, messageOf } from '../../core/error.ts';
import { hostMatches } from '../../policy/hosts.ts';
import { type ProxyAddress, proxyOrigin, unbracketed } from './address.ts';

const CONNECT_TIMEOUT_MS = 20_000;
/** Chrome's own limit. */
export const MAX_HEADER_BYTES = 256 * 1024;
const BAD_LOGIN = 'refused the user name or password';

/** Connects to sites through one proxy. It never resolves a site's name itself, and never connects directly. */
export class Upstream {
  readonly #proxy: ProxyAddress;
  readonly #trusted: readonly string[];
  readonly #sockets = new Set<Socket>();

  /** `trusted` names the hosts whose certificates need not verify. */
  constructor(proxy: ProxyAddress, trusted: readonly string[]) {
    this.#proxy = proxy;
    this.#trusted = trusted;
  }

  /** Opens a raw TCP tunnel to `host`. */
  async tunnel(host: string, port: number): Promise<Socket> {
    const socket = await this.#connect();
    try {
      await (this.#proxy.protocol === 'socks5'
        ? this.#socksConnect(socket, host, port)
        : this.#httpConnect(socket, host, port));
      return socket.setTimeout(0);
    } catch (error) {
      socket.destroy();
      throw error;
    }
  }

  /** A request whose body the caller writes. */
  async request(url: URL, method: string, given: OutgoingHttpHeaders): Promise<ClientRequest> {
    const headers = { Host: url.host, ...given };
    const secure = url.protocol === 'https:';
    // Many HTTP proxies allow a tunnel only to port 443.
    if (!secure && this.#proxy.protocol !== 'socks5') {
      const socket = (await this.#connect()).setTimeout(0);
      return requestOver(socket, { method, path: url.href, headers: { ...headers, ...this.#authHeaders() } });
    }
    const tunnel = await this.tunnel(url.hostname, Number(url.port || (secure ? 443 : 80)));
    const socket = secure ? this.#track(connectTls({ socket: tunnel, ...this.#tlsFor(url.hostname) })) : tunnel;
    return requestOver(socket, { method, path: url.pathname + url.search, headers });
  }

  /** Waits for the response. Throws if it is the proxy rejecting the credentials. */
  async response(sent: ClientRequest): Promise<IncomingMessage> {
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    const { statusCode, headers } = response;
    // tinyproxy answers a wrong password as a site would, with 401.
    if (statusCode === 407 || (statusCode === 401 && /^tinyproxy/.test(String(headers.server)))) {
      sent.destroy();
      throw this.#error(BAD_LOGIN);
    }
    return response;
  }

  [Symbol.dispose](): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  async #connect(): Promise<Socket> {
    const { protocol, host, port } = this.#proxy;
    const secure = protocol === 'https';
    const socket = this.#track(secure ? connectTls({ port, ...this.#tlsFor(host) }) : connect(port, unbracketed(host)));
    socket
      .setNoDelay()
      .setTimeout(CONNECT_TIMEOUT_MS, () => socket.destroy(new Error(`no answer in ${CONNECT_TIMEOUT_MS / 1000} s`)));
    try {
      await once(socket, secure ? 'secureConnect' : 'connect');
      return socket;
    } catch (cause) {
      const hint = /CERT|SIGNATURE/.test(codeOf(cause) ?? '') ? `; --trust-certificate ${host} accepts it` : '';
      throw this.#error(`cannot be reached (${codeOf(cause) ?? messageOf(cause)}${hint})`);
    }
  }

  async #socksConnect(socket: Socket, host: string, port: number): Promise<void> {
    const { username: userId, password } = this.#proxy;
    await SocksClient.createConnection({
      command: 'connect',
      existing_socket: socket,
      proxy: { type: 5, host: this.#proxy.host, port: this.#proxy.port, userId, password },
      destination: { host: unbracketed(host), port },
      timeout: CONNECT_TIMEOUT_MS,
    }).catch((cause) => {
      const reason = messageOf(cause);
      throw this.#error(/authenticat/i.test(reason) ? BAD_LOGIN : `did not connect to ${host}:${port} (${reason})`);
    });
  }

  async #httpConnect(socket: Socket, host: string, port: number): Promise<void> {
    const path = `${host}:${port}`;
    const headers = { host: path, connection: 'keep-alive', ...this.#authHeaders() };
    const sent = requestOver(socket, { method: 'CONNECT', path, headers }).end();
    const [{ statusCode }, , head] = (await once(sent, 'connect').catch((cause) => {
      throw this.#error(`did not answer as an HTTP proxy (${messageOf(cause)})`);
    })) as [IncomingMessage, Socket, Buffer];
    if (statusCode === 401 || statusCode === 407) throw this.#error(BAD_LOGIN);
    if (statusCode !== 200) throw this.#error(`did not connect to ${path} (status ${statusCode})`);
    if (head.length > 0) socket.unshift(head);
  }

  #authHeaders(): OutgoingHttpHeaders {
    const { username, password = '' } = this.#proxy;
    if (username === undefined) return {};
    return { 'proxy-authorization': `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}` };
  }

  #tlsFor(bracketed: string) {
    const host = unbracketed(bracketed);
    return { host, servername: isIP(host) ? undefined : host, rejectUnauthorized: !hostMatches(host, this.#trusted) };
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket);
    // The code that uses the socket handles its errors. This listener keeps one from crashing the process in between.
    return socket.on('error', () => {}).on('close', () => this.#sockets.delete(socket));
  }

  #error(what: string): Error {
    return new Error(`The proxy ${proxyOrigin(this.#proxy)} ${what}.`);
  }
}

/** Parses responses as leniently as a browser. That is safe because each connection carries only one request. */
function requestOver(socket: Socket, options: RequestOptions): ClientRequest {
  const lenient = { insecureHTTPParser: true, maxHeaderSize: MAX_HEADER_BYTES };
  // An error after the response has started is also emitted on the response stream.
  return request({ ...options, ...lenient, createConnection: () => socket }).on('error', () => {});
}
