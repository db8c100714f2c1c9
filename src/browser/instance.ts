import type { App } from '../app/app.ts';
import { DeskhandError } from '../core/error.ts';
import { Browser } from './browser.ts';
import { AddressGuard, systemResolver } from './network/address-guard.ts';
import { attach, connectTo } from './sources/attach/connect.ts';
import { hostFlags } from './sources/launch/flags.ts';
import { lockProfile } from './sources/launch/lock.ts';
import { BrowserProcess } from './sources/launch/process.ts';
import { rescueCookies, restoreCookies } from './sources/launch/rescue.ts';
import type { BrowserSpec } from './sources/spec.ts';

const START_MS = 45_000;

/** A started profile. It keeps its lock while browsers crash and links drop. */
export class Seat {
  readonly spec: BrowserSpec;
  /** The latest browser that started, which may have ended since. */
  browser: Browser | undefined;
  stopping: Promise<void> | undefined;
  readonly #app: App;
  readonly #guard: AddressGuard;
  readonly #lock: Disposable | undefined;
  #process: BrowserProcess | undefined;
  #starting: Promise<Browser> | undefined;
  #latest: Browser | undefined;

  constructor(app: App, spec: BrowserSpec) {
    this.#app = app;
    this.spec = spec;
    this.#guard = new AddressGuard(app.settings, spec.proxied ? undefined : systemResolver);
    this.#lock = spec.lockKey === undefined ? undefined : lockProfile(app.settings, spec.lockKey);
  }

  /** The running browser, started first if need be. */
  async open(): Promise<Browser> {
    if (this.stopping) throw stopped();
    if (this.browser && !this.browser.session.ended) return this.browser;
    this.#starting ??= this.#start().finally(() => {
      this.#starting = undefined;
    });
    return this.#starting;
  }

  /** Gives the browser `ms` to save its state. */
  stop(ms: number): Promise<void> {
    this.stopping ??= this.#stop(ms);
    return this.stopping;
  }

  async #start(): Promise<Browser> {
    const { spec } = this;
    const { source } = spec;
    const { settings } = this.#app;
    await this.#process?.end(0);
    if (source.kind === 'launch') {
      const flags = [...(spec.proxied ? [] : hostFlags(settings)), ...(source.flags ?? [])];
      this.#process = new BrowserProcess(settings, { ...source, flags });
    }
    const link =
      this.#process?.transport ?? (await (source.kind === 'remote' ? connectTo(source.endpoint) : attach(settings)));
    const browser = new Browser(this.#app, spec, this.#guard, link);
    browser.headless = this.#process?.headless ?? false;
    this.#latest = browser;
    const slow = new DeskhandError('timeout', `The browser did not answer within ${START_MS / 1000} s of its start.`);
    const timer = setTimeout(() => browser.disconnect(slow), START_MS);
    try {
      if (this.stopping) throw stopped();
      await browser.start();
      if (source.kind === 'launch') await restoreCookies(source.userDataDir, browser.session);
      await spec.started?.(browser);
    } catch (error) {
      const died = browser.session.ended !== undefined && error !== slow && !this.stopping;
      browser.disconnect(stopped());
      await this.#process?.end(1000);
      throw died && this.#process ? this.#process.failure() : error;
    } finally {
      clearTimeout(timer);
    }
    if (this.browser) resume(this.browser, browser);
    this.browser = browser;
    return browser;
  }

  async #stop(ms: number): Promise<void> {
    const end = performance.now() + ms;
    const browser = this.#latest;
    const timer = setTimeout(() => browser?.disconnect(stopped()), ms / 2);
    const { source } = this.spec;
    const running = browser === this.browser && !browser?.session.ended ? browser : undefined;
    const reading = source.kind === 'launch' ? running?.session.send('Storage.getCookies').catch(() => {}) : undefined;
    try {
      if (running) await this.spec.stopping?.(running);
    } finally {
      const held = await reading;
      clearTimeout(timer);
      // A launched browser takes the closing of its pipe as the order to save and quit.
      browser?.disconnect(stopped());
      const orderly = await this.#process?.end(end - performance.now());
      if (!orderly && held && source.kind === 'launch') await rescueCookies(source.userDataDir, held.cookies);
      await browser?.downloads.discard();
      this.#lock?.[Symbol.dispose]();
      await this.spec.stopped?.();
    }
  }
}

function stopped(): DeskhandError {
  return new DeskhandError('unavailable', 'The browser was closed.');
}

/** Carries the agent's tabs over to the new link, where they survived. */
function resume(before: Browser, now: Browser): void {
  if (now.spec.source.kind !== 'attach') {
    now.notices.add('The browser had ended and was started again; its earlier tabs are gone.');
    return;
  }
  for (const tab of now.tabs) if (before.tabs.some(({ id, ready }) => ready && id === tab.id)) now.adopt(tab);
  now.selected = now.tabs.find(({ id }) => id === before.selected?.id) ?? before.selected;
  now.notices.add('The link to the browser had dropped and was made again.');
}
