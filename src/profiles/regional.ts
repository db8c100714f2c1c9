import type { CdpSession } from '../browser/cdp/session.ts';
import type { AttachedTarget } from '../browser/tabs/target.ts';
import type { Identity } from './record.ts';

/** A renderer releases a target some time after the detach event, and sends no event when it does. */
const REAPPLY_DELAYS_MS = [0, 50, 250, 1000];

/**
 * Keeps the locale and time zone overrides on every renderer process. Chrome lets only one target in a process own each
 * override, and clears it for the whole process when that target goes. The remaining targets then set it again.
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
    this.#apply(session);
    session.on('Page.frameNavigated', ({ frame }) => frame.parentId || this.#reapplySoon());
    // Chrome also sends this event when a service worker stops.
    session.on('Inspector.targetCrashed', () => this.#reapplySoon());
    for (const parent of [session, tab && browserSession]) {
      if (!parent || this.#watched.has(parent)) continue;
      this.#watched.add(parent);
      parent.on('Target.detachedFromTarget', () => this.#reapplySoon());
    }
  }

  #reapplySoon(): void {
    if (this.#sessions.size < 2) return;
    for (const timer of this.#timers) clearTimeout(timer);
    this.#timers = REAPPLY_DELAYS_MS.map((ms) => setTimeout(() => this.#applyToAll(), ms).unref());
  }

  #applyToAll(): void {
    for (const session of this.#sessions) {
      if (session.ended) this.#sessions.delete(session);
      else this.#apply(session);
    }
  }

  #apply(session: CdpSession): void {
    session.post('Emulation.setLocaleOverride', { locale: this.#identity.locale });
    session.post('Emulation.setTimezoneOverride', { timezoneId: this.#identity.timezone });
  }
}
