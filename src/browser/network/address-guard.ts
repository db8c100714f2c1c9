import { lookup } from 'node:dns/promises';
import type { Protocol } from 'devtools-protocol';
import { LRUCache } from 'lru-cache';
import { DeskhandError } from '../../core/error.ts';
import { quoteUrl } from '../../core/text.ts';
import {
  type AddressRules,
  type Range,
  rangeOf,
  rangeWithoutDns,
  refusalByName,
  refusalByRange,
} from '../../policy/addresses.ts';
import type { CdpSession } from '../cdp/session.ts';
import type { RequestOverrides } from '../devtools/request-overrides.ts';

type Paused = Protocol.Fetch.RequestPausedEvent;
type Resolver = (hostname: string) => Promise<string[]>;

/** Delays the request for a page or frame that the rules allow. If it returns an error, the request is stopped. */
export type DocumentHook = (url: URL) => Promise<DeskhandError | undefined> | undefined;

/** What the guard needs from a tab. */
interface GuardedTab {
  readonly id: string;
  readonly session: CdpSession;
  readonly overrides: RequestOverrides;
  ancestorUrls(frameId: string | undefined): string[];
  reportFailure(error: DeskhandError, frameId?: string): void;
}

const MAX_CACHED = 500;
const LOOKUP_TTL_MS = 60_000;
/** Chrome normalises every spelling of an IP address before it matches these patterns. */
const NUMERIC_HOSTS = ['10.', '100.', '169.254.', '172.', '192.168.', '['].flatMap((start) =>
  ['http://', 'https://', 'http*://*@'].map((scheme) => `${scheme}${start}*`),
);

/** A name that does not resolve is left to the browser, whose error says more. */
export const systemResolver: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true }).catch(() => [])).map(({ address }) => address);

/** Enforces the address rules on one profile's tabs. */
export class AddressGuard {
  readonly #settings: AddressRules;
  readonly #resolve: Resolver | undefined;
  readonly #beforeDocument: DocumentHook | undefined;
  /** The origins that the agent itself has opened. */
  readonly #opened = new Set<string>();
  readonly #lookups = new LRUCache<string, Promise<Range>>({ max: MAX_CACHED, ttl: LOOKUP_TTL_MS });
  /** The address of each recent request, which is the source of the redirect that may follow it. */
  readonly #requestUrls = new LRUCache<string, string>({ max: MAX_CACHED });
  /** The hosts that have asked a frame to navigate since it last showed a web page. They may be another tab's. */
  readonly #initiators = new LRUCache<string, Set<string>>({ max: MAX_CACHED });

  /** With no `resolve`, as under a proxy, hosts are judged by their names alone. */
  constructor(settings: AddressRules, resolve: Resolver | undefined, beforeDocument?: DocumentHook) {
    this.#beforeDocument = beforeDocument;
    this.#settings = settings;
    this.#resolve = resolve;
  }

  /** Throws unless the agent may open `url`. */
  async admit(url: URL): Promise<void> {
    const refusal = await this.#refusal(url, async () => true);
    if (refusal) throw refusal;
    if (url.hostname) this.#opened.add(url.origin);
  }

