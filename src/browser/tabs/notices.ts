import { clip, quote } from '../../core/text.ts';
import { BROWSER_LIMITS } from '../limits.ts';

/** What happened since the last answer. It stays small however long a page goes on. */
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

/** An address without the name and password that it may carry. */
export function withoutCredentials(url: string): string {
  return url.replace(/^([a-z]+:\/\/)[^/?#]*@/i, '$1');
}

export function quoteUrl(url: string): string {
  return quote(clip(withoutCredentials(url), 200));
}
