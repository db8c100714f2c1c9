// Checks the net's reading against the ink.
import type { Rect } from '../../core/geometry.ts';
import { baselineOf, columnsOf, type Ink, type Span } from '../layout/ink.ts';
import type { Glyph } from './decode.ts';
import type { Font } from './metrics.ts';
import { strokeIn } from './strokes.ts';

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

/** The most that a character's ink takes in a proportional font, in font sizes. */
function widest({ text }: Glyph): number {
  if (/[iljI.,:;!|']/.test(text)) return 0.33;
  return /[ftr]/.test(text) ? 0.42 : /[\da-kn-vx-z$]/.test(text) ? 0.6 : 1;
}

/** How many blobs are too wide for what was read in them: a % read as 9, or tt as t. */
export function underReadBlobs(blobs: Span[], glyphs: Glyph[], font: Font): number {
  if (font.pitch) return 0;
  const tooWide = glyphsByBlob(blobs, glyphs, font).filter((own, at) => {
    const room = own.reduce((sum, glyph) => sum + widest(glyph), 0.06) * font.size + 1;
    return own.length > 0 && blobs[at]![1] - blobs[at]![0] > room;
  }).length;
  // Many are a sign of a wide font instead.
  return tooWide > 2 ? 0 : tooWide;
}

/** A blob of ink, what the net read in it, and what its shape alone says that it is. */
interface Place {
  rect: Rect;
  glyphs: Glyph[];
  stroke: string | undefined;
  unread: boolean;
}

const textOf = (place: Place | undefined) => place?.glyphs.map(({ text }) => text).join('') ?? '';

function write(place: Place, text: string): void {
  const { x, width } = place.rect;
  const spaced = place.glyphs[0]?.spaced ?? 0.02;
  place.glyphs = [...text].map((each, at) => ({
    text: each,
    x: x + (width * (at + 0.5)) / text.length,
    confidence: 0.9,
    spaced,
  }));
}

export function proofread(ink: Ink, blobs: Span[], glyphs: Glyph[], font: Font): Glyph[] {
  const baseline = baselineOf(ink.plane);
  const unread = unreadBlobs(blobs, glyphs, font);
  const places = glyphsByBlob(blobs, glyphs, font).map((own, at): Place => {
    const part = columnsOf(ink, blobs[at]!)[0] ?? ink;
    const simple = blobs.length > 1 && /^[O0o._il]*$/.test(own.map(({ text }) => text).join(''));
    return {
      rect: part.rect,
      glyphs: own,
      stroke: simple ? strokeIn(part, baseline, font.size) : undefined,
      unread: unread.includes(at),
    };
  });
  for (const at of places.keys()) restoreStroke(places, at, font);
  countDots(places);
  settleCase(places, font);
  const checked = places.flatMap((place) => place.glyphs);
  // ℃ is one character to the net, which often reads its ring as another.
  return checked.filter(({ text }, at) => text !== '°' || checked[at + 1]?.text !== '℃');
}

/** The net runs like characters into one, reads () as O, and passes over a last dot. */
function restoreStroke(places: Place[], at: number, { size, pitch }: Font): void {
  const place = places[at]!;
  const { stroke, unread, rect } = place;
  if (stroke === '_' && /^_*$/.test(textOf(place))) {
    write(place, '_'.repeat(Math.max(1, Math.round(rect.width / (pitch ?? 0.52 * size)))));
  } else if (stroke === '()') {
    if (/^[O0]$/.test(textOf(place))) write(place, stroke);
  } else if (stroke === '(' || stroke === ')') {
    if (unread || /^[O0o]$/.test(textOf(place))) write(place, stroke);
  } else if (unread && (stroke === 'i' || stroke === 'l')) {
    const isStem = (each: Place) => each.stroke === 'i' || each.stroke === 'l';
    const first = places.findLastIndex((each, index) => index < at && !isStem(each)) + 1;
    const length = [...places.slice(first), undefined].findIndex((each) => !each || !isStem(each));
    const [before, after] = [textOf(places[first - 1]), textOf(places[first + length])];
    const strays = Number(/.[il]$/.test(before)) + Number(/^[il]./.test(after));
    const read = places
      .slice(first, first + length)
      .map(textOf)
      .join('').length;
    if (read > 0 && read + strays < length) write(place, stroke);
  } else if (unread && stroke) write(place, stroke);
}

/** The dots that end a menu item. */
function countDots(places: Place[]): void {
  const last = places.findLastIndex(({ stroke }) => stroke !== '.');
  const word = places[last];
  if (!word || places.length - last < 4) return;
  const dots = places.slice(last + 1);
  word.glyphs = [word, ...dots].flatMap(({ glyphs }) => glyphs).filter(({ text }) => text !== '.');
  for (const dot of dots) write(dot, '.');
}

function settleCase(places: Place[], { size }: Font): void {
  const tops = (kind: RegExp) => places.filter((place) => kind.test(textOf(place))).map(({ rect }) => rect.y);
  const [tall, short] = [Math.min(...tops(/[bdfhklABD-HK-NPRTY1-9]/)), Math.max(...tops(/^[aegmnqry]+$/))];
  const known = Number.isFinite(short - tall);
  const cut = known ? (tall + short) / 2 + 0.25 : short >= 0 ? short - 0.08 * size : tall + 0.13 * size;
  if (!Number.isFinite(cut) || (known && short - tall < 2)) return;
  for (const { rect, glyphs } of places) {
    const [glyph] = glyphs;
    if (!glyph?.caseOpen || glyphs.length > 1 || rect.width > 1.1 * size || !SAME_SHAPE.test(glyph.text)) continue;
    glyphs[0] = { ...glyph, text: rect.y < cut ? glyph.text.toUpperCase() : glyph.text.toLowerCase() };
  }
}
