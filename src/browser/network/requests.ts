import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/session.ts';
import { BROWSER_LIMITS } from '../limits.ts';
import type { Tab } from '../tabs/tab.ts';
import { loadFailure } from './load-errors.ts';
import { reportRequests } from './network-events.ts';

export interface PendingRequest {
  readonly id: string;
  url: string;
  readonly method: string;
  readonly type: Protocol.Network.ResourceType;
  readonly frameId: string | undefined;
  readonly loaderId: string;
  /** By `performance.now()`. */
  readonly startedAt: number;
  /** Set once the response's headers have come. */
  status?: number;
}

/** Keeps `tab.requests` to the requests that are in flight. */
export function followRequests(tab: Tab, session: CdpSession): Promise<unknown> {
  session.on('Network.requestWillBeSent', ({ requestId: id, request, type = 'Other', frameId, loaderId }) => {
    const redirected = tab.requests.get(id);
    if (redirected) redirected.url = request.url;
    // A worker's script is reported as finished only to the worker.
    if (redirected || (loaderId === '' && type === 'Script')) return;
    const pending = {
      id,
      url: request.url,
      method: request.method,
      type,
      frameId,
      loaderId,
      startedAt: performance.now(),
    };
    tab.requests.set(id, pending);
    if (tab.requests.size > BROWSER_LIMITS.requestsInFlight) endRequest(tab, tab.requests.keys().next().value ?? id);
    tab.events.emit('request', pending);
  });
  session.on('Network.responseReceived', ({ requestId, response, type, frameId, loaderId }) => {
    const pending = tab.requests.get(requestId);
    if (pending) pending.status = response.status;
    if (type === 'Document' && frameId === tab.id) tab.response = { loaderId, status: response.status };
  });
  session.on('Network.loadingFinished', ({ requestId }) => endRequest(tab, requestId));
  session.on('Network.loadingFailed', ({ requestId, errorText, canceled }) => {
    const { type, frameId, url = '', status } = tab.requests.get(requestId) ?? {};
    if (type === 'Document' && frameId === tab.id && !canceled && status === undefined) {
      tab.reportFailure(loadFailure(new URL(url), errorText, tab.browser.spec.explainFailure?.()), frameId);
    }
    endRequest(tab, requestId);
  });
  return reportRequests(tab, session);
}

/** The browser reports no end for the requests of a document that has gone. */
export function dropOrphanedRequests(tab: Tab): void {
  for (const { id, type, frameId, loaderId } of tab.requests.values()) {
    const frame = frameId === undefined ? undefined : tab.frames.get(frameId);
    if (!frame || (type !== 'Document' && frame.loaderId !== loaderId)) endRequest(tab, id);
  }
}

function endRequest(tab: Tab, id: string): void {
  const pending = tab.requests.get(id);
  if (!pending) return;
  tab.requests.delete(id);
  tab.events.emit('requestEnded', pending);
}
