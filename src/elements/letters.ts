// Compares text letter by letter, to find where words stand in a line and to allow for OCR's look-alikes.
import { foldHomoglyphs } from './homoglyphs.ts';
import { normalizeForMatch } from './text.ts';

/** One character of a text, other than a space. */
export interface Letter {
  /** After `normalizeForMatch`. */
  plain: string;
  /** As it was written, for telling a capital I from a small i. */
  written: string;
  /** Where it stands in the text, in UTF-16 units. */
  at: number;
  spaceBefore: boolean;
}

const SIGNS_ALIKE = ['x×*', '/÷', '-一', 'l|'];
const DIGITS_ALIKE: Record<string, string> = { 0: 'oO', 1: 'lI' };

export function lettersOf(text: string): Letter[] {
  const letters: Letter[] = [];
  let spaceBefore = false;
  for (const { 0: cluster, index: at } of text.matchAll(/\P{M}\p{M}*/gu)) {
    if (/^\p{Cf}/u.test(cluster)) continue;
    for (const written of cluster.normalize('NFKC')) {
      const space = /\s/.test(written);
      if (!space) letters.push({ plain: normalizeForMatch(written), written, at, spaceBefore });
      spaceBefore = space;
    }
  }
  return letters;
}

/** Each index of `seen` at which `wanted` begins. */
export function findLetters(wanted: Letter[], seen: Letter[], lookAlikes: boolean): number[] {
  const standsAt = (start: number) =>
    wanted.every((letter, index) => {
      const other = seen[start + index];
      if (!other) return false;
      // Spaces are ignored, except that "1 2" is not 12.
      if (isDigit(letter) && isDigit(wanted[index - 1]) && letter.spaceBefore !== other.spaceBefore) return false;
      return letter.plain === other.plain || (lookAlikes && looksLike(letter, seen, start + index));
    });
  return [...seen.keys()].filter(standsAt);
}

function isDigit(letter: Letter | undefined): boolean {
  return letter !== undefined && letter.plain >= '0' && letter.plain <= '9';
}

/** Whether recognition could have read `wanted` as `seen[at]`. */
function looksLike(wanted: Letter, seen: Letter[], at: number): boolean {
  const letter = seen[at];
  if (!letter) return false;
  if (SIGNS_ALIKE.some((signs) => signs.includes(wanted.plain) && signs.includes(letter.plain))) return true;
  // In small text, an accent is a pixel or two, and may be lost.
  if (wanted.plain.normalize('NFD')[0] === letter.plain) return true;
  if (normalizeForMatch(foldHomoglyphs(wanted.written)) === normalizeForMatch(foldHomoglyphs(letter.written)))
    return true;
  if (['Il', 'lI'].includes(wanted.written + letter.written)) return true;
  // A digit and a letter change places only where the reading is unlikely as it stands: 0K and 1O1, never Mode1 or AI.
  const before = letter.spaceBefore ? undefined : seen[at - 1];
  const after = seen[at + 1]?.spaceBefore ? undefined : seen[at + 1];
  if (DIGITS_ALIKE[letter.plain]?.includes(wanted.written)) return /\p{L}/u.test(after?.plain ?? '');
  if (DIGITS_ALIKE[wanted.plain]?.includes(letter.written)) return isDigit(before) || isDigit(after);
  return false;
}

/** Whether a word may begin at `letters[at]`. `1.5`, `notes.txt`, `C++` and `-5` are each one word. */
export function isWordBreak(letters: Letter[], at: number): boolean {
  const [before, after, next] = [letters[at - 1], letters[at], letters[at + 1]];
  if (!before || !after || after.spaceBefore) return true;
  const pair = before.plain + after.plain;
  if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(pair)) return true;
  if (/[.,:]/.test(after.plain) && isDigit(before) && isDigit(next) && !next?.spaceBefore) return false;
  if (/[.,:]/.test(before.plain) && isDigit(letters[at - 2]) && isDigit(after)) return false;
  if (after.plain === '.') return !next || next.spaceBefore || next.plain === '.';
  return /[,;:!?()[\]"|/。、]/.test(pair);
}
