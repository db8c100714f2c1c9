import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/session.ts';
import { type Header, valueOfHeader, withDefaults } from './headers.ts';

type Paused = Protocol.Fetch.RequestPausedEvent;

/** How the requests that match a pattern are answered, in place of their server. */
export interface Route {
  pattern: string;
  abort: boolean;
  status: number;
  headers: Header[];
  body: string;
  /** How many requests it has answered. */
  hits: number;
}

const TYPE_OF_RESOURCE: Partial<Record<Protocol.Network.ResourceType, string>> = {
  Script: 'text/javascript',
  Stylesheet: 'text/css',
  Image: 'image/svg+xml',
  EventSource: 'text/event-stream',
};

export function answerWith(route: Route, session: CdpSession, { requestId, request, resourceType }: Paused): void {
  const asked = withDefaults([], request.headers);
  const origin = valueOfHeader(asked, 'origin');
  // A mocked API on another origin is of use only if the page may read it.
  const cors: Record<string, string> = origin
    ? { 'access-control-allow-origin': origin, 'access-control-allow-credentials': 'true' }
    : {};
  const fulfil = (responseCode: number, responseHeaders: Header[], body: string) => {
    // Chrome refuses a status that it has no phrase for.
    const responsePhrase = process.getBuiltinModule('node:http').STATUS_CODES[responseCode] ?? 'Unknown';
    const response = { responseCode, responsePhrase, responseHeaders };
    session.post('Fetch.fulfillRequest', { requestId, ...response, body: Buffer.from(body).toString('base64') });
  };
  const method = request.method === 'OPTIONS' ? valueOfHeader(asked, 'access-control-request-method') : undefined;
  if (method) {
    const headers = valueOfHeader(asked, 'access-control-request-headers') ?? '';
    const allowed = { 'access-control-allow-methods': method, 'access-control-allow-headers': headers };
    // Once the route is removed, the real server must be asked.
    fulfil(204, withDefaults([], { ...cors, ...allowed, 'access-control-max-age': '0' }), '');
    return;
  }
  route.hits++;
  const type = `${TYPE_OF_RESOURCE[resourceType] ?? typeOf(route.body)}; charset=utf-8`;
  if (route.abort) session.post('Fetch.failRequest', { requestId, errorReason: 'Failed' });
  else fulfil(route.status, withDefaults(route.headers, { 'content-type': type, ...cors }), route.body);
}

function typeOf(body: string): string {
  try {
    JSON.parse(body);
    return 'application/json';
  } catch {
    return body.trimStart().startsWith('<') ? 'text/html' : 'text/plain';
  }
}
