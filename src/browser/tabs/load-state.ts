import type { CdpSession } from '../cdp/session.ts';

interface LoadListener {
  loadingChanged(loading: boolean): void;
  crashed(): void;
}

/** Whether a tab's main frame is loading, has crashed, or is being left by the agent. */
export class LoadState {
  readonly #mainFrameId: string;
  readonly #listener: LoadListener;
  #loading = false;
  #crashed = false;
  #leaving = 0;

  constructor(mainFrameId: string, listener: LoadListener) {
    this.#mainFrameId = mainFrameId;
    this.#listener = listener;
  }

  /** True from the start of a navigation until its document is parsed. */
  get loading(): boolean {
    return this.#loading;
  }

  get crashed(): boolean {
    return this.#crashed;
  }

  /** True while the agent itself navigates or closes the tab. A `beforeunload` dialog is then answered for it. */
  get leaving(): boolean {
    return this.#leaving > 0;
  }

  /** Sets `leaving` until the result is disposed of. */
  leave(): Disposable {
    this.#leaving++;
    return { [Symbol.dispose]: () => void this.#leaving-- };
  }

  follow(session: CdpSession): void {
    let beforeUnload = false;
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
      if (disposition === 'currentTab') this.#setLoading(true, frameId);
    });
    session.on('Page.javascriptDialogOpening', ({ type }) => {
      beforeUnload = type === 'beforeunload';
    });
    // Dismissing a `beforeunload` dialog cancels the navigation before it starts, so Chrome reports no end to it.
    session.on('Page.javascriptDialogClosed', ({ result }) => {
      if (!result && beforeUnload) this.#setLoading(false);
    });
    session.on('Page.frameStartedLoading', ({ frameId }) => this.#setLoading(true, frameId));
    session.on('Page.frameStoppedLoading', ({ frameId }) => this.#setLoading(false, frameId));
    session.on('Page.frameNavigated', ({ frame, type }) => this.#setLoading(type === 'Navigation', frame.id));
    session.on('Page.domContentEventFired', () => this.#setLoading(false));
    session.on('Inspector.targetReloadedAfterCrash', () => {
      this.#crashed = false;
    });
    session.on('Inspector.targetCrashed', () => {
      this.#crashed = true;
      this.#listener.crashed();
      this.#setLoading(false);
    });
  }

  #setLoading(loading: boolean, frameId = this.#mainFrameId): void {
    if (frameId !== this.#mainFrameId || this.#loading === loading) return;
    this.#loading = loading;
    this.#listener.loadingChanged(loading);
  }
}
