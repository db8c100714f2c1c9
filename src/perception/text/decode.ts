import type { Alphabet } from './alphabet.ts';

/** One character as the net read it. */
export interface Glyph {
  text: string;
  /** About where its middle is in the strip. */
  x: number;
  confidence: number;
  /** The net cannot decide between its capital and its small letter. */
  caseOpen?: boolean;
  /** How likely the net thinks it that a space comes before. */
  spaced: number;
}

/** The likeliest character at each step along a strip, without blanks and repeats (CTC). */
export function glyphsOf(
  odds: Float32Array,
  { characters, space, twins }: Alphabet,
  xOf: (step: number) => number,
): Glyph[] {
  const classes = characters.length;
  const glyphs: Glyph[] = [];
  let [previous, spaced, firstStep] = [0, 0, 0];
  for (let step = 0; step * classes < odds.length; step++) {
    const row = step * classes;
    let best = 0;
    let confidence = odds[row]!;
    // Once one class has more than half, no other can have more.
    for (let each = 1; each < classes && confidence <= 0.5; each++) {
      if (odds[row + each]! > confidence) [best, confidence] = [each, odds[row + each]!];
    }
    // Doubt between letters of one shape is settled later, by their size and their neighbours.
    const alike = (twins.get(best) ?? []).reduce((sum, twin) => sum + odds[row + twin]!, 0);
    confidence += alike;
    const last = glyphs.at(-1);
    if (best === 0 || best === space) {
      spaced = Math.max(spaced, space < 0 ? 0 : odds[row + space]!);
    } else if (best === previous && last) {
      last.confidence = Math.max(last.confidence, confidence);
      last.x = xOf((firstStep + step) / 2);
    } else {
      glyphs.push({ text: characters[best]!, x: xOf(step), confidence, spaced, caseOpen: alike > 0.01 });
      [spaced, firstStep] = [0, step];
    }
    previous = best;
  }
  return glyphs;
}
