import type { Deadline } from '../../core/deadline.ts';
import type { Download } from '../network/downloads.ts';
import type { Tab } from './tab.ts';

/** A pop-up that the browser blocked never comes, and a large download takes long. */
const LONGEST_MS = 1_500;

/** The pop-ups and downloads that a call has set off, awaited so that its own answer can say what became of them. */
export class Aftermath {
  readonly #expected = { popup: 0, download: 0 };
  readonly #unfinished = new Set<Tab | Download>();
  /** Whether the latest pop-up was opened with an address to load. */
  #addressed = false;
  #changed = () => {};

  constructor(tab: Tab) {
    tab.events.on('popup', (popup) => {
      this.#begin('popup', popup);
      const end = () => this.#end(popup);
      popup.events.once('loaded', end).once('loadFailed', end).once('interrupted', end);
      // One that is opened blank loads nothing, unless its opener has given it an address since.
      popup.ready?.then(() => this.#addressed || popup.loading || popup.requests.size > 0 || end(), end);
    });
    tab.events.on('download', (download) =>
      download.state === 'in_progress' ? this.#begin('download', download) : this.#end(download),
    );
    tab.events.on('loadFailed', () => {
      this.#expected.download = 0;
      this.#changed();
    });
  }

  expectPopup(url: string): void {
    this.#expected.popup++;
    this.#addressed = /^(https?|blob):/.test(url);
  }

  expectDownload(): void {
    this.#expected.download++;
  }

  /** Forgets what earlier calls, or the page by itself, set off. */
  reset(): void {
    Object.assign(this.#expected, { popup: 0, download: 0 });
    this.#unfinished.clear();
  }

  async settled(deadline: Deadline): Promise<void> {
    const over = () => this.#expected.popup <= 0 && this.#expected.download <= 0 && this.#unfinished.size === 0;
    if (over()) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#changed = () => over() && resolve();
    // The call's work is done, and stays done whatever cuts this wait short.
    await deadline.atMost(LONGEST_MS, promise).catch(() => {});
  }

  #begin(kind: 'popup' | 'download', what: Tab | Download): void {
    this.#expected[kind]--;
    if (this.#unfinished.size < 100) this.#unfinished.add(what);
  }

  #end(what: Tab | Download): void {
    this.#unfinished.delete(what);
    this.#changed();
  }
}
