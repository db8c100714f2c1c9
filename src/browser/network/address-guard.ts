import { lookup } from 'node:dns/promises';
import type { Protocol } from 'devtools-protocol';
import { DeskhandError } from '../../core/error.ts';
import {
  type AddressRules,
  type Range,
  rangeOf,
  rangeWithoutDns,
  refusalByName,
  refusalByRange,
} from '../../policy/addresses.ts';
import type { CdpSession } from '../cdp/session.ts';
import { quoteUrl } from '../tabs/notices.ts';
import type { Tab } from '../tabs/tab.ts';

type Paused = Protocol.Fetch.RequestPausedEvent;
type Resolver = (hostname: string) => Promise<string[]>;

const REMEMBERED = 500;
const LOOKUP_LASTS_MS = 60_000;
/** Chrome has put every spelling of an IP address into its plain form before it matches these. */
const NUMERIC_HOSTS = ['10.', '100.', '169.254.', '172.', '192.168.', '['].flatMap((start) =>
  ['http://', 'https://', 'http*://*@'].map((scheme) => `${scheme}${start}*`),
);

/** A name that does not resolve is left to the browser, whose error says more. */
export const systemResolver: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true }).catch(() => [])).map(({ address }) => address);

/** Holds one profile's tabs to the address rules. */
export class AddressGuard {
  readonly #settings: AddressRules;
  readonly #resolve: Resolver | undefined;
  /** The origins that the agent itself has opened. */
  readonly #opened = new Set<string>();
  readonly #lookups = new Map<string, { at: number; range: Promise<Range> }>();
  /** The address of each recent request, which is the source of the redirect that may follow it. */
  readonly #hops = new Map<string, string>();
  /** The hosts that have asked a frame to navigate since it last showed a web page. They may be another tab's. */
  readonly #askers = new Map<string, Set<string>>();

