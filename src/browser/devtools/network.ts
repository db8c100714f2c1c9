import type { Protocol } from 'devtools-protocol';
import { DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import type { Secrets } from '../../policy/secrets.ts';
import type { CdpSession } from '../cdp/session.ts';
import { CdpError } from '../cdp/transport.ts';
import { BROWSER_LIMITS } from '../limits.ts';
import { maskCredentials, maskHeaders } from './credentials.ts';

interface Exchange {
  id: number;
  requestId: string;
  session: CdpSession;
  method: string;
  url: string;
  type: string;
  startedAt: number;
  requestHeaders: Protocol.Network.Headers;
  requestBody?: string;
  response?: Pick<Protocol.Network.Response, 'status' | 'headers' | 'mimeType'>;
  ending?: { ms: number; error?: string; redirected?: boolean };
}

const URL_CHARS = 4_000;

/** A tab's latest requests. The bodies stay in the browser until they are asked for. */
export class NetworkLog {
  readonly #secrets: Secrets;
  readonly #exchanges = new Map<number, Exchange>();
  readonly #current = new Map<string, Exchange>();
  #lastId = 0;

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  follow(session: CdpSession): void {
    const respond = (requestId: string, { status, headers, mimeType }: Protocol.Network.Response) => {
      const exchange = this.#current.get(requestId);
      // A frame's document is asked for in one process and received in another.
      if (exchange) Object.assign(exchange, { session, response: { status, headers, mimeType } });
    };
    const end = (requestId: string, timestamp: number, how?: Omit<NonNullable<Exchange['ending']>, 'ms'>) => {
      const exchange = this.#current.get(requestId);
      if (exchange) exchange.ending = { ms: Math.round((timestamp - exchange.startedAt) * 1000), ...how };
    };
    session.on('Network.requestWillBeSent', (event) => {
      if (event.redirectResponse) {
        respond(event.requestId, event.redirectResponse);
        end(event.requestId, event.timestamp, { redirected: true });
      }
      if (!event.request.url.startsWith('data:')) this.#add(session, event);
    });
    session.on('Network.requestWillBeSentExtraInfo', ({ requestId, headers }) => {
      const exchange = this.#current.get(requestId);
      if (exchange) exchange.requestHeaders = headers;
    });
    session.on('Network.responseReceived', ({ requestId, response }) => respond(requestId, response));
    session.on('Network.loadingFinished', ({ requestId, timestamp }) => end(requestId, timestamp));
    session.on('Network.loadingFailed', ({ requestId, timestamp, errorText }) =>
      end(requestId, timestamp, { error: errorText }),
    );
  }

  /** One line a request, oldest first. `filter` is text that the line must hold. */
  list(filter = ''): string[] {
    const lines = [...this.#exchanges.values()].map((exchange) => this.#line(exchange, URL_CHARS));
    const wanted = filter.toLowerCase();
    return [...this.#exchanges.values()]
      .filter((_, index) => lines[index]?.toLowerCase().includes(wanted))
      .map((exchange) => this.#line(exchange, 200));
  }

  async detail(id: number): Promise<string> {
    const exchange = this.#exchanges.get(id);
    if (!exchange) {
      const cause = `There is no request ${id} in this tab; the last ${BROWSER_LIMITS.loggedRequests} are kept.`;
      throw new DeskhandError('not_found', cause, 'Call browser_network without id to list them.');
    }
    const { requestHeaders, requestBody, response } = exchange;
    const headerLines = (headers: Protocol.Network.Headers) =>
      Object.entries(maskHeaders(headers)).map(([name, value]) => ` ${name}: ${quote(value)}`);
    return [
      this.#line(exchange, URL_CHARS),
      'Request headers:',
      ...headerLines(requestHeaders),
      ...(requestBody === undefined ? [] : [`Request body: ${quote(maskCredentials(requestBody))}`]),
      ...(response
        ? ['Response headers:', ...headerLines(response.headers), `Response body: ${await body(exchange)}`]
        : []),
    ].join('\n');
  }

  #add(
    session: CdpSession,
    { requestId, request, type = 'Other', timestamp, documentURL }: Protocol.Network.RequestWillBeSentEvent,
  ) {
    const exchange: Exchange = {
      id: ++this.#lastId,
      requestId,
      session,
      method: request.method,
      url: request.url.length > URL_CHARS ? structuredClone(this.#shown(request.url, URL_CHARS)) : request.url,
      type: type.toLowerCase(),
      startedAt: timestamp,
      requestHeaders: request.headers,
      requestBody: request.postData
        ? this.#secrets.passwords.redactRequest(request.postData, documentURL)
        : request.hasPostData
          ? '(a file, or too long to keep)'
          : undefined,
    };
    this.#exchanges.set(exchange.id, exchange);
    this.#current.set(requestId, exchange);
    const oldest = this.#exchanges.get(exchange.id - BROWSER_LIMITS.loggedRequests);
    if (!oldest) return;
    this.#exchanges.delete(oldest.id);
    if (this.#current.get(oldest.requestId) === oldest) this.#current.delete(oldest.requestId);
  }

  #line({ id, method, url, type, response, ending }: Exchange, urlChars: number): string {
    const outcome = [
      response?.status,
      ending?.error && `failed ${ending.error}`,
      ending ? `${ending.ms} ms` : 'pending',
    ];
    return [id, method, quote(this.#shown(url, urlChars)), type, ...outcome].filter(Boolean).join(' ');
  }

  #shown(url: string, max: number): string {
    return clip(this.#secrets.redact(maskCredentials(url)), max);
  }
}

async function body({ session, requestId, response, ending }: Exchange): Promise<string> {
  if (!ending || ending.redirected) return ending ? 'none' : 'not yet received';
  try {
    const { body, base64Encoded } = await session.send('Network.getResponseBody', { requestId });
    if (!base64Encoded) return quote(maskCredentials(body));
    return `${Buffer.byteLength(body, 'base64')} bytes of ${quote(response?.mimeType ?? '')}`;
  } catch (error) {
    if (error instanceof CdpError || session.ended) return 'no longer kept by the browser';
    throw error;
  }
}
