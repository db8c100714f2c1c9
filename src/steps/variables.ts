// `${name}` in a step's text: a flow's inputs, and the values that steps have named with `as`.
import { DeskhandError } from '../core/error.ts';
import { clip, quote } from '../core/text.ts';
import type { Secrets } from '../policy/secrets.ts';

const REFERENCE = /\$\{([^{}]+)\}/g;
/** `${$}` stands for a dollar sign, so `${$}{name}` is the text `${name}` itself. */
export const DOLLAR = '$';
/** These are no text of the agent's, or are code, in which a value could do anything. */
const FIXED_PARAMS = new Set([
  ...['op', 'on', 'program', 'as', 'ref', 'role', 'script', 'key', 'modifiers', 'action'],
  ...['button', 'direction', 'state', 'space', 'format', 'not', 'requests', 'page'],
]);

export const reference = (name: string) => `\${${name}}`;

/** A copy of a step with `change` applied to each of its texts. */
export function mapTexts<T extends object>(step: T, change: (text: string, param: string) => string): T {
  const entries = Object.entries(step).map(([param, value]) => {
    const each = (item: unknown) => (typeof item === 'string' && !FIXED_PARAMS.has(param) ? change(item, param) : item);
    return [param, Array.isArray(value) ? value.map(each) : each(value)];
  });
  return Object.fromEntries(entries);
}

export function namesIn(step: object): string[] {
  const names: string[] = [];
  mapTexts(step, (text) => {
    for (const [, name = ''] of text.matchAll(REFERENCE)) if (name !== DOLLAR) names.push(name);
    return text;
  });
  return names;
}

/** A value that begins an address is an address itself. Anywhere else in one, and in a selector, it stays plain text. */
const ENCODINGS: Record<string, (value: string, at: number) => string> = {
  url: (value, at) => (at === 0 ? value : encodeURIComponent(value.toWellFormed())),
  selector: (value) => value.replace(/[^a-z]/giu, (character) => `\\${character.codePointAt(0)?.toString(16)} `),
};

export class Variables {
  readonly #values = new Map<string, string>();
  /** The names whose values may be a secret's placeholder. */
  readonly #trusted = new Set<string>();
  readonly #secrets: Secrets;

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  /** Gives the value as text. */
  set(name: string, value: unknown, trusted = false): string {
    const text = typeof value === 'string' ? (trusted ? value : value.trim()) : JSON.stringify(value);
    this.#values.set(name, text);
    if (trusted) this.#trusted.add(name);
    else this.#trusted.delete(name);
    return text;
  }

  /** A name that has no value stays as it is written. */
  fillIn<T extends object>(step: T): T {
    return mapTexts(step, (given, param) => {
      let bringsBraces = false;
      const text = given.replace(REFERENCE, (written, name, at) => {
        const value = this.#values.get(name);
        if (value === undefined) return name === DOLLAR ? DOLLAR : written;
        bringsBraces ||= !this.#trusted.has(name) && /[{}]/.test(value);
        return ENCODINGS[param]?.(value, at) ?? value;
      });
      // Text from a page or a file must not spell the placeholder of a secret, which typing would then fill in.
      if (!bringsBraces || !this.#secrets.hasPlaceholder(text)) return text;
      throw new DeskhandError('refused', `The value for ${quote(clip(given, 100))} holds the placeholder of a secret.`);
    });
  }
}
