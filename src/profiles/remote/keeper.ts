import { setTimeout as pause } from 'node:timers/promises';
import type { Browser } from '../../browser/browser.ts';
import { getCookies, setCookies } from '../../browser/cookies/jar.ts';
import { replaceFile } from '../../core/atomic-write.ts';
import { DeskhandError, messageOf } from '../../core/error.ts';
import type { SiteStorage } from '../../injected/profiles/protocol.ts';
import storageScript from '../../injected/profiles/storage.ts?script';
import { callScript, fulfil } from '../local-pages.ts';
import { RESTORE_PATH, StorageMirror } from './mirror.ts';
import { type RemoteState, readState } from './state.ts';

/** Chrome sends no event when a script sets a cookie, and a grid may end a session at any moment. */
const SAVE_EVERY_MS = 1_000;
/** At the end, a page that hangs must not keep the rest from being saved. */
const LAST_READ_MS = 300;
/** It names an icon, or the browser would ask the site for one. */
const BLANK = '<link rel="icon" href="data:,">';

/** Keeps a remote profile's logins on this machine: its cookies, local storage and IndexedDB. */
export class LoginKeeper {
  readonly mirror: StorageMirror;
  readonly #file: string;
  #cookies: RemoteState['cookies'];
  /** By origin, what the sites had when this browser started. */
  #toRestore = new Map<string, { storage: SiteStorage; writing?: Promise<DeskhandError | undefined> }>();
  #written = '';
  #writing: Promise<void> = Promise.resolve();
  /** Set only once a browser has been given the logins, so that an empty browser is never saved over them. */
  #browser: Browser | undefined;

  constructor(file: string) {
    const { cookies, sites } = readState(file);
    this.#file = file;
    this.#cookies = cookies;
    this.mirror = new StorageMirror(sites);
  }

  /** Gives a new browser the cookies, and saves what changes for as long as that browser lasts. */
  async restore(browser: Browser): Promise<void> {
    await setCookies(browser, this.#cookies);
    this.#toRestore = new Map(Object.entries(this.mirror.sites).map(([origin, storage]) => [origin, { storage }]));
    this.#browser = browser;
    void this.#savePeriodically(browser);
  }

  /** Restores a site's storage before its first page loads. Restoring every site at the start would grow slower with each site. */
  restoreSite(origin: string): Promise<DeskhandError | undefined> | undefined {
    const site = this.#toRestore.get(origin);
    if (!site || !this.#browser) return undefined;
    site.writing ??= writeSite(this.#browser, origin, site.storage).then(
      () => undefined,
      (cause) => {
        // The page must not load without it, or its empty storage would overwrite what is saved.
        site.writing = undefined;
        return new DeskhandError('failed', `The site's saved storage could not be put back: ${messageOf(cause)}`);
      },
    );
    return site.writing;
  }

  /** The last save, after which nothing is written. */
  async finish(): Promise<void> {
    await Promise.race([this.mirror.settled, pause(LAST_READ_MS, undefined, { ref: false })]);
    await this.#save();
    this.#browser = undefined;
    await this.#writing;
  }

  async #savePeriodically(browser: Browser): Promise<void> {
    let failed = false;
    while (!browser.session.ended) {
      await pause(SAVE_EVERY_MS, undefined, { ref: false });
      await this.#save().catch((error: unknown) => {
        if (!failed) browser.notices.add(`The profile's logins could not be saved: ${messageOf(error)}`);
        failed = true;
      });
    }
  }

  async #save(): Promise<void> {
    const browser = this.#browser;
    if (!browser) return;
    // If the connection has dropped, keep the cookies that were last read.
    this.#cookies = await getCookies(browser).catch(() => this.#cookies);
    if (this.#browser !== browser) return;
    const text = JSON.stringify({ cookies: this.#cookies, sites: this.mirror.sites } satisfies RemoteState);
    const write = async () => {
      if (text !== this.#written) await replaceFile(this.#file, text);
      this.#written = text;
    };
    this.#writing = this.#writing.then(write, write);
    await this.#writing;
  }
}

/** Storage can be written only from a page of its origin, so a blank page is served at that origin. */
async function writeSite(browser: Browser, origin: string, storage: SiteStorage): Promise<void> {
  const tab = await browser.openTab();
  try {
    await tab.ready;
    tab.session.on('Fetch.requestPaused', ({ requestId }) =>
      fulfil(tab.session, requestId, { type: 'text/html', body: BLANK }),
    );
    const { errorText } = await tab.session.send('Page.navigate', { url: origin + RESTORE_PATH });
    if (errorText) throw new Error(errorText);
    await callScript(tab.session, storageScript, { entry: 'writeStorage', args: [storage] });
  } finally {
    await tab.close();
  }
}
