import { setTimeout as sleep } from 'node:timers/promises';
import { DeskhandError, messageOf } from '../../../core/error.ts';
import type { Settings } from '../../../core/settings/settings.ts';
import type { CdpTransport } from '../../cdp/transport.ts';
import { rediscover } from './rediscover.ts';

/** Long enough for a person to answer the browser's "Allow remote debugging?". */
const SOCKET_MS = 30_000;
const HTTP_MS = 5_000;

/** Connects to the person's browser: at its address, or wherever it now listens. It never starts one. */
export async function attach(settings: Settings): Promise<CdpTransport> {
  const { cdpUrl } = settings;
  let failure: unknown;
  const attempt = (endpoint: string) =>
    connectTo(endpoint).catch((error: unknown) => {
      failure ??= error;
    });
  const given = cdpUrl === undefined ? undefined : await attempt(cdpUrl);
  if (given) return given;
  for await (const endpoint of rediscover(settings)) {
    const found = await attempt(endpoint);
    if (found) return found;
  }
  throw new DeskhandError(
    'unavailable',
    `${failure ? messageOf(failure) : 'The browser to attach to is not listening.'} No other browser was launched.`,
    'Start it with --remote-debugging-port and a --user-data-dir of its own, or correct --cdp-url.',
  );
}

/** Connects to the browser at a `ws://` address, or at the `http://` address of its debugging port. */
export async function connectTo(endpoint: string): Promise<CdpTransport> {
  const waiting = new AbortController();
  try {
    const { socketTransport } = await import('../../cdp/socket.ts');
    const connecting = socketTransport(await socketAddress(endpoint));
    const transport = await Promise.race([connecting, sleep(SOCKET_MS, undefined, { signal: waiting.signal })]);
    if (transport) return transport;
    connecting.then((late) => late.close()).catch(() => {});
    throw new Error('it did not answer');
  } catch (error) {
    const reason = messageOf(error instanceof Error && error.cause ? error.cause : error) || 'connection refused';
    // Grids put their token in the query, or before the host.
    const shown = endpoint.replace(/\/\/[^/]*@/, '//').replace(/\?.*/, '');
    throw new DeskhandError('unavailable', `Cannot connect to the browser at ${shown}: ${reason}.`);
  } finally {
    waiting.abort();
  }
}

async function socketAddress(endpoint: string): Promise<string> {
  const whole = /^\d+$/.test(endpoint) ? `127.0.0.1:${endpoint}` : endpoint;
  const url = new URL(whole.includes('://') ? whole : `http://${whole}`);
  if (url.protocol.startsWith('ws')) return url.href;
  const login = url.username && `${url.username}:${url.password}`;
  const headers = login ? { authorization: `Basic ${btoa(unescape(login))}` } : undefined;
  const path = url.pathname.replace(/(\/json(\/version|\/list)?)?\/?$/, '/json/version');
  const response = await fetch(url.origin + path + url.search, { headers, signal: AbortSignal.timeout(HTTP_MS) });
  const version = (await response.json().catch(() => ({}))) as { webSocketDebuggerUrl?: string };
  if (!version.webSocketDebuggerUrl) throw new Error(`it is not a debugging endpoint (HTTP ${response.status})`);
  // Behind a tunnel or in a container, the browser names a host that only it can reach.
  const { pathname, search } = new URL(version.webSocketDebuggerUrl);
  return Object.assign(url, { pathname, search: search || url.search }).href.replace(/^http/, 'ws');
}
