import type { Protocol } from 'devtools-protocol';
import { DeskhandError } from '../../core/error.ts';
import type { CdpSession } from '../cdp/session.ts';
import { BROWSER_LIMITS } from '../limits.ts';
import { type Header, withDefaults } from './headers.ts';
import { answerWith, type Route } from './route.ts';
import { matchesPattern } from './url-pattern.ts';

type Paused = Protocol.Fetch.RequestPausedEvent;

export interface ExtraHeaders {
  /** Until it is known, it is that of the next page that the tab opens. */
  origin: string | undefined;
  headers: Header[];
}

/** A tab's routes and extra headers. They apply to a request only once the address rules have allowed it. */
export class RequestOverrides {
  readonly #tabId: string;
  /** For each of the tab's sessions, what makes it pause the requests that are wanted now. */
  readonly #sessions = new Map<CdpSession, () => Promise<unknown>>();
  /** Latest first. */
  #routes: Route[] = [];
  #extra: ExtraHeaders | undefined;

  constructor(tabId: string) {
    this.#tabId = tabId;
  }

  /** Whether every request must be paused. */
  get active(): boolean {
    return this.#routes.length > 0 || this.#extra !== undefined;
  }

  get routes(): readonly Route[] {
    return this.#routes;
  }

  get extraHeaders(): Readonly<ExtraHeaders> | undefined {
    return this.#extra;
  }

  follow(session: CdpSession, pauseRequests: () => Promise<unknown>): void {
    for (const each of this.#sessions.keys()) if (each.ended) this.#sessions.delete(each);
    this.#sessions.set(session, pauseRequests);
    if (this.active) this.#bypassCaches(session);
  }

  /** It replaces a route with the same pattern. */
  addRoute(route: Route): Promise<void> {
    const others = this.#routes.filter(({ pattern }) => pattern !== route.pattern);
    if (others.length >= BROWSER_LIMITS.routes)
      throw new DeskhandError('limit', `The tab has ${others.length} routes, which is the limit.`, 'Remove some.');
    this.#routes = [route, ...others];
    return this.#update();
  }

  /** With no pattern, all of them. */
  removeRoutes(wanted: string | undefined): Promise<void> {
    this.#routes = this.#routes.filter(({ pattern }) => pattern !== (wanted ?? pattern));
    return this.#update();
  }

  setHeaders(extra: ExtraHeaders): Promise<void> {
    this.#extra = extra.headers.length > 0 ? extra : undefined;
    return this.#update();
  }

  /** Answers a paused request or lets it go on. Each hop of a redirect is paused, and gets only its own headers. */
  resume(session: CdpSession, paused: Paused): void {
    const { requestId, request, frameId, resourceType } = paused;
    const extra = this.#extra;
    const origin = extra && URL.parse(request.url)?.origin;
    if (extra && resourceType === 'Document' && frameId === this.#tabId) extra.origin ??= origin;
    const route = this.#routes.find(({ pattern }) => matchesPattern(pattern, request.url));
    const headers = extra?.origin && extra.origin === origin ? withDefaults(extra.headers, request.headers) : undefined;
    if (route) answerWith(route, session, paused);
    else session.post('Fetch.continueRequest', { requestId, headers });
  }

  async #update(): Promise<void> {
    const updates = [...this.#sessions].map(([session, pauseRequests]) => {
      this.#bypassCaches(session);
      return pauseRequests();
    });
    // A frame may have gone.
    await Promise.allSettled(updates);
  }

  /** A request that the memory cache or a service worker answers is never paused. */
  #bypassCaches(session: CdpSession): void {
    session.post('Network.setCacheDisabled', { cacheDisabled: this.active });
    session.post('Network.setBypassServiceWorker', { bypass: this.active });
  }
}
