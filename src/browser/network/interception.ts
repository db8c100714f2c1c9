import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/session.ts';

export interface Interceptor {
  pattern: Protocol.Fetch.RequestPattern;
  /** Says whether it will answer the request. It is also offered those that another's pattern has paused. */
  take(paused: Protocol.Fetch.RequestPausedEvent): boolean;
}

/** The requests that are paused in the browser's own session, which has one list of patterns for all who want some. */
export class Interception {
  readonly #session: CdpSession;
  readonly #interceptors = new Set<Interceptor>();

  constructor(session: CdpSession) {
    this.#session = session;
    session.on('Fetch.requestPaused', (paused) => {
      if (!this.#interceptors.values().some(({ take }) => take(paused)))
        session.post('Fetch.continueRequest', { requestId: paused.requestId });
    });
  }

  async add(interceptor: Interceptor): Promise<Disposable> {
    this.#interceptors.add(interceptor);
    await this.#update();
    return {
      [Symbol.dispose]: () => {
        this.#interceptors.delete(interceptor);
        this.#update().catch(() => {});
      },
    };
  }

  #update(): Promise<unknown> {
    return this.#session.send('Fetch.enable', { patterns: [...this.#interceptors].map(({ pattern }) => pattern) });
  }
}
