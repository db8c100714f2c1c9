import type { CdpSession } from '../browser/cdp/session.ts';
import type { AttachedTarget } from '../browser/tabs/target.ts';
import type { Identity } from './record.ts';

/** A process lets go of a page some time after the browser has told of it, and nothing tells when. */
const RENEWALS_MS = [0, 50, 250, 1000];

/**
 * Keeps the locale and the time zone on every process of a browser. Chrome gives each of the two to the first target of a
 * process that asks, refuses the others, and takes it from all of them when that first one goes. So they ask again then.
 */
export class RegionalOverrides {
  readonly #identity: Identity;
  readonly #sessions = new Set<CdpSession>();
  readonly #watched = new WeakSet<CdpSession>();
  #timers: NodeJS.Timeout[] = [];

  constructor(identity: Identity) {
    this.#identity = identity;
  }

  follow({ session, browserSession, tab }: AttachedTarget): void {
    this.#sessions.add(session);
    this.#ask(session);
    session.on('Page.frameNavigated', ({ frame }) => frame.parentId || this.#renew());
    // This is also how a service worker's stop is told.
    session.on('Inspector.targetCrashed', () => this.#renew());
    for (const parent of [session, tab && browserSession]) {
      if (!parent || this.#watched.has(parent)) continue;
      this.#watched.add(parent);
      parent.on('Target.detachedFromTarget', () => this.#renew());
    }
  }

  #renew(): void {
    if (this.#sessions.size < 2) return;
    for (const timer of this.#timers) clearTimeout(timer);
    this.#timers = RENEWALS_MS.map((ms) => setTimeout(() => this.#askAll(), ms).unref());
  }

  #askAll(): void {
    for (const session of this.#sessions) {
      if (session.ended) this.#sessions.delete(session);
      else this.#ask(session);
    }
  }

  #ask(session: CdpSession): void {
    session.post('Emulation.setLocaleOverride', { locale: this.#identity.locale });
    session.post('Emulation.setTimezoneOverride', { timezoneId: this.#identity.timezone });
  }
}
