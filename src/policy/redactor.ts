import { nearMatch, type Span } from './near-match.ts';
import { unescaped } from './unescape.ts';

interface Entry {
  value: string;
  label: string;
  /** A PIN or a plain word is hidden only as written and where it stands alone: inside other words it is not the secret. */
  standsAlone: boolean;
  /** What to look for in unescaped text. */
  needles: string[];
}

/** The shortest start of a secret that is still hidden where a long text was cut through it. */
const CUT_PIECE = 5;
const WORD = /[\p{L}\p{N}]/u;

/** Takes known values out of text, in the spellings in which pages and programs give them back. */
export class Redactor {
  readonly #entries: Entry[] = [];

  add(value: string, label: string): void {
    if (value.trim() === '' || this.#entries.some((entry) => entry.value === value)) return;
    const standsAlone = value.length < 5 || /^[A-Za-z][a-z]{0,8}$/.test(value);
    const needles = [value, ...base64Forms(value)].map((form) => unescaped(form).text.trim()).filter(Boolean);
    this.#entries.push({ value, label, standsAlone, needles: standsAlone ? needles : needles.map(lowerCase) });
  }

  redact(text: string): string {
    if (this.#entries.length === 0) return text;
    const plain = unescaped(text);
    const lower = lowerCase(plain.text);
    const hits = this.#entries.flatMap(({ value, label, standsAlone, needles }) => {
      const spelled = needles
        .flatMap((needle, form) => occurrences(standsAlone ? plain.text : lower, needle, standsAlone && form === 0))
        .map(({ start, end }) => ({ start: plain.originalIndex(start), end: plain.originalIndex(end) }));
      // What stands beside the value can make its first or last character look like part of an escape.
      return [...spelled, ...occurrences(text, value, standsAlone)].map((span) => ({ ...span, label }));
    });
    let result = '';
    let done = 0;
    for (const { start, end, label } of hits.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (start >= done) result += text.slice(done, start) + label;
      done = Math.max(done, end);
    }
    return result + text.slice(done);
  }

  redactNear(text: string): string {
    let result = this.redact(text);
    for (const { value, label } of this.#entries.filter((entry) => !entry.standsAlone)) {
      for (let span = nearMatch(result, value); span; span = nearMatch(result, value)) {
        result = `${result.slice(0, span.start)}\0${result.slice(span.end)}`;
      }
      result = result.replaceAll('\0', label);
    }
    return result;
  }
}

/** Keeps every index where it was: İ alone grows in lower case, and ς depends on its neighbours. */
function lowerCase(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');
}

function occurrences(text: string, needle: string, alone: boolean): Span[] {
  const head = needle.slice(0, CUT_PIECE);
  const spans: Span[] = [];
  for (let start = text.indexOf(head); start >= 0; start = text.indexOf(head, start + 1)) {
    let end = start + head.length;
    while (end - start < needle.length && text[end] === needle[end - start]) end++;
    if (end - start < needle.length && text[end] !== '…') continue;
    const before = text[start - 1] ?? '';
    const isRef = before === '@' && /^\d+$/.test(needle);
    if (!alone || !(isRef || WORD.test(before) || WORD.test(text[end] ?? ''))) spans.push({ start, end });
  }
  return spans;
}

/** What the value's base64 must hold, at each of the three positions that it can have in a longer text. */
function base64Forms(value: string): string[] {
  const bytes = Buffer.from(value);
  return [0, 1, 2]
    .flatMap((shift) =>
      (['base64', 'base64url'] as const).map((encoding) =>
        Buffer.concat([Buffer.alloc(shift), bytes])
          .toString(encoding)
          .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
      ),
    )
    .filter((form, at, forms) => form.length >= 8 && forms.indexOf(form) === at);
}
