/** Keeps the values that were used last, up to a total weight. */
export class Recent<T> {
  readonly #entries = new Map<string, T>();
  readonly #weigh: (value: T) => number;
  #room: number;

  constructor(room: number, weigh: (value: T) => number) {
    this.#room = room;
    this.#weigh = weigh;
  }

  get(key: string): T | undefined {
    const value = this.#entries.get(key);
    if (value === undefined) return undefined;
    this.#entries.delete(key);
    this.#entries.set(key, value);
    return value;
  }

  set(key: string, value: T): void {
    if (this.get(key) !== undefined) return;
    this.#entries.set(key, value);
    this.#room -= this.#weigh(value);
    for (const [oldest, old] of this.#entries) {
      if (this.#room >= 0) break;
      this.#entries.delete(oldest);
      this.#room += this.#weigh(old);
    }
  }
}
