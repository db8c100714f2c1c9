import type { Tab } from './tab.ts';

const IDLE_MS = 5_000;
/** A recording that is too small and too sparse to send anything. */
const NO_PICTURES = { format: 'jpeg', quality: 0, maxWidth: 1, maxHeight: 1, everyNthFrame: 1_000_000 } as const;

/**
 * Keeps a tab drawing while it is in use. Behind another tab, or in a minimised window, Chrome gives a page one frame a
 * second and never finishes its screenshot, unless the page is being recorded.
 */
export class Painting {
  readonly #tab: Tab;
  #recording = false;
  #idle: NodeJS.Timeout | undefined;

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  keep(): Disposable {
    const { browser, session, events } = this.#tab;
    const record = () => {
      if (!this.#recording) session.post('Page.startScreencast', NO_PICTURES);
      this.#recording = true;
    };
    clearTimeout(this.#idle);
    // Recording costs a little for each frame, and a lone tab with no window is always in front.
    if (!browser.headless || browser.tabs.length > 1) record();
    events.on('popup', record);
    return {
      [Symbol.dispose]: () => {
        events.off('popup', record);
        if (this.#recording) this.#idle = setTimeout(() => this.#rest(), IDLE_MS).unref();
      },
    };
  }

  #rest(): void {
    this.#recording = false;
    this.#tab.session.post('Page.stopScreencast');
  }
}
