// Looser matching, for `find` and for listing near misses, where one match too many does no harm.
import { findLetters, lettersOf } from './letters.ts';
import { normalizeForMatch } from './text.ts';

/** How closely a search matches some text, best first. No match is Infinity. */
export const SEARCH_RANK = { whole: 0, words: 1, substring: 2, anyOrder: 3 };

/** Two characters of one word. In a script that is written without spaces, a word may end anywhere. */
const INSIDE_A_WORD = /^(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Hang}])[\p{L}\p{N}]){2}$/u;
const DENIAL = /(?:\b(?:not|never|nicht)|n't)(?: yet| be| been)? $|[不未]$/;
const MAX_NEAR_MISSES = 5;
/** The share of letter pairs that two texts must have in common to be called alike. */
const MIN_SIMILARITY = 0.4;

/** `needle` has been through `normalizeForMatch`. */
export function searchRank(text: string, needle: string): number {
  const normalized = normalizeForMatch(text);
  if (normalized === needle) return SEARCH_RANK.whole;
  const startsAWord = (word: string) => {
    let at = normalized.indexOf(word);
    while (splitsAWord(normalized, at)) at = normalized.indexOf(word, at + 1);
    return at >= 0;
  };
  if (!placesOfWords(normalized, needle).next().done) return SEARCH_RANK.words;
  if (normalized.includes(needle)) return SEARCH_RANK.substring;
  return needle.split(' ').every(startsAWord) ? SEARCH_RANK.anyOrder : Infinity;
}

/** Whether `needle` is in `text` as whole words: "saved" is not in "unsaved" or "not saved". Both are normalized. */
export function statesWords(text: string, needle: string): boolean {
  return placesOfWords(text, needle).some((at) => !DENIAL.test(text.slice(Math.max(0, at - 12), at)));
}

const splitsAWord = (text: string, at: number) => at > 0 && INSIDE_A_WORD.test(text.slice(at - 1, at + 1));

function* placesOfWords(text: string, needle: string): Generator<number> {
  for (let at = text.indexOf(needle); at >= 0 && at < text.length; at = text.indexOf(needle, at + 1))
    if (!splitsAWord(text, at) && !splitsAWord(text, at + needle.length)) yield at;
}

/** Whether `wanted` is anywhere in `text`. Look-alike letters count unless the text is `certain`. */
export function holdsText(text: string, wanted: string, certain = false): boolean {
  return findLetters(lettersOf(wanted), lettersOf(text), !certain).length > 0;
}

/** The few items whose text is most like `wanted`, most alike first. */
export function nearestItems<T extends { text: string }>(items: readonly T[], wanted: string): T[] {
  const compact = (text: string) => normalizeForMatch(text).replaceAll(' ', '');
  const needle = compact(wanted);
  const pairs = pairsOf(needle);
  const similarityOf = (text: string) => {
    const others = pairsOf(text);
    const shared = [...pairs].filter((pair) => others.has(pair)).length;
    return (2 * shared) / (pairs.size + others.size) + Number(text.includes(needle));
  };
  return items
    .map((item) => ({ item, similarity: similarityOf(compact(item.text)) }))
    .filter(({ similarity }) => similarity >= MIN_SIMILARITY)
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, MAX_NEAR_MISSES)
    .map(({ item }) => item);
}

function pairsOf(text: string): Set<string> {
  const padded = ` ${text} `;
  const pairs = new Set<string>();
  for (let at = 1; at < padded.length; at++) pairs.add(padded.slice(at - 1, at + 1));
  return pairs;
}
