import { DeskhandError, messageOf } from '../call/error.ts';
import type { Link } from './cdp/link.ts';

const CONNECT_MS = 10_000;

/** An endpoint as it may be shown: grids put their token in the query or before the host. */
function shown(endpoint: string): string {
  return endpoint.replace(/\/\/[^/]*@/, '//').replace(/\?.*/, '');
}

/** Connects to the browser at a `ws://` address, or at the `http://` address of its debugging port. */
export async function connectTo(endpoint: string): Promise<Link> {
  try {
    const { socketLink } = await import('./cdp/socket.ts');
    return await socketLink(await socketAddress(endpoint));
  } catch (error) {
    const reason = messageOf(error instanceof Error && error.cause ? error.cause : error);
    throw new DeskhandError(
      'unavailable',
      `Cannot attach to the browser at ${shown(endpoint)}: ${reason || 'the connection was refused'}.`,
      'Start it with --remote-debugging-port and a --user-data-dir of its own, or correct the address. ' +
        'No other browser was launched.',
    );
  }
}

async function socketAddress(endpoint: string): Promise<string> {
  const whole = /^\d+$/.test(endpoint) ? `127.0.0.1:${endpoint}` : endpoint;
  const url = new URL(whole.includes('://') ? whole : `http://${whole}`);
  if (url.protocol.startsWith('ws')) return url.href;
  url.pathname = url.pathname.replace(/(\/json(\/version|\/list)?)?\/?$/, '/json/version');
  const response = await fetch(url, { signal: AbortSignal.timeout(CONNECT_MS) });
  const version = (await response.json().catch(() => ({}))) as { webSocketDebuggerUrl?: string };
  if (!version.webSocketDebuggerUrl) throw new Error(`it is no debugging endpoint (HTTP ${response.status})`);
  // Behind a tunnel or in a container, the browser names an address that only it can reach.
  const socket = new URL(version.webSocketDebuggerUrl);
  return `${url.protocol.replace('http', 'ws')}//${url.host}${socket.pathname}${socket.search || url.search}`;
}