  /** Checks a target's documents, and those of its other requests that a rule could refuse. The rest are not paused. */
  follow(session: CdpSession, tab: GuardedTab | undefined, rootId = tab?.id): Promise<unknown> {
    session.on('Fetch.requestPaused', (paused) => void this.decide(session, paused, tab));
    session.on('Network.responseReceived', (event) => void (tab && this.#verify(event, tab)));
    session.on('Page.frameRequestedNavigation', ({ frameId }) =>
      this.#initiators.set(frameId, new Set([...(this.#initiators.get(frameId) ?? []), ...ancestorHosts(tab, rootId)])),
    );
    session.on('Page.frameNavigated', ({ frame }) => frame.url.startsWith('http') && this.#initiators.delete(frame.id));
    tab?.overrides.follow(session, () => this.#pauseRequests(session, tab));
    return this.#pauseRequests(session, tab);
  }

  #pauseRequests(session: CdpSession, tab: GuardedTab | undefined): Promise<unknown> {
    const { onlyHost, blockHost } = this.#settings;
    const urls = onlyHost.length + blockHost.length > 0 || tab?.overrides.active ? ['*'] : NUMERIC_HOSTS;
    const patterns = [{ resourceType: 'Document' as const }, ...urls.map((urlPattern) => ({ urlPattern }))];
    return session.send('Fetch.enable', { patterns, handleAuthRequests: tab !== undefined });
  }

  /** Lets a paused request go on, or stops it and says why. */
  async decide(session: CdpSession, paused: Paused, tab: GuardedTab | undefined): Promise<void> {
    const { requestId, request, frameId, resourceType } = paused;
    const url = URL.parse(request.url);
    const isDocument = resourceType === 'Document';
    if (isDocument) this.#requestUrls.set(requestId, request.url);
    const redirectedFrom = this.#requestUrls.get(paused.redirectedRequestId ?? '');
    const sources = () =>
      redirectedFrom
        ? hostsOf([redirectedFrom])
        : [...this.#sources(frameId, tab), ...hostsOf([request.headers.Referer ?? ''])];
    const mayReachLoopback = async () => !isDocument || this.#mayReachLoopback(request.url, sources());
    // The browser's own pages, such as its PDF viewer, load parts of their own; no web page can.
    let refusal = url?.protocol.startsWith('http') ? await this.#refusal(url, mayReachLoopback, isDocument) : undefined;
    if (url && isDocument && tab) refusal ??= await this.#beforeDocument?.(url);
    if (!refusal)
      return tab ? tab.overrides.resume(session, paused) : session.post('Fetch.continueRequest', { requestId });
    tab?.reportFailure(
      blocked(isDocument ? quoteUrl(request.url) : 'a request', refusal),
      isDocument ? frameId : undefined,
    );
    // An aborted navigation leaves the page as it was.
    session.post('Fetch.failRequest', { requestId, errorReason: isDocument ? 'Aborted' : 'BlockedByClient' });
  }

  /** Checks a document's response, and navigates away if it should not have loaded. */
  async #verify({ type, response, frameId }: Protocol.Network.ResponseReceivedEvent, tab: GuardedTab): Promise<void> {
    const url = type === 'Document' ? URL.parse(response.url) : null;
    if (!url) return;
    // A prefetched document has no request to pause.
    const sources = response.fromPrefetchCache && this.#sources(frameId, tab);
    const unchecked = sources && (await this.#refusal(url, () => this.#mayReachLoopback(url.href, sources)));
    const refusal = unchecked || (await this.#refusalByRemoteAddress(url, response));
    if (!refusal) return;
    tab.reportFailure(blocked(quoteUrl(response.url), refusal), frameId);
    tab.session.post('Page.navigate', { url: 'about:blank' });
  }

  /** A name can resolve one way for us and another for the browser, so the address that answered is checked too. */
  async #refusalByRemoteAddress(url: URL, { remoteIPAddress, remotePort }: Protocol.Network.Response) {
    if (!this.#resolve || !remoteIPAddress || rangeWithoutDns(url.hostname)) return undefined;
    // A port other than the URL's means that the system's proxy answered.
    if (remotePort !== Number(url.port || (url.protocol === 'https:' ? 443 : 80))) return undefined;
    const range = rangeWithoutDns(remoteIPAddress) ?? 'public';
    if (range === (await this.#rangeOf(url.hostname))) return undefined;
    return refusalByRange(url, range, this.#opened.has(url.origin), this.#settings);
  }

  async #refusal(
    url: URL,
    mayReachLoopback: () => Promise<boolean>,
    resolves = true,
  ): Promise<DeskhandError | undefined> {
    const refusal = refusalByName(url, this.#settings);
    if (refusal || !url.hostname) return refusal;
    const range = resolves ? await this.#rangeOf(url.hostname) : (rangeWithoutDns(url.hostname) ?? 'public');
    return refusalByRange(url, range, range === 'loopback' && (await mayReachLoopback()), this.#settings);
  }

  /** The hosts of the pages that may have caused a navigation. */
  #sources(frameId: string | undefined, tab: GuardedTab | undefined): string[] {
    return [...ancestorHosts(tab, frameId), ...(this.#initiators.get(frameId ?? '') ?? [])];
  }

  async #mayReachLoopback(url: string, hosts: string[]): Promise<boolean> {
    if (this.#opened.has(new URL(url).origin)) return true;
    return (await Promise.all(hosts.map((host) => this.#rangeOf(host)))).every((range) => range === 'loopback');
  }

  async #rangeOf(hostname: string): Promise<Range> {
    const evident = rangeWithoutDns(hostname);
    if (evident || !this.#resolve) return evident ?? 'public';
    const known = this.#lookups.get(hostname);
    if (known) return known;
    const range = this.#resolve(hostname).then(rangeOf);
    this.#lookups.set(hostname, range);
    return range;
  }
}

function ancestorHosts(tab: GuardedTab | undefined, frameId: string | undefined): string[] {
  return hostsOf(tab?.ancestorUrls(frameId) ?? []);
}

function hostsOf(addresses: string[]): string[] {
  return addresses.flatMap((address) => URL.parse(address.replace(/^blob:/, ''))?.hostname || []);
}

function blocked(what: string, { message, remedy }: DeskhandError): DeskhandError {
  return new DeskhandError('refused', `Blocked ${what}. ${message}`, remedy);
}
