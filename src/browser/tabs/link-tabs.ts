// A link that is opened with the middle button or a modifier key (which a page can simulate) gets a tab with no
// `openerId`, and that tab's first request goes out before we can attach to it. This file finds the opener and puts
// that first request through the address guard.
import type { Protocol } from 'devtools-protocol';
import { quoteUrl } from '../../core/text.ts';
import type { CdpSession } from '../cdp/session.ts';
import type { AddressGuard } from '../network/address-guard.ts';
import type { Interception } from '../network/interception.ts';
import { LINK_MS, mayBeLinkTab } from './link-timing.ts';
import type { Opener, Tab } from './tab.ts';

const MAX_LINKS = 20;
const BROWSER_SCHEMES = /^(https?|about|blob|data|javascript|file|chrome[\w-]*|edge|brave):/;

export class LinkTabs {
  readonly #browserSession: CdpSession;
  readonly #guard: AddressGuard;
  readonly #interception: Interception;
  /** The links that have asked for a tab. One that the pop-up blocker stops never gets it. */
  #requested: { opener: Opener; at: number }[] = [];
  /** The tabs that have not loaded their first document yet, by id. */
  readonly #firstLoads = new Map<string, Tab>();
  #intercepting: Promise<unknown> | undefined;

  constructor(browserSession: CdpSession, guard: AddressGuard, interception: Interception) {
    this.#browserSession = browserSession;
    this.#guard = guard;
    this.#interception = interception;
  }

  follow(tab: Tab, session: CdpSession): Promise<unknown> {
    session.on('Page.frameRequestedNavigation', ({ frameId, url, disposition }) => {
      if (url && !BROWSER_SCHEMES.test(url))
        tab.notice(`The page asked for ${quoteUrl(url)}, which is for another program.`);
      else if (disposition === 'newTab' || disposition === 'newWindow') {
        this.#requested = [...this.#requested.slice(-MAX_LINKS), { opener: { tab, frameId }, at: performance.now() }];
        tab.pendingPopups.expectPopup(url);
      }
    });
    this.#intercepting ??= this.#interceptDocuments();
    return this.#intercepting;
  }

  /** The opener of a new tab that has no `openerId`. */
  takeOpener(info: Protocol.Target.TargetInfo): Opener | undefined {
    if (!mayBeLinkTab(info)) return undefined;
    const latest = this.#requested.pop();
    return latest && performance.now() - latest.at < LINK_MS ? latest.opener : undefined;
  }

  guardFirstLoad(tab: Tab): void {
    const end = () => this.#firstLoads.delete(tab.id);
    this.#firstLoads.set(tab.id, tab);
    tab.events.once('navigated', end).once('closed', end);
  }

  /** Only the browser's own session can pause such a request in time. */
  #interceptDocuments(): Promise<unknown> {
    return this.#interception.add({
      pattern: { resourceType: 'Document' },
      take: (paused) => {
        const tab = this.#firstLoads.get(paused.frameId);
        if (tab) void this.#guard.decide(this.#browserSession, paused, tab);
        return tab !== undefined;
      },
    });
  }
}
