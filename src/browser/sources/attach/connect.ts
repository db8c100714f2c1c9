import { setTimeout as sleep } from 'node:timers/promises';
import { awaitingConsent } from '../../../core/browser-consent.ts';
import { codeOf, DeskhandError, messageOf } from '../../../core/error.ts';
import type { Settings } from '../../../core/settings/settings.ts';
import type { SocketChannel } from '../../cdp/socket.ts';
import { type CdpTransport, transportOver } from '../../cdp/transport.ts';
import { browserPidOf } from '../launch/singleton.ts';
import { rediscover } from './rediscover.ts';
import { declinedError } from './switch.ts';

/** Long enough for a person to answer the browser's "Allow remote debugging?". */
const SOCKET_MS = 30_000;
const HTTP_MS = 5_000;
/** The addresses at which a browser on this machine may ask that. */
const MAY_ASK = /^ws:\/\/(127\.0\.0\.1|localhost|\[::1\]):\d+\/devtools\/browser/;

/** The settings of each client that the person has declined. */
const declined = new WeakSet<Settings>();

/** Connects to the person's browser: at its address, or wherever it now listens. It never starts one. */
export async function attach(settings: Settings): Promise<CdpTransport> {
  const { cdpUrl, attachUserDataDir: folder } = settings;
  let failure: unknown;
  if (declined.has(settings)) throw declinedError();
  const attempt = async (endpoint: string) => {
    const mayAsk = MAY_ASK.test(endpoint);
    using _asking = mayAsk ? awaitingConsent(folder === undefined ? undefined : browserPidOf(folder)) : undefined;
    return await connectTo(endpoint).catch((error: unknown) => {
      failure ??= error;
      if (!mayAsk || codeOf(error) !== 'refused') return;
      declined.add(settings);
      throw declinedError();
    });
  };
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
  let socket: SocketChannel | undefined;
  try {
    const sockets = await import('../../cdp/socket.ts');
    socket = new sockets.SocketChannel(await socketAddress(endpoint));
    const late = await Promise.race([socket.opened, sleep(SOCKET_MS, true, { signal: waiting.signal })]);
    if (!late) return transportOver(socket);
    socket.close();
    throw new Error('it did not answer');
  } catch (error) {
    const reason = messageOf(error instanceof Error && error.cause ? error.cause : error) || 'connection refused';
    // Grids put their token in the query, or before the host.
    const shown = endpoint.replace(/\/\/[^/]*@/, '//').replace(/\?.*/, '');
    throw new DeskhandError(
      socket?.forbidden ? 'refused' : 'unavailable',
      `Cannot connect to the browser at ${shown}: ${reason}.`,
    );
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
