/** Hands out ref numbers for page elements, native controls and recognised text alike, and never one twice. */
export class RefCounter {
  #next = 1;

  /** The first of `count` consecutive numbers. */
  take(count = 1): number {
    const first = this.#next;
    this.#next += count;
    return first;
  }
}

/** The number in `@12`, `12` or `e12`; undefined for anything else. */
export function parseRef(text: string): number | undefined {
  const digits = /^@?e?(\d{1,15})$/i.exec(text.trim())?.[1];
  return digits === undefined ? undefined : Number(digits);
}
