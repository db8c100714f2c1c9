import { nearMatch, type Span } from './near-match.ts';
import { unescaped } from './unescape.ts';

interface Entry {
  value: string;
  label: string;
  /**
   * For a PIN or a plain word: match only the whole word, in its exact case. Inside another word it is not the secret.
   */
  wholeWord: boolean;
  /** What to look for in unescaped text. */
  needles: string[];
}

/** A secret that was truncated with "…" is still masked if at least this many characters are left. */
const MIN_PREFIX_LENGTH = 5;
const WORD = /[\p{L}\p{N}]/u;

/** Masks known values in text, including their escaped and base64 forms. */
export class Redactor {
  readonly #entries: Entry[] = [];

  add(value: string, label: string): void {
    if (value.trim() === '' || this.#entries.some((entry) => entry.value === value)) return;
    const wholeWord = value.length < 5 || /^[A-Za-z][a-z]{0,8}$/.test(value);
    const needles = [value, ...base64Forms(value)].map((form) => unescaped(form).text.trim()).filter(Boolean);
    this.#entries.push({ value, label, wholeWord, needles: wholeWord ? needles : needles.map(lowerCase) });
  }

  redact(text: string): string {
    if (this.#entries.length === 0) return text;
    const plain = unescaped(text);
    const lower = lowerCase(plain.text);
    const hits = this.#entries.flatMap(({ value, label, wholeWord, needles }) => {
      const escapedMatches = needles
        .flatMap((needle, form) => occurrences(wholeWord ? plain.text : lower, needle, wholeWord && form === 0))
        .map(({ start, end }) => ({ start: plain.originalIndex(start), end: plain.originalIndex(end) }));
      // Search the raw text too: a neighbouring character can make the value's first or last one look like an escape.
      return [...escapedMatches, ...occurrences(text, value, wholeWord)].map((span) => ({ ...span, label }));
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
    for (const { value, label } of this.#entries.filter((entry) => !entry.wholeWord)) {
      for (let span = nearMatch(result, value); span; span = nearMatch(result, value)) {
        result = `${result.slice(0, span.start)}\0${result.slice(span.end)}`;
      }
      result = result.replaceAll('\0', label);
    }
    return result;
  }
}

/** Lower-cases without moving any index: İ would become two units, and Σ would become σ or ς by its position. */
function lowerCase(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');
}

function occurrences(text: string, needle: string, wholeWord: boolean): Span[] {
  const head = needle.slice(0, MIN_PREFIX_LENGTH);
  const spans: Span[] = [];
  for (let start = text.indexOf(head); start >= 0; start = text.indexOf(head, start + 1)) {
    let end = start + head.length;
    while (end - start < needle.length && text[end] === needle[end - start]) end++;
    if (end - start < needle.length && text[end] !== '…') continue;
    const before = text[start - 1] ?? '';
    const isRef = before === '@' && /^\d+$/.test(needle);
    if (!wholeWord || !(isRef || WORD.test(before) || WORD.test(text[end] ?? ''))) spans.push({ start, end });
  }
  return spans;
}

/**
 * The base64 substrings that encode the value, for each of the three byte alignments that it can have in longer data.
 */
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
