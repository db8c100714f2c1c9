import type { Secrets } from '../../policy/secrets.ts';

/** A page can forge the signal, and each masked value costs every later answer some time. */
const MAX_PER_TAB = 50;
const MAX_LENGTH = 500;

/** Masks the passwords that a tab's GET forms put into URLs, whoever typed them. */
export class SentPasswords {
  readonly #secrets: Secrets;
  readonly #known = new Set<string>();

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  mask(field: string): void {
    if (this.#known.size >= MAX_PER_TAB || field.length > MAX_LENGTH || !field.includes('=')) return;
    this.#known.add(field);
    const at = field.indexOf('=');
    this.#secrets.passwords.add({ name: field.slice(0, at), value: field.slice(at + 1) });
  }
}
