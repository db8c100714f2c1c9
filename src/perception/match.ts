import { DeskhandError } from '../core/error.ts';
import type { Rect } from '../core/geometry.ts';
import { rectOfSpan, type SeenElement } from './element.ts';
import { isDigit, isWordBreak, type Letter, looksLike, spell } from './spelling.ts';

export interface Labelled {
  text: string;
  rect: Rect;
  /** A `button` is matched by its whole label alone: "Delete" is not "Delete all". */
  kind?: string;
  /** The text is the program's own word and was not read off pixels, so it holds no misread letter. */
  certain?: boolean;
  stops?: SeenElement['stops'];
}

export interface Match<T> {
  item: T;
  /** The part of the item to point at. */
  rect: Rect;
  whole: boolean;
}

const LONGEST_LABEL = 2000;
/** What surrounds a label and is no part of its name: a bullet, an ellipsis, a colon, an access key as in 文件(F). */
const DECORATION =
  /^[\s•·●○◉□■☐☑✓✔]+(?=\S)|(?<=[^\s.…:：>›▸▶▾▼])(?:\s*[(（]_?[A-Z][)）](?<=\P{ASCII}\s*.{3,4}))?[\s.…:：>›▸▶▾▼]*$/gu;
const NEGATION = /(?:\b(?:no|not|never|without|nicht|kein\w?|pas|non)|n['’]?t|[不别勿未无]|不要|取消)\s*$/i;

/**
 * The items that `wanted` names, by the strictest rule that finds any: the same text; the same but for case, spacing
 * and decoration; the same but for letters that look alike; whole words within a longer line.
 */
export function matchText<T extends Labelled>(items: readonly T[], wanted: string): Match<T>[] {
  if (wanted.length > LONGEST_LABEL) {
    throw new DeskhandError(
      'limit',
      `text: expected a label of at most ${LONGEST_LABEL} characters, got ${wanted.length}.`,
    );
  }
  const letters = spell(bare(wanted));
  if (letters.length === 0) return [];
  // One character has no others to vouch for it: x is as likely a close button as a times sign.
  const mayBeMisread = (item: T) => !item.certain && letters.length > 1;
  const whole = (same: (item: T) => boolean) =>
    items.filter(same).map((item) => ({ item, rect: item.rect, whole: true }));
  const spelled = (item: T, alike: boolean) => {
    const seen = spell(bare(item.text));
    return seen.length === letters.length && standsAt(letters, seen, 0, alike && mayBeMisread(item));
  };
  const rules = [
    () => whole((item) => item.text.trim() === wanted.trim()),
    () => whole((item) => spelled(item, false)),
    () => whole((item) => spelled(item, true)),
    () => items.flatMap((item) => within(item, letters, false)),
    () => items.flatMap((item) => within(item, letters, mayBeMisread(item))),
  ];
  for (const rule of rules) {
    const matches = rule();
    if (matches.length > 0) return matches;
  }
  return [];
}

/** Whether `wanted` is anywhere in `text`. For a search, where a match too many does no harm. */
export function holdsText(text: string, wanted: string, certain = false): boolean {
  const letters = spell(wanted);
  const seen = spell(text);
  return seen.some((_, at) => standsAt(letters, seen, at, !certain));
}

/** The few items whose text is most like `wanted`, for an error that helps. */
export function nearestItems<T extends Pick<Labelled, 'text'>>(items: readonly T[], wanted: string): T[] {
  const pairs = pairsOf(wanted);
  const likeness = (text: string) => {
    const others = pairsOf(text);
    const shared = [...pairs].filter((pair) => others.has(pair)).length;
    return (2 * shared) / (pairs.size + others.size) + Number(holdsText(text, wanted));
  };
  return items
    .map((item) => ({ item, likeness: likeness(item.text) }))
    .filter((each) => each.likeness >= 0.4)
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, 5)
    .map(({ item }) => item);
}

export function nearestTexts(items: readonly Pick<Labelled, 'text'>[], wanted: string): string[] {
  return [...new Set(nearestItems(items, wanted).map(({ text }) => text))];
}

function bare(text: string): string {
  return text.replace(DECORATION, '');
}

function pairsOf(text: string): Set<string> {
  const letters = ['', ...spell(text).map(({ plain }) => plain)];
  return new Set(letters.map((letter, at) => letter + (letters[at + 1] ?? ' ')));
}

function standsAt(wanted: Letter[], seen: Letter[], start: number, alike: boolean): boolean {
  if (start + wanted.length > seen.length) return false;
  return wanted.every((letter, index) => {
    const other = seen[start + index]!;
    // Spaces come and go in recognised text, but "1 2" is not 12.
    if (isDigit(letter) && isDigit(wanted[index - 1]) && letter.spaceBefore !== other.spaceBefore) return false;
    return letter.plain === other.plain || (alike && looksLike(letter, seen, start + index));
  });
}

function within<T extends Labelled>(item: T, wanted: Letter[], alike: boolean): Match<T>[] {
  const seen = spell(item.text);
  // The icon before a button's label may be read as a letter.
  const afterIcon = !item.certain && wanted.length > 2 && seen.length === wanted.length + 1 && /^\D /.test(item.text);
  if (item.kind === 'button' && !afterIcon) return [];
  return seen.flatMap(({ at: from }, start) => {
    const end = start + wanted.length;
    if (!standsAt(wanted, seen, start, alike) || !isWordBreak(seen, start) || !isWordBreak(seen, end)) return [];
    if (NEGATION.test(item.text.slice(0, from))) return [];
    const to = item.text.slice(0, seen[end]?.at).trimEnd().length;
    return [{ item, rect: rectOfSpan(item, from, to), whole: false }];
  });
}
