import type { RefCounter } from '../../elements/refs.ts';
import { BROWSER_LIMITS } from '../limits.ts';

/** The ref numbers that were given out for one tab. They tell which tab a ref belongs to, even once it is stale. */
export class RefRanges {
  readonly #counter: RefCounter;
  readonly #ranges: { first: number; end: number }[] = [];

  constructor(counter: RefCounter) {
    this.#counter = counter;
  }

  /** Returns the first of `count` new numbers. */
  take(count = 1): number {
    const first = this.#counter.take(count);
    const last = this.#ranges.at(-1);
    if (last?.end === first) last.end += count;
    else if (this.#ranges.push({ first, end: first + count }) > BROWSER_LIMITS.refRanges) this.#ranges.shift();
    return first;
  }

  has(ref: number): boolean {
    return this.#ranges.some(({ first, end }) => ref >= first && ref < end);
  }
}