  /** With no `resolve`, as under a proxy, hosts are judged by their names alone. */
  constructor(settings: AddressRules, resolve: Resolver | undefined) {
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
  follow(session: CdpSession, tab: Tab | undefined, rootId = tab?.id): Promise<unknown> {
    session.on('Fetch.requestPaused', (paused) => void this.decide(session, paused, tab));
    session.on('Network.responseReceived', (event) => void (tab && this.#verify(event, tab)));
    session.on('Page.frameRequestedNavigation', ({ frameId }) =>
      remember(this.#askers, frameId, new Set([...(this.#askers.get(frameId) ?? []), ...hostsAround(tab, rootId)])),
    );
    session.on('Page.frameNavigated', ({ frame }) => frame.url.startsWith('http') && this.#askers.delete(frame.id));
    const { onlyHost, blockHost } = this.#settings;
    const urls = onlyHost.length + blockHost.length > 0 ? ['*'] : NUMERIC_HOSTS;
    const patterns = [{ resourceType: 'Document' as const }, ...urls.map((urlPattern) => ({ urlPattern }))];
    return session.send('Fetch.enable', { patterns, handleAuthRequests: tab !== undefined });
  }

  /** Lets a paused request go on, or stops it and says why. */
  async decide(session: CdpSession, paused: Paused, tab: Tab | undefined): Promise<void> {
    const { requestId, request, frameId, resourceType } = paused;
    const url = URL.parse(request.url);
    const isDocument = resourceType === 'Document';
    if (isDocument) remember(this.#hops, requestId, request.url);
    const hop = this.#hops.get(paused.redirectedRequestId ?? '');
    const sources = () =>
      hop ? hostsOf([hop]) : [...this.#sources(frameId, tab), ...hostsOf([request.headers.Referer ?? ''])];
    const invited = async () => !isDocument || this.#invited(request.url, sources());
    // The browser's own pages, such as its PDF viewer, load parts of their own; no web page can.
    let refusal = url?.protocol.startsWith('http') ? await this.#refusal(url, invited, isDocument) : undefined;
    if (url && isDocument) refusal ??= await tab?.browser.spec.beforeDocument?.(url);
    if (!refusal) return session.post('Fetch.continueRequest', { requestId });
    tab?.reportFailure(
      blocked(isDocument ? quoteUrl(request.url) : 'a request', refusal),
      isDocument ? frameId : undefined,
    );
    // An aborted navigation leaves the page as it was.
    session.post('Fetch.failRequest', { requestId, errorReason: isDocument ? 'Aborted' : 'BlockedByClient' });
  }

  /** Leaves a page that got past the check of its request. */
  async #verify({ type, response, frameId }: Protocol.Network.ResponseReceivedEvent, tab: Tab): Promise<void> {
    const url = type === 'Document' ? URL.parse(response.url) : null;
    if (!url) return;
    // A page can have the next one fetched ahead, and then no request is paused.
    const sources = response.fromPrefetchCache && this.#sources(frameId, tab);
    const unchecked = sources && (await this.#refusal(url, () => this.#invited(url.href, sources)));
    const refusal = unchecked || (await this.#refusalByAnswer(url, response));
    if (!refusal) return;
    tab.reportFailure(blocked(quoteUrl(response.url), refusal), frameId);
    tab.session.post('Page.navigate', { url: 'about:blank' });
  }

  /** A name can resolve one way for us and another for the browser, so the address that answered is checked too. */
  async #refusalByAnswer(url: URL, { remoteIPAddress, remotePort }: Protocol.Network.Response) {
    if (!this.#resolve || !remoteIPAddress || rangeWithoutDns(url.hostname)) return undefined;
    // Another port than the address names is that of the system's proxy.
    if (remotePort !== Number(url.port || (url.protocol === 'https:' ? 443 : 80))) return undefined;
    const range = rangeWithoutDns(remoteIPAddress) ?? 'public';
    if (range === (await this.#rangeOf(url.hostname))) return undefined;
    return refusalByRange(url, range, this.#opened.has(url.origin), this.#settings);
  }

  async #refusal(url: URL, invited: () => Promise<boolean>, resolves = true): Promise<DeskhandError | undefined> {
    const refusal = refusalByName(url, this.#settings);
    if (refusal || !url.hostname) return refusal;
    const range = resolves ? await this.#rangeOf(url.hostname) : (rangeWithoutDns(url.hostname) ?? 'public');
    return refusalByRange(url, range, range === 'loopback' && (await invited()), this.#settings);
  }

  /** The hosts of the pages that may have caused a navigation. */
  #sources(frameId: string | undefined, tab: Tab | undefined): string[] {
    return [...hostsAround(tab, frameId), ...(this.#askers.get(frameId ?? '') ?? [])];
  }

  async #invited(url: string, hosts: string[]): Promise<boolean> {
    if (this.#opened.has(new URL(url).origin)) return true;
    return (await Promise.all(hosts.map((host) => this.#rangeOf(host)))).every((range) => range === 'loopback');
  }

  async #rangeOf(hostname: string): Promise<Range> {
    const evident = rangeWithoutDns(hostname);
    if (evident || !this.#resolve) return evident ?? 'public';
    const known = this.#lookups.get(hostname);
    if (known && performance.now() - known.at < LOOKUP_LASTS_MS) return known.range;
    const range = this.#resolve(hostname).then(rangeOf);
    remember(this.#lookups, hostname, { at: performance.now(), range });
    return range;
  }
}

function hostsAround(tab: Tab | undefined, frameId: string | undefined): string[] {
  return hostsOf(tab?.pagesAround(frameId) ?? []);
}

function hostsOf(addresses: string[]): string[] {
  return addresses.flatMap((address) => URL.parse(address.replace(/^blob:/, ''))?.hostname || []);
}

function blocked(what: string, { message, remedy }: DeskhandError): DeskhandError {
  return new DeskhandError('refused', `Blocked ${what}. ${message}`, remedy);
}

function remember<T>(map: Map<string, T>, key: string, value: T): void {
  map.set(key, value);
  if (map.size > REMEMBERED) map.delete(map.keys().next().value ?? key);
}
