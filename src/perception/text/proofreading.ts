// Checks the net's reading against the ink.
import { columnsOf, type Ink, profiles, type Span } from '../layout/ink.ts';
import type { Glyph } from './decode.ts';
import type { Font } from './metrics.ts';
import { loneSymbol, strokeIn } from './strokes.ts';

/** Characters that may leave blank columns within themselves. */
const IN_PARTS = /[^!#$&-~]/;
/** Letters whose capitals differ from them in size alone. */
const SAME_SHAPE = /[cosuvwxz]/i;

/** The glyphs that belong to each blob of ink. */
export function glyphsByBlob(blobs: Span[], glyphs: Glyph[], { size }: Font): Glyph[][] {
  const owned = blobs.map((): Glyph[] => []);
  const distance = (at: number, x: number) => Math.max(blobs[at]![0] - x, x - blobs[at]![1], 0);
  let at = 0;
  for (const glyph of glyphs) {
    while (at + 1 < blobs.length && distance(at + 1, glyph.x) < distance(at, glyph.x)) at++;
    owned[at]!.push(glyph);
  }
  // The net's places are a little off, so a blob without a glyph may take a neighbour's spare one.
  const spare = (from: number, to: number, glyph: Glyph | undefined) =>
    glyph && distance(to, glyph.x) < 0.2 * size && blobs[from]![1] - blobs[from]![0] < 0.5 * size * owned[from]!.length;
  for (const [at, own] of owned.entries()) {
    const [before = [], after = []] = [owned[at - 1], owned[at + 1]];
    if (own.length > 0) continue;
    if (before.length > 1 && spare(at - 1, at, before.at(-1))) own.push(before.pop()!);
    else if (after.length > 1 && spare(at + 1, at, after[0])) own.push(after.shift()!);
  }
  return owned;
}

/** The indexes of the blobs that no glyph accounts for. */
export function unreadBlobs(blobs: Span[], glyphs: Glyph[], font: Font): number[] {
  const wide = glyphs.filter(({ text }) => IN_PARTS.test(text));
  const isPart = ([start, end]: Span) =>
    wide.some(({ x }) => x > start - 0.55 * font.size && x < end + 0.55 * font.size);
  return glyphsByBlob(blobs, glyphs, font).flatMap((own, at) => (own.length === 0 && !isPart(blobs[at]!) ? at : []));
}

export function proofread(ink: Ink, blobs: Span[], glyphs: Glyph[], font: Font): Glyph[] {
  const { rows } = profiles(ink.plane);
  const fullest = Math.max(...rows);
  const baseline = rows.findLastIndex((count) => count >= 0.4 * fullest) + 1;
  const inkOf = (at: number) => columnsOf(ink, blobs[at]!)[0] ?? ink;
  const owned = glyphsByBlob(blobs, glyphs, font);
  const unread = unreadBlobs(blobs, glyphs, font);
  const textOf = (at: number) => owned[at]?.map(({ text }) => text).join('') ?? '';
  const glyphAt = (at: number, text: string) => ({
    text,
    x: (blobs[at]![0] + blobs[at]![1]) / 2,
    confidence: 0.8,
    spaced: 0.02,
  });

  for (const at of glyphs.length > 1 ? unread : []) {
    const text = strokeIn(inkOf(at), baseline, font.size);
    const other = text === '(' ? at + 1 : at - 1;
    const pair = /[()]/.test(text ?? '') && /^[O0o]$/.test(textOf(other));
    if (pair && /[()]/.test(loneSymbol(inkOf(other).plane) ?? ''))
      owned[other] = [glyphAt(other, text === '(' ? ')' : '(')];
    // A stem is taken only for the second of two letters that the net ran into one.
    const doubled = /^([il]\|.?|.?\|[il])$/.test([at - 1, at + 1].map(textOf).join('|'));
    if (text && (doubled || !/[il]/.test(text))) owned[at] = [glyphAt(at, text)];
  }

  const tops = (kind: RegExp) =>
    owned.flatMap((own, at) => (own.length === 1 && kind.test(own[0]!.text) ? inkOf(at).rect.y : []));
  const [tall, short] = [Math.min(...tops(/[bdfhklABD-HK-NPRTY\d]/)), Math.max(...tops(/[aegmnqry]/))];
  const cut =
    short - tall >= 2 ? (tall + short) / 2 + 0.25 : short >= 0 ? short - 0.1 * font.size : tall + 0.13 * font.size;
  return owned.flatMap((own, at) => {
    const [glyph] = own;
    const alone = glyph && own.length === 1 && blobs[at]![1] - blobs[at]![0] < 1.05 * font.size;
    if (!alone || !SAME_SHAPE.test(glyph.text) || !Number.isFinite(cut) || glyph.confidence > 0.97) return own;
    return { ...glyph, text: inkOf(at).rect.y < cut ? glyph.text.toUpperCase() : glyph.text.toLowerCase() };
  });
}
