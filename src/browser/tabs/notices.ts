import { BROWSER_LIMITS } from '../limits.ts';

/** What happened since the last answer. Repeats are counted, and the number of lines is limited. */
export class Notices {
  readonly #counts = new Map<string, number>();
  #dropped = 0;

  add(line: string): void {
    const count = this.#counts.get(line) ?? 0;
    if (count > 0 || this.#counts.size < BROWSER_LIMITS.notices) this.#counts.set(line, count + 1);
    else this.#dropped++;
  }

  take(): string[] {
    const lines = [...this.#counts].map(([line, count]) => (count > 1 ? `${line} (${count} times)` : line));
    if (this.#dropped > 0) lines.push(`${this.#dropped} more notices were left out.`);
    this.#counts.clear();
    this.#dropped = 0;
    return lines;
  }
}
