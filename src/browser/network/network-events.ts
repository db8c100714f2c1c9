import type { CdpSession } from '../cdp/session.ts';
import { BROWSER_LIMITS } from '../limits.ts';

interface NetworkEventOptions {
  mainFrameId: string;
  /** Only browser_network reads bodies. */
  keepBodies: boolean;
  /** Whether the events may be turned off for a moment. */
  canRestart(): boolean;
}

/**
 * Enables a target's `Network` events. Chrome then keeps a record of every request until the page is left, so on a
 * long-lived page the domain is restarted now and then to free that memory.
 */
export function enableNetworkEvents(session: CdpSession, options: NetworkEventOptions): Promise<unknown> {
  const { mainFrameId, keepBodies, canRestart } = options;
  const buffers = {
    maxTotalBufferSize: keepBodies ? BROWSER_LIMITS.responseBufferBytes : 0,
    maxResourceBufferSize: keepBodies ? BROWSER_LIMITS.responseBodyBytes : 0,
    maxPostDataSize: keepBodies ? 65_536 : 1,
  };
  let records = 0;
  session.on('Page.frameNavigated', ({ frame }) => {
    if (frame.id === mainFrameId) records = 0;
  });
  session.on('Network.requestWillBeSent', () => {
    if (++records <= BROWSER_LIMITS.recordedRequests || !canRestart()) return;
    records = 0;
    session.post('Network.disable');
    session.post('Network.enable', buffers);
  });
  return session.send('Network.enable', buffers);
}
