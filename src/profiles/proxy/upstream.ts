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

const CONNECT_MS = 20_000;
/** Chrome's own limit. */
export const MOST_HEADER_BYTES = 256 * 1024;
const BAD_LOGIN = 'refused the user name or password';

/** Reaches sites through one proxy. It never resolves a site's name, and has no way round the proxy. */
export class Upstream {
  readonly #proxy: ProxyAddress;
  readonly #trusted: readonly string[];
  readonly #sockets = new Set<Socket>();

  /** `trusted` names the hosts whose certificates need not verify. */
  constructor(proxy: ProxyAddress, trusted: readonly string[]) {
    this.#proxy = proxy;
    this.#trusted = trusted;
  }

  /** A connection to `host`, byte for byte. */
  async tunnel(host: string, port: number): Promise<Socket> {
    const socket = await this.#connect();
    try {
      await (this.#proxy.protocol === 'socks5'
        ? this.#askSocks(socket, host, port)
        : this.#askHttp(socket, host, port));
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
      return requestOver(socket, { method, path: url.href, headers: { ...headers, ...this.#login() } });
    }
    const tunnel = await this.tunnel(url.hostname, Number(url.port || (secure ? 443 : 80)));
    const socket = secure ? this.#track(connectTls({ socket: tunnel, ...this.#tlsFor(url.hostname) })) : tunnel;
    return requestOver(socket, { method, path: url.pathname + url.search, headers });
  }

  /** The answer to a request, unless it is the proxy's own demand for a password. */
  async response(sent: ClientRequest): Promise<IncomingMessage> {
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    const { statusCode, headers } = response;
    // tinyproxy answers a wrong password as a site would, with 401.
    if (statusCode === 407 || (statusCode === 401 && /^tinyproxy/.test(String(headers.server)))) {
      sent.destroy();
      throw this.#fault(BAD_LOGIN);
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
    socket.setNoDelay().setTimeout(CONNECT_MS, () => socket.destroy(new Error(`no answer in ${CONNECT_MS / 1000} s`)));
    try {
      await once(socket, secure ? 'secureConnect' : 'connect');
      return socket;
    } catch (cause) {
      const hint = /CERT|SIGNATURE/.test(codeOf(cause) ?? '') ? `; --trust-certificate ${host} accepts it` : '';
      throw this.#fault(`cannot be reached (${codeOf(cause) ?? messageOf(cause)}${hint})`);
    }
  }

  async #askSocks(socket: Socket, host: string, port: number): Promise<void> {
    const { username: userId, password } = this.#proxy;
    await SocksClient.createConnection({
      command: 'connect',
      existing_socket: socket,
      proxy: { type: 5, host: this.#proxy.host, port: this.#proxy.port, userId, password },
      destination: { host: unbracketed(host), port },
      timeout: CONNECT_MS,
    }).catch((cause) => {
      const reason = messageOf(cause);
      throw this.#fault(/authenticat/i.test(reason) ? BAD_LOGIN : `did not connect to ${host}:${port} (${reason})`);
    });
  }

  async #askHttp(socket: Socket, host: string, port: number): Promise<void> {
    const path = `${host}:${port}`;
    const headers = { host: path, connection: 'keep-alive', ...this.#login() };
    const sent = requestOver(socket, { method: 'CONNECT', path, headers }).end();
    const [{ statusCode }, , early] = (await once(sent, 'connect').catch((cause) => {
      throw this.#fault(`did not answer as an HTTP proxy (${messageOf(cause)})`);
    })) as [IncomingMessage, Socket, Buffer];
    if (statusCode === 401 || statusCode === 407) throw this.#fault(BAD_LOGIN);
    if (statusCode !== 200) throw this.#fault(`did not connect to ${path} (status ${statusCode})`);
    if (early.length > 0) socket.unshift(early);
  }

  #login(): OutgoingHttpHeaders {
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
    // Whoever is using the socket hears of an error too; between two users it must not end the process.
    return socket.on('error', () => {}).on('close', () => this.#sockets.delete(socket));
  }

  #fault(what: string): Error {
    return new Error(`The proxy ${proxyOrigin(this.#proxy)} ${what}.`);
  }
}

/** It reads as leniently as a browser does, which is safe as each connection carries one request. */
function requestOver(socket: Socket, options: RequestOptions): ClientRequest {
  const lenient = { insecureHTTPParser: true, maxHeaderSize: MOST_HEADER_BYTES };
  // An error after the response has begun is also told to its reader.
  return request({ ...options, ...lenient, createConnection: () => socket }).on('error', () => {});
}
