import { DeskhandError } from '../core/error.ts';
import { quote } from '../core/text.ts';
import type { Secrets } from '../policy/secrets.ts';
import type { Step } from './step.ts';

const REFERENCE = /\$\{([^{}]+)\}/g;
/** The parameters that are plain text. In a selector or a script, a value could become code. */
const TEXT_PARAMS = ['text', 'label', 'within', 'find', 'prompt_text'] as const;

/** The values that steps have named with `as`, for later steps to use. A name that no step has given stays as written. */
export class Variables {
  readonly #values = new Map<string, string>();
  readonly #secrets: Secrets;

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  set(name: string, value: unknown): void {
    this.#values.set(name, typeof value === 'string' ? value.trim() : JSON.stringify(value));
  }

  fillIn(step: Step): Step {
    if (this.#values.size === 0) return step;
    const filled = { ...step };
    for (const param of TEXT_PARAMS) {
      const given = step[param];
      if (given !== undefined) filled[param] = this.#inText(given);
    }
    if (step.url !== undefined) filled.url = this.#inUrl(step.url);
    return filled;
  }

  /** Text from a page must not spell the placeholder of a secret, which typing would then fill in. */
  #inText(given: string): string {
    const text = given.replace(REFERENCE, (written, name) => this.#values.get(name) ?? written);
    const bringsBraces = given.matchAll(REFERENCE).some(([, name = '']) => /[{}]/.test(this.#values.get(name) ?? ''));
    if (!bringsBraces || !this.#secrets.hasPlaceholder(text)) return text;
    throw new DeskhandError('refused', `The value read for ${quote(given)} holds the placeholder of a secret.`);
  }

  /** A value that begins the address is an address itself. Anywhere else it is one component. */
  #inUrl(given: string): string {
    return given.replace(REFERENCE, (written, name, at) => {
      const value = this.#values.get(name);
      return value === undefined ? written : at === 0 ? value : encodeURIComponent(value.toWellFormed());
    });
  }
}
