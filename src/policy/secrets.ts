import { readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { DeskhandError, messageOf } from '../core/error.ts';
import { hostMatches } from './hosts.ts';
import { Redactor } from './redactor.ts';

interface Secret {
  value: string;
  hosts: string[];
  apps: string[];
}

/** Where text is about to be typed: the host of the field's own frame, or the names of the window's program. */
export type Destination = { host: string } | { programs: string[] };

const PLACEHOLDER = /\{\{\s*([A-Za-z_]\w*)\s*\}\}/g;
/**
 * An unquoted value with a `#`: Node cuts it there and a shell does not. Typing half a password can lock an account.
 */
const UNQUOTED_HASH = /^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=(?![ \t]*["'`])(?:[^#\n]*[^#\s])?#/m;

/** Replaces `{{NAME}}` in typed text with the secret, and masks secrets and other credentials in output. */
export class Secrets {
  readonly #secrets = new Map<string, Secret>();
  readonly #redactor = new Redactor();

  constructor(file: string | undefined) {
    const entries = file === undefined ? {} : readDotenv(file);
    const listed = (name: string) => entries[name]?.split(/\s*[,;]\s*/).filter(Boolean) ?? [];
    for (const [name, value] of Object.entries(entries)) {
      const owner = /^(.+)_(HOSTS|APPS)$/.exec(name)?.[1];
      if (!value || (owner !== undefined && owner in entries)) continue;
      const hosts = listed(`${name}_HOSTS`).flatMap((each) => each.split(/\s+/));
      this.#secrets.set(name, { value, hosts, apps: listed(`${name}_APPS`) });
      this.#redactor.add(value, `{{${name}}}`);
    }
  }

  get names(): string[] {
    return [...this.#secrets.keys()];
  }

  /** Whether `text` has a secret's `{{NAME}}`. Callers need to find the destination only if it does. */
  hasPlaceholder(text: string): boolean {
    return [...text.matchAll(PLACEHOLDER)].some(([, name = '']) => this.#secrets.has(name));
  }

  /** `text` with each `{{NAME}}` replaced. Braces around any other word are ordinary text. */
  fill(text: string, destination: Destination): string {
    return text.replace(PLACEHOLDER, (whole, name: string) => {
      const secret = this.#secrets.get(name);
      if (!secret) return whole;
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
    });
  }

  /** Keeps a credential, such as a proxy's password or an API key, out of every later answer and log line. */
  mask(value: string): void {
    this.#redactor.add(value, '***');
  }

  redact(text: string): string {
    return this.#redactor.redact(text);
  }

  /** Redacts OCR output, where a secret may have a few misread characters. */
  redactRecognised(text: string): string {
    return this.#redactor.redactNear(text);
  }
}

function programKey(name: string): string {
  return name.toLowerCase().replace(/\.(exe|app)$/, '');
}

function readDotenv(file: string): NodeJS.Dict<string> {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
    const ambiguous = UNQUOTED_HASH.exec(text)?.[1];
    if (ambiguous) throw new Error(`the # in ${ambiguous} may be a comment or a part of the value, so quote the value`);
    return parseEnv(text);
  } catch (cause) {
    const remedy = '--secrets takes a UTF-8 file of NAME=value lines.';
    throw new DeskhandError('bad_argument', `Cannot read the secrets file ${file}: ${messageOf(cause)}.`, remedy);
  }
}
