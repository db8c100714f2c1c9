// Tells the requests that an action started from those that the page makes anyway.
import { LRUCache } from 'lru-cache';
import type { TabListeners } from '../tabs/events.ts';
import type { PendingRequest } from './requests.ts';

/** The resource types that can change a snapshot when they arrive. */
const AWAITED = new Set(['Document', 'XHR', 'Fetch', 'Script', 'Stylesheet']);
/** A request that is made again this often, each time after the last has ended, is a poll. */
const POLL_REPEATS = 2;
const MAX_PATHS = 200;

const pathOf = ({ method, url }: PendingRequest) => `${method} ${url.split('?', 1)[0]?.slice(0, 300)}`;
/** Without the time or random number that keeps a poll out of caches. */
const addressOf = ({ method, url }: PendingRequest) => `${method} ${url.slice(0, 1000).replace(/\d{9,}/g, '')}`;

interface Watch {
  /** Whether a request in this frame can be the action's. */
  concerns(frameId: string | undefined): boolean;
  pending: Set<PendingRequest>;
  ended: Set<string>;
  repeats: Map<string, number>;
  /** Straight after input, even a request that the page also polls with is taken to be the action's. */
  prompt: boolean;
}

export class Traffic {
  /** How often each path has been asked for with no action under way. */
  readonly #idle = new LRUCache<string, number>({ max: MAX_PATHS });
  #watch: Watch | undefined;

  constructor(mainFrameId: string, events: TabListeners) {
    events.on('request', (request) => this.#started(request));
    events.on('requestEnded', (request) => {
      if (this.#watch?.pending.delete(request)) this.#watch.ended.add(addressOf(request));
    });
    events.on('navigated', ({ id }) => {
      if (id === mainFrameId) this.#idle.clear();
    });
  }

  /** The action's requests that are in flight. */
  get pending(): PendingRequest[] {
    return [...(this.#watch?.pending ?? [])];
  }

  set prompt(prompt: boolean) {
    if (!this.#watch) return;
    this.#watch.prompt = prompt;
    // New input may rightly ask for the same thing again.
    if (prompt) this.#watch.ended.clear();
    if (prompt) this.#watch.repeats.clear();
  }

  watch(concerns: Watch['concerns'], inFlight: Iterable<PendingRequest> = []): void {
    this.#watch = { concerns, pending: new Set(), ended: new Set(), repeats: new Map(), prompt: true };
    for (const request of inFlight) this.#started(request);
  }

  /** Stops waiting for a request that has taken too long. */
  abandon(request: PendingRequest): void {
    this.#watch?.pending.delete(request);
  }

  rest(): void {
    this.#watch = undefined;
  }

  #started(request: PendingRequest): void {
    if (!AWAITED.has(request.type)) return;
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
      if (request.type === 'Document' || watch.concerns(request.frameId)) watch.pending.add(request);
    }
  }
}
