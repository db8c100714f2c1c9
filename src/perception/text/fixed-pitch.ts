// In a fixed-width face a comma or a dot has much blank around it, which the model can take for a space.
import { around, gapX } from '../layout/boxes.ts';
import { columnsAt, type Ink, profiles, spans } from '../layout/ink.ts';
import type { Token } from './tokens.ts';

/** Fewer glyphs can be evenly spaced in any face. */
const MIN_GLYPHS = 6;
/** The share of glyphs that must not touch the one before. */
const MIN_APART = 0.75;
/** As a share of the blank after the mark. */
const MIN_BLANK_BEFORE = 0.65;
/** In cells. Among digits of a proportional face, a comma that a space follows is a quarter of a cell off. */
const MAX_OFF_CENTRE = 0.16;

/** Joins words whose glyphs fill one row of equal cells, which leaves no cell for a space. */
export function joinedAtFixedPitch(strip: Ink, words: Token[]): Token[] {
  const joined: Token[] = [];
  for (const word of words) {
    const last = joined.at(-1);
    const whole = last && endsInLooseMark(last, word) ? concatenated(strip, last, word) : undefined;
    if (whole && isEvenlySpaced(whole)) joined.splice(-1, 1, whole);
    else joined.push(word);
  }
  return joined;
}

/** In a proportional face a mark keeps close to its word, and the blank of a space is far wider. */
function endsInLooseMark({ text, ink }: Token, next: Token): boolean {
  if (!/.[.,:;]$/.test(text)) return false;
  const [letter, mark] = spans(profiles(ink.plane).columns).slice(-2);
  return !!letter && !!mark && mark[0] - letter[1] >= MIN_BLANK_BEFORE * gapX(ink.rect, next.ink.rect);
}

function concatenated(strip: Ink, left: Token, right: Token): Token {
  return {
    ...left,
    text: left.text + right.text,
    ink: columnsAt(strip, around([left.ink.rect, right.ink.rect])),
    centres: [...left.centres, ...right.centres],
    probability: left.probability * right.probability,
    alternatives: [],
  };
}

function isEvenlySpaced({ text, ink }: Token): boolean {
  const count = text.length;
  const runs = spans(profiles(ink.plane).columns);
  if (runs.length < Math.max(MIN_GLYPHS, MIN_APART * count)) return false;
  const cell = ink.plane.width / count;
  const centres = runs.flatMap(([start, end]) => {
    const length = Math.max(1, Math.round((end - start) / cell));
    return Array.from({ length }, (_, at) => (start + end) / 2 + (at - (length - 1) / 2) * cell);
  });
  if (centres.length !== count) return false;
  // The least-squares line through the centres.
  const middle = (count - 1) / 2;
  const mean = centres.reduce((sum, x) => sum + x, 0) / count;
  const pitch = centres.reduce((sum, x, at) => sum + x * (at - middle), 0) / ((count ** 3 - count) / 12);
  return centres.every((x, at) => Math.abs(x - mean - pitch * (at - middle)) <= MAX_OFF_CENTRE * pitch);
}
