// Tells the requests that an action started from those that the page makes anyway.
import { LRUCache } from 'lru-cache';
import type { TabListeners } from '../tabs/events.ts';
import type { PendingRequest } from './requests.ts';

/** The resource types that can change a snapshot when they arrive. */
const AWAITED = new Set(['Document', 'XHR', 'Fetch', 'Script', 'Stylesheet']);
/** A request that is made again this often, each time after the last has ended, is a poll. */
const POLL_REPEATS = 2;
/** A long poll is held open for at least `heldMs` when there is no news, and is made again within `gapMs` of its end. */
const LONG_POLL = { heldMs: 1000, gapMs: 250 };
const MAX_PATHS = 200;
const MAX_WRITES = 20;
/** Paths that report on the visitor, and bring nothing back. */
const TELEMETRY =
  /[/._-](analytics|telemetry|beacon|collect|track(ing)?|pixel|rum|envelope|heartbeat|matomo|piwik)(\.\w+)?\/?$|\/(analytics|telemetry)\//i;

const pathOf = ({ method, url }: PendingRequest) => `${method} ${url.split('?', 1)[0]?.slice(0, 300)}`;
/** Without the time or random number that keeps a poll out of caches. */
const addressOf = ({ method, url }: PendingRequest) => `${method} ${url.slice(0, 1000).replace(/\d{9,}/g, '')}`;

interface Watch {
  /** Whether a request in this frame can be the action's. */
  concerns(frameId: string | undefined): boolean;
  pending: Set<PendingRequest>;
  /** The pending requests of the other frames. */
  elsewhere: Set<PendingRequest>;
  writes: PendingRequest[];
  endings: number;
  ended: Set<string>;
  repeats: Map<string, number>;
  /** Straight after input, or after a write has been answered, even a request that the page also polls with is taken to be the action's. */
  prompt: boolean;
}

export class Traffic {
  /** How often each path has been asked for with no action under way. */
  readonly #idle = new LRUCache<string, number>({ max: MAX_PATHS });
  /** The paths whose responses have changed nothing on the page. */
  readonly #silent = new LRUCache<string, true>({ max: MAX_PATHS });
  /** When a long poll last ended, by its path. */
  readonly #longPollEnds = new LRUCache<string, number>({ max: MAX_PATHS });
  readonly #longPolls = new WeakSet<PendingRequest>();
  #watch: Watch | undefined;

  constructor(mainFrameId: string, events: TabListeners) {
    events.on('request', (request) => this.#started(request));
    events.on('requestEnded', (request) => {
      const watch = this.#watch;
      watch?.elsewhere.delete(request);
      if (!watch?.pending.delete(request)) return this.#endedUnwatched(request);
      watch.ended.add(addressOf(request));
      watch.endings++;
      watch.prompt ||= request.writes;
    });
    events.on('navigated', ({ id }) => {
      if (id === mainFrameId) this.#idle.clear();
    });
  }

  /** The action's requests that are in flight. */
  get pending(): PendingRequest[] {
    return [...(this.#watch?.pending ?? [])];
  }

  /** The writing requests that the action has started, in any frame. */
  get writes(): PendingRequest[] {
    return this.#watch?.writes ?? [];
  }

  /** How many of the action's requests have ended. */
  get endings(): number {
    return this.#watch?.endings ?? 0;
  }

  set prompt(prompt: boolean) {
    if (!this.#watch) return;
    this.#watch.prompt = prompt;
    // New input may rightly ask for the same thing again.
    if (prompt) this.#watch.ended.clear();
    if (prompt) this.#watch.repeats.clear();
    if (prompt) this.#longPollEnds.clear();
  }

  /** Takes the requests of all frames for the action's, from those in flight on. */
  widen(): void {
    const watch = this.#watch;
    if (!watch) return;
    watch.concerns = () => true;
    for (const request of watch.elsewhere) watch.pending.add(request);
  }

  isTelemetry({ url }: PendingRequest): boolean {
    return TELEMETRY.test(URL.parse(url)?.pathname ?? '');
  }

  /** Whether its response is known to bring nothing that the page would show. */
  isSilent(request: PendingRequest): boolean {
    return this.#silent.has(pathOf(request)) || this.isTelemetry(request);
  }

  markAsSilent(requests: PendingRequest[]): void {
    for (const request of requests) this.#silent.set(pathOf(request), true);
  }

  watch(concerns: Watch['concerns'], inFlight: Iterable<PendingRequest> = []): void {
    const requests = { pending: new Set<PendingRequest>(), elsewhere: new Set<PendingRequest>(), writes: [] };
    this.#watch = { concerns, ...requests, endings: 0, ended: new Set(), repeats: new Map(), prompt: true };
    for (const request of inFlight) this.#started(request);
  }

  /** Stops waiting for a request that has taken too long. */
  abandon(request: PendingRequest): void {
    this.#watch?.pending.delete(request);
  }

  rest(): void {
    this.#watch = undefined;
  }

  #endedUnwatched(request: PendingRequest): void {
    const now = performance.now();
    if (this.#longPolls.has(request) || (request.status && now - request.startedAt >= LONG_POLL.heldMs))
      this.#longPollEnds.set(pathOf(request), now);
  }

  /** Whether it carries on a long poll that no action is waiting for. It would hold the answer until the next news. */
  #continuesLongPoll(request: PendingRequest): boolean {
    const endedAt = this.#longPollEnds.get(pathOf(request)) ?? -Infinity;
    if (request.writes || request.type === 'Document' || request.startedAt - endedAt > LONG_POLL.gapMs) return false;
    this.#longPolls.add(request);
    return true;
  }

  #started(request: PendingRequest): void {
    if (!AWAITED.has(request.type) || this.#continuesLongPoll(request)) return;
    const watch = this.#watch;
    const idle = this.#idle.get(pathOf(request)) ?? 0;
    if (!watch) {
      this.#idle.set(pathOf(request), idle + 1);
      return;
    }
    const address = addressOf(request);
    const repeats = (watch.repeats.get(address) ?? 0) + (watch.ended.has(address) ? 1 : 0);
    watch.repeats.set(address, repeats);
    if (repeats >= POLL_REPEATS) this.#idle.set(pathOf(request), POLL_REPEATS);
    else if (watch.prompt || idle < POLL_REPEATS) {
      (request.type === 'Document' || watch.concerns(request.frameId) ? watch.pending : watch.elsewhere).add(request);
      if (request.writes && !this.isTelemetry(request) && watch.writes.push(request) > MAX_WRITES) watch.writes.shift();
    }
  }
}
