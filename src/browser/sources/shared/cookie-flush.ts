import type { HubCommands } from './commands.ts';
import type { Owners } from './owners.ts';

const EVERY_MS = 1_000;
/** No site has this origin, so there is nothing to clear. */
const NO_COOKIES = { origin: 'https://deskhand.invalid', storageTypes: 'cookies' };

/**
 * Has a launched browser write its cookies to disk each second. By itself it does so every 30 s, and not when it is
 * terminated. CDP has no command for that, but clearing cookies ends with a commit, even when none was cleared.
 */
export class CookieFlush implements Disposable {
  readonly #commands: HubCommands;
  readonly #owners: Owners;
  readonly #timer = setInterval(() => void this.now(EVERY_MS), EVERY_MS).unref();
  #stopped = false;

  constructor(commands: HubCommands, owners: Owners) {
    this.#commands = commands;
    this.#owners = owners;
  }

  /** The command needs a tab's session, though not its page, which may hang. A tab that has crashed refuses it. */
  async now(ms: number): Promise<void> {
    const end = performance.now() + ms;
    for (const [sessionId] of this.#owners.tabSessions()) {
      const left = end - performance.now();
      if (left <= 0 || this.#stopped) return;
      if (await this.#commands.send('Storage.clearDataForOrigin', NO_COOKIES, { sessionId, ms: left / 2 })) return;
    }
  }

  [Symbol.dispose](): void {
    this.#stopped = true;
    clearInterval(this.#timer);
  }
}
