import { hash } from 'node:crypto';
import type { App } from '../../../app/app.ts';
import { DeskhandError } from '../../../core/error.ts';
import type { Settings } from '../../../core/settings/settings.ts';
import { type BrowserName, defaultUserDataDir } from '../launch/find.ts';
import { lockPath } from '../launch/lock.ts';
import { isOpenInBrowser } from '../launch/singleton.ts';
import { joinOrLock } from '../shared/join.ts';
import { HubLink } from '../shared/link.ts';
import { HostFailed, startHost } from '../shared/start-host.ts';
import type { SourceConnection } from '../source.ts';
import { declinedError, findSwitch, isRefused, isSwitchSaved, readPortFile, type Switch } from './switch.ts';

/** How long one call waits for the person. The question stays open after that, and the next call waits again. */
const ANSWER_MS = 30_000;
/** A host that was ending as this client joined it has asked nothing. */
const ATTEMPTS = 2;

const NAMES: Record<BrowserName, { label: string; scheme: string }> = {
  chrome: { label: 'Chrome', scheme: 'chrome' },
  edge: { label: 'Edge', scheme: 'edge' },
  brave: { label: 'Brave', scheme: 'brave' },
  chromium: { label: 'Chromium', scheme: 'chrome' },
};

/** Whether the settings name a browser that asks the person before it lets anyone connect. */
export function usesSwitch({ attach, cdpUrl, attachUserDataDir: folder }: Settings): boolean {
  if (attach && cdpUrl) {
    throw new DeskhandError('bad_argument', '--attach and --cdp-url name two browsers.', 'Give one of them.');
  }
  return attach !== undefined || (!cdpUrl && !!folder && isSwitchSaved(folder) && readPortFile(folder) !== undefined);
}

/**
 * A client's way into the person's everyday browser. A host holds the one connection for all clients, so that the
 * browser asks once.
 */
export class EverydayBrowser {
  readonly #settings: Settings;
  readonly #folder: string;
  readonly #label: string;
  readonly #switchPage: string;
  #joining: Promise<HubLink> | undefined;
  /** The link that waits for the person's answer. */
  #waiting: HubLink | undefined;

  constructor({ settings }: App) {
    const name = settings.attach ?? 'chrome';
    this.#settings = settings;
    this.#folder = settings.attachUserDataDir ?? defaultUserDataDir(name);
    this.#label = settings.attach ? NAMES[name].label : 'The browser';
    this.#switchPage = `${NAMES[name].scheme}://inspect/#remote-debugging`;
  }

  async connect(): Promise<SourceConnection> {
    this.#joining ??= this.#join();
    const late = Promise.withResolvers<undefined>();
    const timer = setTimeout(late.resolve, ANSWER_MS, undefined);
    let link: HubLink | undefined;
    try {
      link = await Promise.race([this.#joining, late.promise]);
    } catch (error) {
      this.#joining = undefined;
      throw error;
    } finally {
      clearTimeout(timer);
    }
    if (!link) {
      const cause = `${this.#label} is asking the person "Allow remote debugging?", and has no answer yet.`;
      throw new DeskhandError('timeout', cause, 'Ask them to choose Allow, and then call again.');
    }
    this.#joining = undefined;
    this.#waiting = undefined;
    return { transport: link, hub: link, stop: link.left.bind(link) };
  }

  close(): void {
    this.#waiting?.close();
  }

  /** Throws, with what to turn on, unless the browser is listening. The person is asked nothing. */
  async requireSwitch(): Promise<Switch> {
    const found = await findSwitch(this.#folder, `${this.#lockPath}.refused`);
    if (found) return found;
    const turnOn = `open ${this.#switchPage} in it, and turn on "Allow remote debugging for this browser instance" (version 144 or later)`;
    // Windows has no lock to look at, so there the browser may be open.
    const isClosed = process.platform !== 'win32' && !(await isOpenInBrowser(this.#folder));
    const state = isClosed ? `is not running on the profile in ${this.#folder}` : 'has remote debugging turned off';
    throw new DeskhandError(
      'unavailable',
      `${this.#label} ${state}. No other browser was launched.`,
      `Only the person can change that: ${isClosed || process.platform === 'win32' ? 'start it, ' : ''}${turnOn}.`,
    );
  }

  get #lockPath(): string {
    return lockPath(this.#settings, `attach#${hash('sha256', this.#folder).slice(0, 16)}`);
  }

  async #join(): Promise<HubLink> {
    for (let attempt = 0; ; attempt++) {
      const browser = await this.requireSwitch();
      if (isRefused(browser))
        throw declinedError(
          `To be asked again, they turn the switch at ${this.#switchPage} off and on, or restart the MCP client.`,
        );
      if (attempt === ATTEMPTS) {
        const cause = `Cannot connect to ${browser.endpoint}, the address in ${this.#folder}.`;
        throw new DeskhandError('unavailable', cause, `Turn the switch at ${this.#switchPage} off and on again.`);
      }
      const link = await this.#joinOrHost(browser);
      if (link) return link;
    }
  }

  async #joinOrHost(browser: Switch): Promise<HubLink | undefined> {
    const path = this.#lockPath;
    const found = await joinOrLock(path, {}, (link) => {
      this.#waiting = link;
    });
    if ('link' in found) return found.link;
    if (isRefused(browser)) {
      found.lock[Symbol.dispose]();
      return undefined;
    }
    const channel = await startHost({ lockPath: path, settings: {}, browser }, found.lock).catch((error: unknown) => {
      (error instanceof HostFailed ? error.lock : found.lock)[Symbol.dispose]();
      throw error;
    });
    const link = new HubLink(channel);
    this.#waiting = link;
    return (await link.join({})) && link;
  }
}
