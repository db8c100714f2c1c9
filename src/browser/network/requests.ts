import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/session.ts';
import { BROWSER_LIMITS } from '../limits.ts';
import type { Frames } from '../tabs/frames.ts';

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
  /** It may change something on the server. */
  readonly writes: boolean;
  /** When its headers, or the last part of its body, came. */
  heardAt?: number;
  /** Its body is coming in parts, and not all with the headers. */
  streams?: boolean;
  /** It ended with no response. */
  failed?: boolean;
}

const STREAM_GAP_MS = 20;
const READING_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);
/** Beacons and the like report to the site, and are no part of what the person asked for. */
const WRITING_TYPES = new Set(['Document', 'XHR', 'Fetch']);

/** The response that gave the main frame its last document. */
export interface DocumentResponse {
  readonly loaderId: string;
  readonly status: number;
}

interface RequestListener {
  started(request: PendingRequest): void;
  ended(request: PendingRequest): void;
  /** The main frame's document got no response. */
  documentFailed(url: URL, errorText: string): void;
}

/** The requests that a tab has in flight, in all its frames. */
export class RequestTracker {
  readonly #frames: Frames;
  readonly #listener: RequestListener;
  readonly #inFlight = new Map<string, PendingRequest>();
  #response: DocumentResponse | undefined;

  constructor(frames: Frames, listener: RequestListener) {
    this.#frames = frames;
    this.#listener = listener;
  }

  get inFlight(): ReadonlyMap<string, PendingRequest> {
    return this.#inFlight;
  }

  get response(): DocumentResponse | undefined {
    return this.#response;
  }

  /** The URL that the main frame has requested and has had no response from yet. */
  get pendingUrl(): string | undefined {
    return this.#inFlight.values().find((request) => this.#isMainDocument(request) && !request.status)?.url;
  }

  follow(session: CdpSession): void {
    session.on('Page.frameDetached', () => this.dropOrphans());
    session.on('Network.requestWillBeSent', (event) => this.#start(event));
    session.on('Network.responseReceived', (event) => {
      const { status } = event.response;
      const request = this.#inFlight.get(event.requestId);
      if (request) Object.assign(request, { status, heardAt: performance.now() });
      if (this.#isMainDocument(event)) this.#response = { loaderId: event.loaderId, status };
    });
    session.on('Network.dataReceived', ({ requestId }) => {
      const request = this.#inFlight.get(requestId);
      const now = performance.now();
      if (request?.heardAt === undefined) return;
      request.streams ||= now - request.heardAt > STREAM_GAP_MS;
      request.heardAt = now;
    });
    session.on('Network.loadingFinished', ({ requestId }) => this.#end(requestId));
    session.on('Network.loadingFailed', ({ requestId, errorText, canceled }) => {
      const request = this.#inFlight.get(requestId);
      if (request) request.failed = request.status === undefined;
      if (request && this.#isMainDocument(request) && !canceled && request.status === undefined)
        this.#listener.documentFailed(new URL(request.url), errorText);
      this.#end(requestId);
    });
  }

  /** Ends the requests of documents that have gone. Chrome sends no event for them. */
  dropOrphans(): void {
    for (const { id, type, frameId, loaderId } of this.#inFlight.values()) {
      const frame = frameId === undefined ? undefined : this.#frames.get(frameId);
      if (!frame || (type !== 'Document' && frame.loaderId !== loaderId)) this.#end(id);
    }
  }

  clear(): void {
    this.#inFlight.clear();
  }

  #isMainDocument({ type, frameId }: { type: string; frameId?: string }): boolean {
    return type === 'Document' && frameId === this.#frames.main.id;
  }

  #start(event: Protocol.Network.RequestWillBeSentEvent): void {
    const { requestId: id, type = 'Other', frameId, loaderId } = event;
    const { url, method } = event.request;
    const redirected = this.#inFlight.get(id);
    if (redirected) redirected.url = url;
    // Only the worker's own session is told when a worker's script has loaded.
    if (redirected || (loaderId === '' && type === 'Script')) return;
    const writes = !READING_METHODS.has(method) && WRITING_TYPES.has(type);
    const request = { id, url, method, type, frameId, loaderId, writes, startedAt: performance.now() };
    this.#inFlight.set(id, request);
    if (this.#inFlight.size > BROWSER_LIMITS.requestsInFlight) this.#end(this.#inFlight.keys().next().value ?? id);
    this.#listener.started(request);
  }

  #end(id: string): void {
    const request = this.#inFlight.get(id);
    if (!request) return;
    this.#inFlight.delete(id);
    this.#listener.ended(request);
  }
}
