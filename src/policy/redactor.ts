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

export interface Hit extends Span {
  label: string;
}

/** What is left of a secret that was truncated with "…" is masked if it is half of it, within these bounds. */
const PREFIX_LENGTH = { min: 5, max: 8 };
/** A value of this length does not turn up inside other data by chance. */
const UNIQUE_LENGTH = 12;
const WORD = /[\p{L}\p{N}]/u;

/** Digits alone, or with the separators of a date, a price or a telephone number. */
export const isNumber = (value: string) => /^[\d\s.,:/+-]+$/.test(value);
export const isPlainWord = (value: string) => /^\p{L}{1,12}$/u.test(value);

/** Whether other data is likely to hold the same characters: a short value, a PIN or a word. */
export function isGuessable(value: string): boolean {
  return value.length < 5 || /^\p{L}\p{Ll}{0,8}$/u.test(value) || (isNumber(value) && value.length < UNIQUE_LENGTH);
}

export function replaceHits(text: string, hits: Hit[]): string {
  let result = '';
  let done = 0;
  for (const { start, end, label } of hits.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start >= done) result += text.slice(done, start) + label;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}

/** Masks known values in text, including their escaped and base64 forms. */
export class Redactor {
  readonly #entries: Entry[] = [];

  add(value: string, label: string): void {
    if (value.trim() === '' || this.#entries.some((entry) => entry.value === value)) return;
    const wholeWord = isGuessable(value);
    const encoded = wholeWord ? [Buffer.from(value).toString('base64')] : base64Forms(value);
    const needles = [value, ...encoded.filter((form) => form.length >= 8)]
      .map((form) => unescaped(form).text.trim())
      .filter(Boolean);
    this.#entries.push({ value, label, wholeWord, needles: wholeWord ? needles : needles.map(lowerCase) });
  }

  redact(text: string): string {
    if (this.#entries.length === 0) return text;
    const plain = unescaped(text);
    const lower = lowerCase(plain.text);
    const hits = this.#entries.flatMap(({ value, label, wholeWord, needles }) => {
      const escapedMatches = needles
        .flatMap((needle) => occurrences(wholeWord ? plain.text : lower, needle, wholeWord))
        .map(({ start, end }) => ({ start: plain.originalIndex(start), end: plain.originalIndex(end) }));
      // Search the raw text too: a neighbouring character can make the value's first or last one look like an escape.
      return [...escapedMatches, ...occurrences(text, value, wholeWord)].map((span) => ({ ...span, label }));
    });
    return replaceHits(text, hits);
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
  const half = Math.min(Math.max(Math.ceil(needle.length / 2), PREFIX_LENGTH.min), PREFIX_LENGTH.max);
  const head = wholeWord ? needle : needle.slice(0, half);
  const spans: Span[] = [];
  for (let start = text.indexOf(head); start >= 0; start = text.indexOf(head, start + 1)) {
    let end = start + head.length;
    while (end - start < needle.length && text[end] === needle[end - start]) end++;
    if (end - start < needle.length && text[end] !== '…') continue;
    const [before, after] = [text.slice(Math.max(0, start - 2), start), text.slice(end, end + 2)];
    if (!isPartOfOtherData(needle, before, after, wholeWord)) spans.push({ start, end });
  }
  return spans;
}

/** Whether the characters around a match make it a part of a longer word or number, or of a ref. */
function isPartOfOtherData(needle: string, before: string, after: string, wholeWord: boolean): boolean {
  if (!wholeWord) return needle.length < UNIQUE_LENGTH && /\d$/.test(needle) && /^\d/.test(after);
  if (WORD.test(before.slice(-1)) || WORD.test(after.slice(0, 1))) return true;
  return /^\d+$/.test(needle) && (/@$|\d\.$/.test(before) || /^\.\d/.test(after));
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
    .filter((form, at, forms) => forms.indexOf(form) === at);
}
