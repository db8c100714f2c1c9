import type { Deadline } from './deadline.ts';

/** Runs work one piece at a time, in the order given. A call that ends while it waits never runs. */
export class Queue {
  #tail: Promise<unknown> = Promise.resolve();

  async run<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    const before = this.#tail;
    const { promise: done, resolve } = Promise.withResolvers<void>();
    this.#tail = before.then(() => done);
    try {
      await deadline.race(before);
      return await work();
    } finally {
      resolve();
    }
  }
}
