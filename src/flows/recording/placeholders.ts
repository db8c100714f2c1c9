// Puts `${name}` where a recorded step used an input's value.
import { DOLLAR, mapTexts, reference } from '../../steps/variables.ts';

/** A shorter value is too likely to be part of a field's own name, as 2 is of "Address 2". */
const MIN_IN_LABEL = 3;

export class Placeholders {
  readonly #names = new Map<string, string>();
  readonly #read = new Set<string>();
  readonly used = new Set<string>();

  get values(): string[] {
    return [...this.#names.keys()];
  }

  nameOf(value: string): string | undefined {
    return this.#names.get(value.trim());
  }

  add(name: string, value: string): void {
    if (value.trim()) this.#names.set(value.trim(), name);
  }

  /** Adds what a step has read. The agent may type it in a later call, where `${name}` is no longer known. */
  addReading(name: string, value: unknown): void {
    this.#read.add(name);
    if (typeof value === 'string' && this.nameOf(value) === undefined) this.add(name, value);
  }

  holdsValue(text: string): boolean {
    return this.values.some((value) => wholeWords([value]).test(text));
  }

  /** The first value in `text`, with a single word before it: "Order 17" of "Order 17 for Acme". The rest is that row's own. */
  keyPhrase(text: string): string {
    const [before = '', value = ''] = text.split(wholeWords(this.values));
    return (/\p{L}+\P{L}{1,3}$/u.exec(before.trimStart())?.[0] === before ? before : '') + value;
  }

  /** A copy of the step with its values replaced. */
  inStep<const T extends object>(step: T): T {
    return mapTexts(step, (text, param) => {
      if (param === 'url') return this.#inUrl(text);
      const long = (value: string) => param !== 'label' || value.length >= MIN_IN_LABEL || value === text.trim();
      return this.#replace(text, new Map([...this.#names].filter(([value]) => long(value))), true);
    });
  }

  /** For what a page showed. That is no use of an input: a value that only shows is never entered. */
  inShown(text: string): string {
    return this.#replace(text, this.#names, false);
  }

  #inUrl(url: string): string {
    const whole = this.nameOf(url);
    if (whole !== undefined) return this.#replace(url, this.#names, true);
    const forms = [...this.#names].flatMap(([value, name]) => {
      const encoded = encodeURIComponent(value);
      return [value, encoded, encoded.replaceAll('%20', '+')].map((form) => [form, name] as const);
    });
    const [origin = ''] = /^(?:[a-z]+:\/\/)?[^/?#]*/i.exec(url) ?? [];
    return origin + this.#replace(url.slice(origin.length), new Map(forms), true);
  }

  #replace(text: string, names: ReadonlyMap<string, string>, counts: boolean): string {
    // A `${name}` that an earlier step has named stays a reference. Any other was meant as it stands.
    const escaped = (part: string) =>
      part.replace(/\$(?=\{(?:([^{}]+)\})?)/g, (sign, name) => (this.#read.has(name) ? sign : reference(DOLLAR)));
    if (names.size === 0) return escaped(text);
    const parts = text.split(wholeWords([...names.keys()])).map((part, at) => {
      const name = at % 2 === 1 ? names.get(part) : undefined;
      if (name !== undefined && counts) this.used.add(name);
      return name === undefined ? escaped(part) : reference(name);
    });
    return parts.join('');
  }
}

/** Matches a value where it is no part of a longer word or number: 17 in "Order 17", but not in 170 or 17.50. */
function wholeWords(values: string[]): RegExp {
  const literals = values
    .toSorted((a, b) => b.length - a.length)
    .map((value) => value.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
  return new RegExp(
    `(?<![\\p{L}\\p{N}]|\\d[.,:](?=\\d))(${literals.join('|')})(?![\\p{L}\\p{N}]|(?<=\\d)[.,:]\\d)`,
    'u',
  );
}
