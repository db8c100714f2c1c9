import { DeskhandError } from './error.ts';

/** The time that a call has left, and its cancellation. One is handed down through the whole call. */
export class Deadline implements Disposable {
  readonly #controller = new AbortController();
  readonly #end: number;
  readonly #timer: NodeJS.Timeout;
  readonly #parent: AbortSignal | undefined;

  constructor(ms: number, parent?: AbortSignal, expired: () => DeskhandError = () => timedOut(ms)) {
    this.#end = performance.now() + ms;
    this.#timer = setTimeout(() => this.#controller.abort(expired()), ms);
    this.#parent = parent;
    if (parent?.aborted) this.#follow();
    else parent?.addEventListener('abort', this.#follow);
  }

  readonly #follow = (): void => {
    const reason: unknown = this.#parent?.reason;
    this.#controller.abort(
      reason instanceof DeskhandError ? reason : new DeskhandError('cancelled', 'The call was cancelled.'),
    );
  };

  /** Aborts with a DeskhandError whose code is `timeout` or `cancelled`. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get remaining(): number {
    return Math.max(0, this.#end - performance.now());
  }

  check(): void {
    this.signal.throwIfAborted();
  }

  /** Stops waiting for `work` when the deadline passes. The work itself goes on. */
  race<T>(work: Promise<T>): Promise<T> {
    const { signal } = this;
    return new Promise((resolve, reject) => {
      const abort = () => reject(signal.reason);
      if (signal.aborted) abort();
      else signal.addEventListener('abort', abort);
      work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
    });
  }

  /** Waits at most `ms` for `work`; undefined if it takes longer. */
  async atMost<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
    const { promise: late, resolve } = Promise.withResolvers<undefined>();
    const timer = setTimeout(resolve, ms, undefined);
    try {
      return await this.race(Promise.race([work, late]));
    } finally {
      clearTimeout(timer);
    }
  }

  async sleep(ms: number): Promise<void> {
    await this.atMost(ms, new Promise(() => {}));
  }

  /** A shorter deadline inside this one, for `using`. */
  within(ms: number, expired?: () => DeskhandError): Deadline {
    return new Deadline(ms, this.signal, expired);
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
    this.#parent?.removeEventListener('abort', this.#follow);
  }
}

function timedOut(ms: number): DeskhandError {
  return new DeskhandError('timeout', `The call did not finish within ${Math.round(ms / 100) / 10} s.`);
}
