// Decides which element some text names. Pages, accessibility trees and recognised text all follow these rules.
import { findLetters, isWordBreak, type Letter, lettersOf } from './letters.ts';
import { normalizeForMatch } from './text.ts';

export interface Matchable {
  /** A control's name, or a line of plain text. */
  text: string;
  /** The separate pieces of text that it shows, such as a label and a badge. Asked for only if the name does not match. */
  pieces?(): string[];
  /** A control is never matched by only some of its words: "Delete" is not "Delete all". */
  isControl?: boolean;
  /** The text was recognised from pixels, so it may hold look-alike letters. */
  recognised?: boolean;
}

/** How well some text matches, best first. */
export const QUALITY = { exact: 0, normalized: 1, lookAlike: 2, piece: 3, words: 4, lookAlikeWords: 5, none: 6 };

/** A part of a text, in UTF-16 units. */
export interface Span {
  from: number;
  to: number;
}

export interface TextMatch<T> {
  item: T;
  /** Set if only these words of a longer line matched. */
  span?: Span;
}

const LEADING_MARKS = /^[\s*•·●○◉□■☐☑✓✔\p{Co}]+(?=\S)/u;
/** An ellipsis, a colon, a required star, a menu arrow, an icon font's glyph, or an access key as in 文件(F). */
const TRAILING_MARKS =
  /(?<=[^\s.…:：*>›▸▶▾▼\p{Co}])(?:\s*[(（]_?[A-Z][)）](?<=\P{ASCII}\s*.{3,4}))?[\s.…:：*>›▸▶▾▼\p{Co}]*$/u;
/** Emoji and arrows beside a word. They are dropped only from the element's side, so "👍 Vote" never finds "👎 Vote". */
const ICONS = /^(?:[\s\p{So}←-⇿‹«]|\ufe0f|\u200d|[+<×] )+(?=\p{L})|(?<=\p{L})(?:[\s\p{So}←-⇿»]|\ufe0f|\u200d)+$/gu;
const HINT =
  /\s*\((?:required|optional|(?:ctrl|alt|shift|cmd)\s?\+[^)]+|[⌘⌥⇧][^)]+)\)$|(?<=\p{L}) \[(?:(?:ctrl|alt|shift|option)[-+])*[a-z]\]$/iu;
const NEGATION = /(?:\b(?:no|not|never|without|nicht|kein\w?|pas|non)|n['’]?t|[不别勿未无]|不要|取消)\s*$/i;

const stripMarks = (text: string) => text.replace(LEADING_MARKS, '').replace(TRAILING_MARKS, '');
const withoutSpaces = (text: string) => normalizeForMatch(text).replaceAll(' ', '');
/** Spaces count only between digits: "1 2" is not 12. */
const keyOf = (text: string) => normalizeForMatch(text).replace(/(?<!\d) | (?!\d)/g, '');

/** The text that an agent asked for, prepared once to be compared with many elements. */
export class TextMatcher {
  readonly #wanted: string;
  readonly #key: string;
  readonly #compact: string;
  readonly #letters: Letter[];

  constructor(wanted: string) {
    const bare = stripMarks(wanted);
    this.#wanted = wanted.trim();
    this.#key = keyOf(bare);
    this.#compact = withoutSpaces(bare);
    this.#letters = lettersOf(bare);
  }

  /** A quick test that `text` passes if it, or any part of it, can match without look-alikes. */
  mayMatch(text: string): boolean {
    return withoutSpaces(text).includes(this.#compact);
  }

  qualityOf(item: Matchable): number {
    const { text } = item;
    if (this.#key === '') return QUALITY.none;
    if (text.trim() === this.#wanted) return QUALITY.exact;
    if (this.isWhole(text)) return QUALITY.normalized;
    // One character has no context to confirm it: x is as likely a close button as a times sign.
    const lookAlikes = Boolean(item.recognised) && this.#letters.length > 1;
    if (lookAlikes) {
      const seen = lettersOf(stripMarks(text));
      if (seen.length === this.#letters.length && findLetters(this.#letters, seen, true).length > 0)
        return QUALITY.lookAlike;
    }
    if (item.pieces && this.#isPiece(item.pieces())) return QUALITY.piece;
    if (this.spansIn(item, false).length > 0) return QUALITY.words;
    return lookAlikes && this.spansIn(item, true).length > 0 ? QUALITY.lookAlikeWords : QUALITY.none;
  }

  /** Whether it is the whole of `text`, but for case, spacing and decoration. */
  isWhole(text: string): boolean {
    if (!this.mayMatch(text)) return false;
    const bare = stripMarks(text);
    return keyOf(bare) === this.#key || keyOf(stripMarks(bare.replace(HINT, '').replace(ICONS, ''))) === this.#key;
  }

  /** Each place where it stands in `text` as whole words. */
  wordsIn(text: string, lookAlikes = false): Span[] {
    if (this.#key === '' || (!lookAlikes && !this.mayMatch(text))) return [];
    const seen = lettersOf(text);
    return findLetters(this.#letters, seen, lookAlikes).flatMap((start) => {
      const end = start + this.#letters.length;
      if (!isWordBreak(seen, start) || !isWordBreak(seen, end)) return [];
      return { from: seen[start]?.at ?? 0, to: text.slice(0, seen[end]?.at).trimEnd().length };
    });
  }

  /** As `wordsIn`, but only the places that may be acted on. */
  spansIn({ text, isControl, recognised }: Matchable, lookAlikes: boolean): Span[] {
    // The icon before a button's label may be recognised as a letter.
    const { length } = this.#letters;
    const afterIcon = recognised && length > 2 && /^\D /.test(text) && lettersOf(text).length === length + 1;
    if (isControl && !afterIcon) return [];
    return this.wordsIn(text, lookAlikes).filter(({ from }) => !NEGATION.test(text.slice(0, from)));
  }

  /**
   * Whether a control has these words in a longer name. The agent then most likely means a control, so the same words
   * in a sentence ("Do you want to save?" above "Don't save") are no match either.
   */
  isNearMiss({ text, isControl, recognised }: Matchable): boolean {
    return Boolean(isControl) && !recognised && this.wordsIn(text).length > 0;
  }

  #isPiece(pieces: string[]): boolean {
    const isOne = (piece: string, at: number) => this.isWhole(piece) && !NEGATION.test(pieces[at - 1] ?? '');
    return pieces.some(isOne) || (pieces.length > 1 && this.isWhole(pieces.join(' ')));
  }
}

/** The items that `wanted` names, by the strictest rule that finds any. */
export function bestMatches<T>(items: readonly T[], wanted: string, describe: (item: T) => Matchable): TextMatch<T>[] {
  const matcher = new TextMatcher(wanted);
  const rated = items.map((item) => {
    const matchable = describe(item);
    return { item, matchable, quality: matcher.qualityOf(matchable) };
  });
  const best = rated.reduce((low, { quality }) => Math.min(low, quality), QUALITY.none);
  const winners = rated.filter(({ quality }) => quality === best);
  if (best < QUALITY.words) return winners.map(({ item }) => ({ item }));
  if (best === QUALITY.none || rated.some(({ matchable }) => matcher.isNearMiss(matchable))) return [];
  return winners.flatMap(({ item, matchable }) =>
    matcher.spansIn(matchable, best === QUALITY.lookAlikeWords).map((span) => ({ item, span })),
  );
}
