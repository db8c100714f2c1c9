// Reads a field back from its pixels, where its program does not tell what it holds.
import { centerOf, contains } from '../../../core/geometry.ts';
import { holdsText } from '../../../elements/search.ts';
import type { DesktopContext } from '../../context.ts';
import { Layers } from '../../reading/layers.ts';
import type { Located } from '../../reading/located.ts';
import { recogniseWindow } from '../../reading/recognition.ts';
import { isNumber, isSameNumber } from './numbers.ts';

/** Of a text that has scrolled in its field, at least this much must be seen. */
const MIN_SEEN_LENGTH = 6;
/** A caret beside the text can spoil a reading. Within these it has blinked off. */
const LOOKS = 4;
const LOOK_AGAIN_MS = 300;

/** What the field shows, and whether that passes `fits`. */
export async function lookAt(
  desktop: DesktopContext,
  { window, rect }: Located,
  fits: (seen: string) => boolean,
): Promise<{ seen: string; fits: boolean }> {
  let seen = '';
  for (let look = 0; window && look < LOOKS; look++) {
    if (look > 0) await desktop.call.deadline.sleep(LOOK_AGAIN_MS);
    // The field alone is quick to read. Its text may have outgrown the rectangle that it was found by.
    for (const content of [rect, window.client]) {
      const { ocrElements } = await recogniseWindow(desktop, await Layers.of(desktop), window, { content, popups: [] });
      const inside = ocrElements.filter(
        (each) => contains(rect, centerOf(each.rect)) || contains(each.rect, centerOf(rect)),
      );
      const text = inside
        .map((each) => each.text)
        .join(' ')
        .trim();
      if (fits(text)) return { seen: text, fits: true };
      seen = text || seen;
    }
  }
  return { seen, fits: false };
}

/** The caret may be read as a letter, and a long text shows only its end. */
export function looksLike(seen: string, text: string): boolean {
  if (text.trim() === '') return seen.length <= 1;
  const lengthOf = (each: string) => each.replaceAll(' ', '').length;
  // One more digit or sign is another number.
  if (isNumber(text) && isNumber(seen)) return isSameNumber(seen, text);
  if (holdsText(seen, text)) return lengthOf(seen) <= lengthOf(text) + 1;
  return lengthOf(seen) >= MIN_SEEN_LENGTH && holdsText(text, seen.slice(1, -1));
}

/** Dots are all that a password field shows. They are read as marks, or as one letter over and over. */
export function looksMasked(seen: string): boolean {
  return /^[^\p{L}\p{N}]{3,}$|^(.)\1{3,}$/u.test(seen);
}
