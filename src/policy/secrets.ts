import { DeskhandError } from '../core/error.ts';
import { clip } from '../core/text.ts';
import { hostMatches } from './hosts.ts';
import { nearMatch } from './near-match.ts';
import { isGuessable, Redactor } from './redactor.ts';
import { type Entry, LIST, NAME, readSecretsFile } from './secrets-file.ts';
import { type TypedPassword, TypedPasswords } from './typed-passwords.ts';

interface Secret extends Entry {
  hosts: string[];
  apps: string[];
}

/** Where text is about to be typed: the host of the field's own frame, or the names of the window's program. */
export type Destination = { host: string } | { programs: string[] };

const PLACEHOLDER = new RegExp(String.raw`\{\{\s*(${NAME})\s*\}\}`, 'gu');
/** In a password field this is a placeholder, however its name is misspelt. */
const BRACES = /\{\{[\p{L}\p{N}\s_.-]*\}\}/gu;

/** Whether `text` is a `{{NAME}}` and nothing else. */
export function isPlaceholder(text: string): boolean {
  return text.match(PLACEHOLDER)?.[0] === text.trim();
}

/** Replaces `{{NAME}}` in typed text with the secret, and masks secrets and other credentials in output. */
export class Secrets {
  readonly passwords = new TypedPasswords();
  readonly #secrets = new Map<string, Secret>();
  readonly #redactor = new Redactor();

  constructor(file: string | undefined) {
    this.load(file);
  }

  /** From now on only this file's secrets can be typed. Earlier ones stay masked. */
  load(file: string | undefined): void {
    const entries = file === undefined ? new Map<string, Entry>() : readSecretsFile(file);
    this.#secrets.clear();
    const listed = (name: string) => (entries.get(name)?.value ?? '').split(/\s*[,;]\s*/).filter(Boolean);
    for (const [name, entry] of entries) {
      // A list whose secret is missing is still no secret: its hosts would be masked in every address.
      if (LIST.test(name) && !entries.has(`${name}_HOSTS`) && !entries.has(`${name}_APPS`)) continue;
      const hosts = listed(`${name}_HOSTS`).flatMap((each) => each.split(/\s+/));
      this.#secrets.set(name, { ...entry, hosts, apps: listed(`${name}_APPS`) });
      this.#redactor.add(entry.value, `{{${name}}}`);
    }
  }

  get names(): string[] {
    return [...this.#secrets].flatMap(([name, { value }]) => (value ? name : []));
  }

  /** Whether `text` has a secret's `{{NAME}}`, or a misspelling of one. Only then must callers find the destination. */
  hasPlaceholder(text: string): boolean {
    return this.#isMisspelt(text) || [...text.matchAll(PLACEHOLDER)].some(([, name = '']) => this.#secrets.has(name));
  }

  /** `text` with each `{{NAME}}` replaced. Braces around any other word are ordinary text. */
  fill(text: string, destination: Destination): string {
    if (this.#isMisspelt(text)) throw this.#unknown(text.trim());
    const filled = text.replace(PLACEHOLDER, (whole, name: string) => {
      const secret = this.#secrets.get(name);
      return secret ? valueFor(name, secret, destination) : whole;
    });
    // A PIN is masked only as a whole word, which it no longer is when a code follows it.
    if (filled !== text && !isPlaceholder(text)) this.#redactor.add(filled, text);
    return filled;
  }

  /** Throws if text for a password field has a placeholder that names no secret. Wrong passwords can lock an account. */
  assertFilled(text: string): void {
    const typed = [...this.#secrets.values()].reduce((rest, { value }) => rest.replaceAll(value, ''), text);
    const unknown = typed.match(BRACES)?.find((each) => !this.#secrets.has(each.slice(2, -2).trim()));
    if (unknown) throw this.#unknown(unknown);
  }

  /** Call this before text goes into a page's password field. */
  enterPassword(value: string, field: Omit<TypedPassword, 'value'>): void {
    this.assertFilled(value);
    this.passwords.add({ value, ...field });
  }

  /** Keeps a credential, such as a proxy's password or an API key, out of every later answer and log line. */
  mask(value: string): void {
    if (isGuessable(value)) this.passwords.add({ value });
    else this.#redactor.add(value, '***');
  }

  /** `pages` are the addresses that the text came from, if it came from any. */
  redact(text: string, pages: readonly string[] = []): string {
    return this.passwords.redact(this.#redactor.redact(text), pages);
  }

  /** Redacts OCR output, where a secret may have a few misread characters. */
  redactRecognised(text: string): string {
    return this.passwords.redact(this.#redactor.redactNear(text), []);
  }

  /** A terminal's password prompt cannot be told from any other, so a name that is nearly a secret's is typed nowhere. */
  #isMisspelt(text: string): boolean {
    const given = text.trim().slice(2, -2).trim();
    if (!isPlaceholder(text) || this.#secrets.has(given)) return false;
    return this.names.some((name) => Math.abs(name.length - given.length) <= 2 && nearMatch(given, name));
  }

  #unknown(placeholder: string): DeskhandError {
    const known = this.names.map((name) => `{{${name}}}`).join(', ');
    const remedy = known ? `The secrets are ${known}.` : 'The person can give secrets with --secrets FILE.';
    return new DeskhandError('refused', `There is no secret ${clip(placeholder, 100)}, so nothing was typed.`, remedy);
  }
}

function valueFor(name: string, secret: Secret, destination: Destination): string {
  if (secret.value === '') {
    const remedy = 'The person can give it a value there, and start Deskhand again.';
    throw new DeskhandError(
      'refused',
      `The secret ${name} is empty, on line ${secret.line} of the secrets file.`,
      remedy,
    );
  }
  const onPage = 'host' in destination;
  const allowed = onPage
    ? hostMatches(destination.host, secret.hosts)
    : destination.programs.some((program) => secret.apps.some((app) => programKey(app) === programKey(program)));
  if (allowed) return secret.value;
  const place = JSON.stringify(onPage ? destination.host : (destination.programs[0] ?? ''));
  throw new DeskhandError(
    'refused',
    `The secret ${name} may not be typed ${onPage ? 'on' : 'in'} ${place}.`,
    `Only the person can allow that, with ${name}_${onPage ? 'HOSTS' : 'APPS'} in the secrets file.`,
  );
}

function programKey(name: string): string {
  return name.toLowerCase().replace(/\.(exe|app)$/, '');
}
