import type { CdpSession } from '../cdp/session.ts';
import type { TabListeners } from './events.ts';

const IDLE_MS = 5_000;
/** A screencast so small and so sparse that it sends no frames. */
const NO_FRAMES = { format: 'jpeg', quality: 0, maxWidth: 1, maxHeight: 1, everyNthFrame: 1_000_000 } as const;

/**
 * Keeps a tab painting while it is in use. In a background tab or a minimised window Chrome paints one frame a second
 * and never finishes a screenshot, unless a screencast is running.
 */
export class Painting {
  readonly #session: CdpSession;
  readonly #events: TabListeners;
  readonly #isAlwaysVisible: () => boolean;
  #casting = false;
  #idle: NodeJS.Timeout | undefined;

  constructor(session: CdpSession, events: TabListeners, isAlwaysVisible: () => boolean) {
    this.#session = session;
    this.#events = events;
    this.#isAlwaysVisible = isAlwaysVisible;
  }

  /** Until the result is disposed of, and for a few seconds more. */
  keep(): Disposable {
    const start = () => {
      if (!this.#casting) this.#session.post('Page.startScreencast', NO_FRAMES);
      this.#casting = true;
    };
    clearTimeout(this.#idle);
    // A screencast costs a little for each frame, so the only tab of a headless browser goes without.
    if (!this.#isAlwaysVisible()) start();
    this.#events.on('popup', start);
    return {
      [Symbol.dispose]: () => {
        this.#events.off('popup', start);
        if (this.#casting) this.#idle = setTimeout(() => this.#stop(), IDLE_MS).unref();
      },
    };
  }

  #stop(): void {
    this.#casting = false;
    this.#session.post('Page.stopScreencast');
  }
}
