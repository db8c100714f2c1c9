import type { App } from '../app/app.ts';
import type { Call } from '../core/call.ts';
import { codeOf, DeskhandError, messageOf } from '../core/error.ts';
import { Queue } from '../core/queue.ts';
import { quote } from '../core/text.ts';
import type { Browser } from './browser.ts';
import { defaultSpec, temporarySpec } from './default-profile.ts';
import { BrowserInstance, type InstanceSpec } from './instance.ts';
import { DEFAULT_PROFILE } from './sources/spec.ts';
import { chooseTab, survivesCrash, type Where, waitForCrashEvent } from './tabs/choose.ts';
import { collectNotices } from './tabs/collect-notices.ts';
import { runOnTab, type TabWork } from './tabs/run-on-tab.ts';
import type { Tab } from './tabs/tab.ts';

/** How long a browser has to save its state: when asked to stop, and when the server must be gone in 2 s. */
const STOP_MS = 10_000;
const EXIT_MS = 1_300;

const keyOf = (name: string) => name.normalize().toLowerCase();

/** This server's browsers, by profile. Finds the tab that a call's arguments mean. */
export class Browsers {
  readonly #app: App;
  readonly #instances = new Map<string, BrowserInstance>();
  /** For each profile, the queue in which calls choose their tab, so that they reach it in order of arrival. */
  readonly #queues = new Map<string, Queue>();
  #closed = false;

  constructor(app: App) {
    this.#app = app;
  }

  /** Starts a profile's browser, unless it is running. */
  async start(spec: InstanceSpec): Promise<Browser> {
    if (this.#closed) throw new DeskhandError('unavailable', 'The server is shutting down.');
    const key = keyOf(spec.name);
    const earlier = this.#instances.get(key);
    if (earlier?.stopping) await this.stop(spec.name).catch(() => {});
    let instance = this.#instances.get(key);
    try {
      instance ??= new BrowserInstance(this.#app, spec);
      this.#instances.set(key, instance);
      return await instance.open();
    } catch (error) {
      if (!instance) await spec.stopped?.();
      else if (!instance.browser) await this.stop(spec.name);
      throw error;
    }
  }

  /** Closes a launched browser, or disconnects from any other. False if it was not started. */
  async stop(name: string, ms = STOP_MS): Promise<boolean> {
    const instance = this.#instances.get(keyOf(name));
    try {
      await instance?.stop(ms);
    } finally {
      if (this.#instances.get(keyOf(name)) === instance) this.#instances.delete(keyOf(name));
    }
    return instance !== undefined;
  }

  /** The browser of a started profile. If that has crashed, the next call starts it again. */
  running(name: string): Browser | undefined {
    return this.#instances.get(keyOf(name))?.browser;
  }

  /** The profile that a call means. */
  profileOf(where: Where): string {
    const ofTab = this.#namedTab(where)?.profile;
    if (where.profile === undefined) {
      const named = [...this.#instances.values()]
        .map(({ spec }) => spec.name)
        .filter((name) => name !== DEFAULT_PROFILE);
      if (ofTab !== undefined || named.length === 0) return ofTab ?? DEFAULT_PROFILE;
      const names = [DEFAULT_PROFILE, ...named].map(quote).join(', ');
      throw new DeskhandError(
        'ambiguous',
        'A named profile is running, so say which is meant.',
        `Pass profile: ${names}.`,
      );
    }
    if (ofTab !== undefined && keyOf(ofTab) !== keyOf(where.profile)) {
      throw new DeskhandError(
        'bad_argument',
        `That tab belongs to the profile ${quote(ofTab)}, not ${quote(where.profile)}.`,
      );
    }
    if (keyOf(where.profile) === DEFAULT_PROFILE) return DEFAULT_PROFILE;
    return this.#instances.get(keyOf(where.profile))?.spec.name ?? notStarted(where.profile);
  }

  /** The tab that a call means, if it exists yet. Starts nothing. */
  peek(where: Where): Tab | undefined {
    const tab = this.#namedTab(where) ?? this.running(this.profileOf(where))?.selected;
    return tab?.session.ended ? undefined : tab;
  }

  /** Runs `work` after the profile's earlier calls have found their tabs, and before the later ones do. */
  async inTurn<T>(where: Where, call: Call, work: (profile: string) => Promise<T>): Promise<T> {
    const profile = this.profileOf(where);
    const queue = this.#queues.get(profile) ?? new Queue();
    this.#queues.set(profile, queue);
    return queue.run(call.deadline, () => call.deadline.race(work(profile)));
  }

  /** For short work on a browser as a whole. */
  withBrowser<T>(where: Where, call: Call, work: (browser: Browser) => Promise<T>): Promise<T> {
    return this.inTurn(where, call, async (profile) => {
      const browser = await this.#open(profile);
      try {
        return await work(browser);
      } finally {
        call.notices.push(...collectNotices(browser));
      }
    });
  }

  /** Runs `work` on the tab that a call means, after the earlier calls for that tab. */
  async withTab<T>(where: Where, call: Call, work: TabWork<T>): Promise<T> {
    const { result } = await this.inTurn(where, call, async (profile) => {
      // An idle tab is pinged together with the browser, which saves a round trip.
      const likely = survivesCrash(where) ? this.peek(where) : undefined;
      const ping = likely?.ready && !likely.busy ? likely.ping() : undefined;
      await waitForCrashEvent(where, call, () => this.running(profile)?.session.send('Browser.getVersion'));
      const browser = await this.#open(profile);
      try {
        const tab = await chooseTab(browser, where, this.#namedTab(where));
        call.deadline.check();
        // Wrapped in an object, so that the next call need not wait for this one to finish.
        return { result: runOnTab({ browser, tab, where, ping: tab === likely ? ping : undefined }, call, work) };
      } catch (error) {
        call.notices.push(...collectNotices(browser));
        throw error;
      }
    });
    return result;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#instances.keys()].map((name) => this.stop(name, EXIT_MS)));
  }

  async #open(profile: string): Promise<Browser> {
    const instance = this.#instances.get(keyOf(profile));
    const browser = await (instance && !instance.stopping ? instance.open() : this.#startDefault(profile));
    browser.markUsed();
    instance?.spec.used?.(browser);
    return browser;
  }

  async #startDefault(profile: string): Promise<Browser> {
    if (profile !== DEFAULT_PROFILE) notStarted(profile);
    return this.start(defaultSpec(this.#app)).catch((error: unknown) => {
      if (codeOf(error) !== 'in_use') throw error;
      return this.start(temporarySpec(this.#app.settings, messageOf(error).split('\n', 1).join()));
    });
  }

  /** The tab that a call's `target_id` or refs name. An unknown `target_id` may yet be found once attached. */
  #namedTab({ target_id, refs = [] }: Where): Tab | undefined {
    const tabs = [...this.#instances.values()].flatMap(({ browser }) => browser?.tabs ?? []);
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
