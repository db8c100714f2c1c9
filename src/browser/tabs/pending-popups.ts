import type { Deadline } from '../../core/deadline.ts';
import type { Download } from '../network/download.ts';
import type { Popup, TabListeners } from './events.ts';

/** The wait is bounded: a blocked pop-up never opens, and a large download takes long. */
const MAX_WAIT_MS = 1_500;

/** The pop-ups and downloads that a call has started. The call waits for them, so that its answer can report them. */
export class PendingPopups {
  readonly #expected = { popup: 0, download: 0 };
  readonly #unfinished = new Set<Popup | Download>();
  /** Whether the latest pop-up was opened with an address to load. */
  #popupHasUrl = false;
  #changed = () => {};

  constructor(events: TabListeners) {
    events.on('popup', (popup) => {
      this.#begin('popup', popup);
      const end = () => this.#end(popup);
      popup.events.once('loaded', end).once('loadFailed', end).once('interrupted', end);
      // A pop-up that is opened blank loads nothing, unless its opener has given it an address since.
      popup.ready?.then(() => this.#popupHasUrl || popup.loading || popup.requests.size > 0 || end(), end);
    });
    events.on('download', (download) =>
      download.state === 'in_progress' ? this.#begin('download', download) : this.#end(download),
    );
    events.on('loadFailed', () => {
      this.#expected.download = 0;
      this.#changed();
    });
  }

  expectPopup(url: string): void {
    this.#expected.popup++;
    this.#popupHasUrl = /^(https?|blob):/.test(url);
  }

  expectDownload(): void {
    this.#expected.download++;
  }

  /** Forgets what earlier calls or the page itself started. */
  reset(): void {
    Object.assign(this.#expected, { popup: 0, download: 0 });
    this.#unfinished.clear();
  }

  async settled(deadline: Deadline): Promise<void> {
    const over = () => this.#expected.popup <= 0 && this.#expected.download <= 0 && this.#unfinished.size === 0;
    if (over()) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#changed = () => over() && resolve();
    // The call's work has succeeded, so an interrupted wait is not an error.
    await deadline.atMost(MAX_WAIT_MS, promise).catch(() => {});
  }

  #begin(kind: 'popup' | 'download', what: Popup | Download): void {
    this.#expected[kind]--;
    if (this.#unfinished.size < 100) this.#unfinished.add(what);
  }

  #end(what: Popup | Download): void {
    this.#unfinished.delete(what);
    this.#changed();
  }
}
