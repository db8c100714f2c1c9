import type { App } from '../app/app.ts';
import { DeskhandError } from '../core/error.ts';
import { Browser } from './browser.ts';
import { AddressGuard, systemResolver } from './network/address-guard.ts';
import { lockProfile } from './sources/launch/lock.ts';
import type { SourceConnection } from './sources/source.ts';
import type { BrowserSpec } from './sources/spec.ts';

const START_MS = 45_000;
/** How long a browser that failed to start has to exit, so that its error output is complete. */
const FAILED_EXIT_MS = 1_000;

/** A browser, with what its profile does around each start and at the stop. */
export interface InstanceSpec extends BrowserSpec {
  /** For a browser that cannot be shared: the lock that is held until the profile is stopped, and what others are told. */
  exclusive?: { key: string; reason: string };
  /** After every start, before any tool runs. */
  started?(browser: Browser): Promise<void> | void;
  /** Before each call. */
  used?(browser: Browser): void;
  /** Before an orderly stop, while the browser still answers. */
  stopping?(browser: Browser): Promise<void> | void;
  /** Once the profile is stopped for good, or could not be started. */
  stopped?(): Promise<void> | void;
}

/** A started profile. After a crash or a dropped connection, it connects again on demand. */
export class BrowserInstance {
  readonly spec: InstanceSpec;
  readonly #app: App;
  readonly #guard: AddressGuard;
  readonly #lock: Disposable | undefined;
  #browser: Browser | undefined;
  /** The latest attempt to start, which may still be under way or have failed. */
  #attempt: { browser: Browser; connection: SourceConnection } | undefined;
  #starting: Promise<Browser> | undefined;
  #stopping: Promise<void> | undefined;

  constructor(app: App, spec: InstanceSpec) {
    this.#app = app;
    this.spec = spec;
    this.#guard = new AddressGuard(app.settings, spec.proxied ? undefined : systemResolver, spec.beforeDocument);
    this.#lock = spec.exclusive && lockProfile(app.settings, spec.exclusive.key, { reason: spec.exclusive.reason });
  }

  /** The latest browser that started. It may have ended since. */
  get browser(): Browser | undefined {
    return this.#browser;
  }

  get stopping(): boolean {
    return this.#stopping !== undefined;
  }

  /** The running browser, which is started first if need be. */
  async open(): Promise<Browser> {
    if (this.stopping) throw closedError();
    if (this.#browser && !this.#browser.session.ended) return this.#browser;
    this.#starting ??= this.#start().finally(() => {
      this.#starting = undefined;
    });
    return this.#starting;
  }

  /** Gives the browser `ms` to save its state. */
  stop(ms: number): Promise<void> {
    this.#stopping ??= this.#stop(ms);
    return this.#stopping;
  }

  async #start(): Promise<Browser> {
    const { spec } = this;
    await this.#attempt?.connection.stop?.(0);
    const connection = await spec.source.connect();
    const browser = new Browser(this.#app, spec, this.#guard, connection);
    this.#attempt = { browser, connection };
    const slow = new DeskhandError('timeout', `The browser did not answer within ${START_MS / 1000} s of its start.`);
    const timer = setTimeout(() => browser.disconnect(slow), START_MS);
    try {
      if (this.stopping) throw closedError();
      await browser.start();
      await connection.restore?.(browser.session);
      await spec.started?.(browser);
    } catch (error) {
      const died = browser.session.ended !== undefined && error !== slow && !this.stopping;
      browser.disconnect(closedError());
      await connection.stop?.(FAILED_EXIT_MS);
      throw (died && connection.startFailure?.()) || error;
    } finally {
      clearTimeout(timer);
    }
    if (this.#browser) browser.resumeFrom(this.#browser);
    this.#browser = browser;
    return browser;
  }

  async #stop(ms: number): Promise<void> {
    const end = performance.now() + ms;
    const { browser, connection } = this.#attempt ?? {};
    const timer = setTimeout(() => browser?.disconnect(closedError()), ms / 2);
    const running = browser === this.#browser && !browser?.session.ended ? browser : undefined;
    try {
      if (running) await this.spec.stopping?.(running);
    } finally {
      clearTimeout(timer);
      browser?.disconnect(closedError());
      await connection?.stop?.(end - performance.now());
      await browser?.downloads.discard();
      this.#lock?.[Symbol.dispose]();
      await this.spec.stopped?.();
    }
  }
}

function closedError(): DeskhandError {
  return new DeskhandError('unavailable', 'The browser was closed.');
}
