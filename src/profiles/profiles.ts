import type { App } from '../app/app.ts';
import type { Browser } from '../browser/browser.ts';
import { Browsers } from '../browser/browsers.ts';
import type { InstanceSpec } from '../browser/instance.ts';
import { assertNothingLost } from '../browser/prompts/unsaved-work.ts';
import { DEFAULT_PROFILE } from '../browser/sources/spec.ts';
import { waitForEarlierCalls } from '../browser/tabs/list.ts';
import type { Call } from '../core/call.ts';
import { DeskhandError } from '../core/error.ts';
import { Queue } from '../core/queue.ts';
import { quote } from '../core/text.ts';
import { isRemote } from './engines.ts';
import { keyOf } from './names.ts';
import { type ProfileRecord, writeRecord } from './record.ts';
import { remoteSpec } from './remote/spec.ts';
import { localSpec } from './spec.ts';
import { openStartPages } from './start-pages.ts';
import { Store } from './store.ts';
import { Trash } from './trash.ts';

/** The named profiles as one server sees them: those that are stored, and the browsers that it runs for them. */
export class Profiles {
  readonly store: Store;
  readonly trash: Trash;
  readonly #app: App;
  readonly #browsers: Browsers;
  readonly #queues = new Map<string, { queue: Queue; calls: Set<Promise<unknown>> }>();
  /** The stored spelling of each name that was started here. */
  readonly #spellings = new Map([[DEFAULT_PROFILE, DEFAULT_PROFILE]]);

  constructor(app: App) {
    this.#app = app;
    this.#browsers = app.use(Browsers);
    this.store = new Store(app.settings);
    this.trash = new Trash(this.store);
  }

  /** Runs `work` after the earlier calls for that name, so that a create, a start and a stop sent together keep their order. */
  async inTurn<T>(name: string, call: Call, work: () => Promise<T>): Promise<T> {
    const key = keyOf(name);
    const entry = this.#queues.get(key) ?? { queue: new Queue(), calls: new Set() };
    const running = entry.queue.run(call.deadline, work);
    this.#queues.set(key, entry);
    entry.calls.add(running);
    try {
      return await running;
    } finally {
      entry.calls.delete(running);
      if (entry.calls.size === 0) this.#queues.delete(key);
    }
  }

  /** Waits for the calls that came earlier, so that a listing shows what they did. */
  async waitForEarlierCalls(call: Call): Promise<void> {
    await call.deadline.race(Promise.allSettled([...this.#queues.values()].flatMap(({ calls }) => [...calls])));
  }

  running(name: string): Browser | undefined {
    const spelling = this.#spellings.get(keyOf(name));
    return spelling === undefined ? undefined : this.#browsers.running(spelling);
  }

  /** The name under which the browser tools know a profile that is started. */
  started(name: string): string {
    const browser = this.running(name);
    if (browser) return browser.name;
    const stored = keyOf(name) === DEFAULT_PROFILE ? DEFAULT_PROFILE : this.store.read(name).name;
    throw new DeskhandError(
      'not_found',
      `The profile ${quote(stored)} is not started.`,
      'Start it with profile_start.',
    );
  }

  /** Starts the profile on its start pages, unless it is running. */
  async start(name: string, headless: boolean | undefined, call: Call): Promise<Browser> {
    const running = this.running(name);
    if (running) return this.#browsers.start(running.spec);
    if (keyOf(name) === DEFAULT_PROFILE) {
      return this.#browsers.withBrowser({ profile: DEFAULT_PROFILE }, call, async (browser) => browser);
    }
    const { browser, profile } = await this.#launch(name, headless, call, { recordLaunch: true });
    await openStartPages(browser, profile.urls, call);
    return browser;
  }

  /** `closed` says whether a browser was closed: it stays open while other clients use it. One that only they use is not ours to stop. */
  async stop(name: string, call: Call, discard = false): Promise<{ name: string; stopped: true; closed: boolean }> {
    const browser = this.running(name);
    if (browser) {
      await this.#browsers.inTurn({ profile: browser.name }, call, async () => {
        await waitForEarlierCalls(browser.tabs, call);
        if (!discard) await assertNothingLost(browser, call);
        await this.#browsers.stop(browser.name);
      });
    } else if (keyOf(name) !== DEFAULT_PROFILE) {
      this.store.find(name);
      this.store.lockWhileStopped(name, 'stopped from here')[Symbol.dispose]();
    }
    return { name: browser?.name ?? name, stopped: true, closed: browser?.otherClients === 0 };
  }

  /** Runs `work` in the profile's browser. If that was not running, it is started headless and stopped afterwards. */
  async borrow<T>(name: string, call: Call, work: (browser: Browser) => Promise<T>): Promise<T> {
    const running = this.running(name);
    if (running) return work(await this.#browsers.start(running.spec));
    const { browser } = await this.#launch(name, true, call, { recordLaunch: false });
    try {
      return await call.deadline.race(work(browser));
    } finally {
      await this.#browsers.stop(browser.name);
    }
  }

  #launch(name: string, headless: boolean | undefined, call: Call, { recordLaunch }: { recordLaunch: boolean }) {
    // The record must not change, nor the folder move, between its reading and the browser's start.
    return this.store.withEditLock(name, call.deadline, async () => {
      const profile = this.store.read(name);
      const folder = this.store.folderOf(name);
      const spec: InstanceSpec = isRemote(profile.engine)
        ? remoteSpec(profile, folder)
        : localSpec(profile, folder, this.#app.settings, headless);
      this.#maskCredentials(profile);
      this.#spellings.set(keyOf(name), profile.name);
      const browser = await this.#browsers.start(spec);
      if (recordLaunch)
        await writeRecord(folder, {
          ...profile,
          meta: { ...profile.meta, last_launched: browser.openedAt.toISOString() },
        });
      return { browser, profile };
    });
  }

  /** Masks the proxy's and the grid's credentials, in case one is ever echoed. Masking a plain word would garble pages. */
  #maskCredentials({ proxy, engine }: ProfileRecord): void {
    const grid = isRemote(engine) ? new URL(engine) : undefined;
    const tokens = [...(grid?.searchParams ?? [])].filter(([key]) => /token|key|secret|pass/i.test(key));
    for (const value of [proxy?.password, grid?.password, ...tokens.map(([, token]) => token)]) {
      if (value && value.length >= 6 && /[^a-z]/i.test(value)) this.#app.secrets.mask(value);
    }
  }
}
