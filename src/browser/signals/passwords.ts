import type { Tab } from '../tabs/tab.ts';

/** A page can forge the signal, and each masked value costs every later answer some time. */
const MOST_PER_TAB = 50;
const LONGEST = 500;

/** Keeps out of answers the passwords that a tab's forms put into addresses, whoever filled them in. */
export class SentPasswords {
  readonly #tab: Tab;
  readonly #known = new Set<string>();

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  mask(field: string): void {
    if (this.#known.size >= MOST_PER_TAB || field.length > LONGEST || !field.includes('=')) return;
    this.#known.add(field);
    this.#tab.app.secrets.mask(field);
  }
}
