import type { App } from '../app/app.ts';
import type { Call } from '../core/call.ts';
import { codeOf, DeskhandError, messageOf } from '../core/error.ts';
import { Queue } from '../core/queue.ts';
import { quote } from '../core/text.ts';
import type { Browser } from './browser.ts';
import { Seat } from './instance.ts';
import { defaultSpec, temporarySpec } from './sources/default-profile.ts';
import { type BrowserSpec, DEFAULT_PROFILE } from './sources/spec.ts';
import { awaitCrashNews, chooseTab, type Where } from './tabs/choose.ts';
import { takeNews } from './tabs/collect-notices.ts';
import { type TabWork, visit } from './tabs/run-on-tab.ts';
import type { Tab } from './tabs/tab.ts';

/** How long a browser has to save its state: when asked to stop, and when the server must be gone in 2 s. */
const STOP_MS = 10_000;
const EXIT_MS = 1_300;

const keyOf = (name: string) => name.normalize().toLowerCase();

/** Every browser of this server, by profile, and the way from a call's arguments to its tab. */
export class Browsers {
  readonly #app: App;
  readonly #seats = new Map<string, Seat>();
  /** For each profile, the line in which calls find their tab, so that they reach it in the order that they came. */
  readonly #admissions = new Map<string, Queue>();
  #closed = false;

  constructor(app: App) {
    this.#app = app;
  }

  /** Starts a profile's browser, unless it is running. */
  async start(spec: BrowserSpec): Promise<Browser> {
    if (this.#closed) throw new DeskhandError('unavailable', 'The server is shutting down.');
    const key = keyOf(spec.name);
    const earlier = this.#seats.get(key);
    if (earlier?.stopping) await this.stop(spec.name).catch(() => {});
    let seat = this.#seats.get(key);
    try {
      seat ??= new Seat(this.#app, spec);
      this.#seats.set(key, seat);
      return await seat.open();
    } catch (error) {
      if (!seat) await spec.stopped?.();
      else if (!seat.browser) await this.stop(spec.name);
      throw error;
    }
  }

  /** Closes a launched browser, or lets go of another. False if it was not started. */
  async stop(name: string, ms = STOP_MS): Promise<boolean> {
    const seat = this.#seats.get(keyOf(name));
    try {
      await seat?.stop(ms);
    } finally {
      if (this.#seats.get(keyOf(name)) === seat) this.#seats.delete(keyOf(name));
    }
    return seat !== undefined;
  }

  /** The browser of a started profile. If that has crashed, the next call starts it again. */
  running(name: string): Browser | undefined {
    return this.#seats.get(keyOf(name))?.browser;
  }

  /** The profile that a call means. */
  profileOf(where: Where): string {
    const implied = this.#implied(where)?.browser.name;
    if (where.profile === undefined) {
      const named = [...this.#seats.values()].map(({ spec }) => spec.name).filter((name) => name !== DEFAULT_PROFILE);
      if (implied !== undefined || named.length === 0) return implied ?? DEFAULT_PROFILE;
      const names = [DEFAULT_PROFILE, ...named].map(quote).join(', ');
      throw new DeskhandError(
        'ambiguous',
        'A named profile is running, so say which is meant.',
        `Pass profile: ${names}.`,
      );
    }
    if (implied !== undefined && keyOf(implied) !== keyOf(where.profile)) {
      throw new DeskhandError(
        'bad_argument',
        `That tab belongs to the profile ${quote(implied)}, not ${quote(where.profile)}.`,
      );
    }
    if (keyOf(where.profile) === DEFAULT_PROFILE) return DEFAULT_PROFILE;
    return this.#seats.get(keyOf(where.profile))?.spec.name ?? notStarted(where.profile);
  }

  /** The tab that a call means, if it exists yet. Starts nothing. */
  peek(where: Where): Tab | undefined {
    const tab = this.#implied(where) ?? this.running(this.profileOf(where))?.selected;
    return tab?.session.ended ? undefined : tab;
  }

  /** Runs `work` after the profile's earlier calls have found their tabs, and before the later ones do. */
  async inTurn<T>(where: Where, call: Call, work: (profile: string) => Promise<T>): Promise<T> {
    const profile = this.profileOf(where);
    const admission = this.#admissions.get(profile) ?? new Queue();
    this.#admissions.set(profile, admission);
    return admission.run(call.deadline, () => call.deadline.race(work(profile)));
  }

  /** For short work on a browser as a whole. */
  withBrowser<T>(where: Where, call: Call, work: (browser: Browser) => Promise<T>): Promise<T> {
    return this.inTurn(where, call, async (profile) => {
      const browser = await this.#open(profile);
      try {
        return await work(browser);
      } finally {
        call.notices.push(...takeNews(browser));
      }
    });
  }

  /** Runs `work` on the tab that a call means, after the earlier calls for that tab. */
  async withTab<T>(where: Where, call: Call, work: TabWork<T>): Promise<T> {
    const { visiting } = await this.inTurn(where, call, async (profile) => {
      await awaitCrashNews(where, call, () => this.running(profile)?.session.send('Browser.getVersion'));
      const browser = await this.#open(profile);
      try {
        const tab = await chooseTab(browser, where, this.#implied(where));
        call.deadline.check();
        return { visiting: visit(tab, call, where, work) };
      } catch (error) {
        call.notices.push(...takeNews(browser));
        throw error;
      }
    });
    return visiting;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#seats.keys()].map((name) => this.stop(name, EXIT_MS)));
  }

  async #open(profile: string): Promise<Browser> {
    const seat = this.#seats.get(keyOf(profile));
    const browser = await (seat && !seat.stopping ? seat.open() : this.#startDefault(profile));
    browser.usedAt = new Date();
    return browser;
  }

  async #startDefault(profile: string): Promise<Browser> {
    if (profile !== DEFAULT_PROFILE) notStarted(profile);
    return this.start(defaultSpec(this.#app.settings)).catch((error: unknown) => {
      if (codeOf(error) !== 'in_use') throw error;
      return this.start(temporarySpec(messageOf(error).split('\n', 1).join()));
    });
  }

  /** The tab that a call's `target_id` or refs name. An unknown `target_id` may yet be found once attached. */
  #implied({ target_id, refs = [] }: Where): Tab | undefined {
    const tabs = [...this.#seats.values()].flatMap(({ browser }) => browser?.tabs ?? []);
    const named = target_id === undefined ? undefined : tabs.find(({ id }) => id === target_id.trim().toUpperCase());
    const owners = refs.map((ref) => {
      const owner = tabs.find((tab) => tab.hasRef(ref));
      if (owner) return owner;
      const cause = `The ref @${ref} is stale: it belongs to no open tab.`;
      throw new DeskhandError('stale_ref', cause, 'Take a new snapshot with browser_snapshot.');
    });
    const [tab, other] = new Set(named ? [named, ...owners] : owners);
    if (tab && other) {
      throw new DeskhandError(
        'bad_argument',
        `The call names two tabs, ${tab.id} and ${other.id}: a ref works only in its own.`,
      );
    }
    return tab;
  }
}

function notStarted(profile: string): never {
  throw new DeskhandError('not_found', `The profile ${quote(profile)} is not started.`, 'Start it with profile_start.');
}
