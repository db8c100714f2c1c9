interface Entry {
  value: string;
  label: string;
  pattern: RegExp;
}

/** The shortest piece of a secret that is still hidden where a long text was cut through it. */
const CUT_PIECE = 4;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };

/** Takes known values out of text, in the spellings in which pages and programs give them back. */
export class Redactor {
  readonly #entries: Entry[] = [];
  #all: RegExp | undefined;

  add(value: string, label: string): void {
    if (value.trim() === '' || this.#entries.some((entry) => entry.value === value)) return;
    this.#entries.push({ value, label, pattern: new RegExp(sourceFor(value), 'iu') });
    // A secret that holds another must be tried first.
    this.#entries.sort((a, b) => b.value.length - a.value.length);
    this.#all = new RegExp(this.#entries.map(({ pattern }) => `(${pattern.source})`).join('|'), 'giu');
  }

  redact(text: string): string {
    if (!this.#all) return text;
    return text.replace(this.#all, (_, ...groups: unknown[]) => {
      return this.#entries[groups.findIndex((group) => group !== undefined)]?.label ?? '***';
    });
  }

  redactNear(text: string): string {
    let result = this.redact(text);
    for (const { value, label } of this.#entries) {
      for (let span = nearest(result, value); span; span = nearest(result, value)) {
        result = `${result.slice(0, span.start)}\0${result.slice(span.end)}`;
      }
      result = result.replaceAll('\0', label);
    }
    return result;
  }
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

/** One character as itself, percent-encoded once or twice, escaped for JSON, Markdown or HTML. */
function spellings(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  const percent = [...Buffer.from(character)].map((byte) => `%(?:25)?${byte.toString(16).padStart(2, '0')}`).join('');
  const units = character.split('').map((unit) => `\\\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const point = character.codePointAt(0) ?? 0;
  const forms = [percent, units.join(''), `&#0*${point};`, `&#x0*${point.toString(16)};`];
  if (character in ENTITIES) forms.push(ENTITIES[character] ?? '');
  if (/\s/.test(character)) forms.push('\\+', '\\\\[nrt]', '\\s');
  return `(?:${[...forms, `\\\\{0,3}${literal(character)}`].join('|')})`;
}

function sourceFor(value: string): string {
  const characters = [...value];
  // Once enough has matched, an ellipsis may stand for the rest.
  const spelled = characters.map((each, at) => (at < CUT_PIECE ? spellings(each) : `(?:${spellings(each)}|(?=…))`));
  // A short value, such as a PIN, is hidden only where it stands alone: hiding it inside others would garble them.
  const whole = characters.length < 4 ? `(?<![\\p{L}\\p{N}])${spelled.join('')}(?![\\p{L}\\p{N}])` : spelled.join('');
  return [whole, ...base64Forms(value).map(literal)].join('|');
}

/** What the value's base64 must hold, at each of the three positions that it can have in a longer text. */
function base64Forms(value: string): string[] {
  const bytes = Buffer.from(value);
  const forms = [0, 1, 2].map((shift) =>
    Buffer.concat([Buffer.alloc(shift), bytes])
      .toString('base64')
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
  );
  return forms
    .filter((form) => form.length >= 8)
    .flatMap((form) => [form, form.replaceAll('+', '-').replaceAll('/', '_')]);
}

function looks(text: string): string[] {
  return text.split('').map((unit) => (/[1il|!]/i.test(unit) ? 'l' : /[0o]/i.test(unit) ? 'o' : unit.toLowerCase()));
}

/** The stretch of `text` that is closest to `value` by edit distance, if no more than a fifth of it differs. */
function nearest(text: string, value: string): { start: number; end: number } | undefined {
  const allowed = Math.floor(value.length / 5);
  if (value.length < 4 || text.length < value.length - allowed) return undefined;
  const seen = looks(text);
  let row = Array.from({ length: seen.length + 1 }, (_, start) => ({ cost: 0, start }));
  for (const [at, wanted] of looks(value).entries()) {
    let left = { cost: at + 1, start: 0 };
    const above = row;
    row = [left];
    for (const [index, unit] of seen.entries()) {
      const options = [
        [above[index], unit === wanted ? 0 : 1],
        [above[index + 1], 1],
        [left, 1],
      ] as const;
      left = { cost: Number.POSITIVE_INFINITY, start: 0 };
      for (const [from, step] of options) {
        if (from && from.cost + step < left.cost) left = { cost: from.cost + step, start: from.start };
      }
      row.push(left);
    }
  }
  let best: { cost: number; start: number; end: number } | undefined;
  for (const [end, cell] of row.entries()) {
    if (cell.cost <= (best?.cost ?? allowed)) best = { ...cell, end };
  }
  return best;
}
