// Links that lead out of their tab. One that is opened with the middle button or a modifier, which a page can feign,
// gets a tab that names no opener, and whose first request is on its way before the tab can be followed.
import type { Protocol } from 'devtools-protocol';
import type { Browser } from '../browser.ts';
import type { CdpSession } from '../cdp/session.ts';
import { quoteUrl } from './notices.ts';
import { Aftermath } from './pending-popups.ts';
import type { Opener, Tab } from './tab.ts';

/** How long after a link has asked for a tab a new one is taken to be its. */
const LINK_MS = 3_000;
const MOST_LINKS = 20;
const BROWSER_SCHEMES = /^(https?|about|blob|data|javascript|file|chrome[\w-]*|edge|brave):/;

export class Links {
  readonly #browser: Browser;
  /** The links that have asked for a tab. One that the pop-up blocker stops never gets it. */
  #asking: { opener: Opener; at: number }[] = [];
  /** The tabs whose first document is awaited, by id. */
  readonly #unfollowed = new Map<string, Tab>();
  #holding: Promise<unknown> | undefined;

  constructor(browser: Browser) {
    this.#browser = browser;
  }

  follow(tab: Tab, session: CdpSession): Promise<unknown> {
    session.on('Page.frameRequestedNavigation', ({ frameId, url, disposition }) => {
      if (url && !BROWSER_SCHEMES.test(url))
        tab.notice(`The page asked for ${quoteUrl(url)}, which is for another program.`);
      else if (disposition === 'newTab' || disposition === 'newWindow') {
        this.#asking = [...this.#asking.slice(-MOST_LINKS), { opener: { tab, frameId }, at: performance.now() }];
        tab.use(Aftermath).expectPopup(url);
      }
    });
    this.#holding ??= this.#holdDocuments();
    return this.#holding;
  }

  /** For a new tab that names no opener. A blank one, or a page of the browser's own, is no link's. */
  takeOpener({ url }: Protocol.Target.TargetInfo): Opener | undefined {
    if (/^(about|chrome|edge|brave):/.test(url)) return undefined;
    const latest = this.#asking.pop();
    return latest && performance.now() - latest.at < LINK_MS ? latest.opener : undefined;
  }

  guardFirstLoad(tab: Tab): void {
    const end = () => this.#unfollowed.delete(tab.id);
    this.#unfollowed.set(tab.id, tab);
    tab.events.once('navigated', end).once('closed', end);
  }

  /** Only the browser's own session sees such a request in time. */
  #holdDocuments(): Promise<unknown> {
    const { session, guard, interception } = this.#browser;
    return interception.add({
      pattern: { resourceType: 'Document' },
      take: (paused) => {
        const tab = this.#unfollowed.get(paused.frameId);
        if (tab) void guard.decide(session, paused, tab);
        return tab !== undefined;
      },
    });
  }
}
