// Separates the foreground (ink) of a box from its background, whatever their colours.
import { intersection, type Rect } from '../../core/geometry.ts';
import { type Blob, blobsOf, runsOf } from './blobs.ts';
import { bottom, grown, moved, right } from './boxes.ts';
import { removeHighlights } from './highlights.ts';
import { crop, type Plane } from './plane.ts';

/** A part of the picture as 0 for background up to 255 for full ink. */
export interface Ink {
  rect: Rect;
  plane: Plane;
}

export interface ExtractedInk extends Ink {
  /** The difference in brightness between ink and background, and the variation within the background. */
  contrast: number;
  noise: number;
}

/** From here up a pixel counts as inked. */
const INKED = 80;

function histogramOf(data: Uint8Array): Uint32Array {
  const histogram = new Uint32Array(256);
  for (let at = 0; at < data.length; at++) histogram[data[at]!]!++;
  return histogram;
}

function quantile(histogram: Uint32Array, share: number): number {
  let left = 0;
  for (let value = 0; value < 256; value++) left += histogram[value]!;
  left *= share;
  for (let value = 0; value < 256; value++) {
    left -= histogram[value]!;
    if (left <= 0) return value;
  }
  return 255;
}

/** From the histograms of the pixels around a box and of those in it. */
function backgroundOf(outer: Uint32Array, inner: Uint32Array): { background: number; noise: number } {
  let [commonest, around, inside] = [0, 0, 0];
  for (let value = 0; value < 256; value++) {
    if (inner[value]! > inner[commonest]!) commonest = value;
    around += outer[value]!;
    inside += inner[value]!;
  }
  // In a tight table cell or a selection, much of what is around the text is the border.
  if (inner[commonest]! > 0.3 * inside && outer[commonest]! > 0.25 * around) return { background: commonest, noise: 0 };
  const background = quantile(outer, 0.5);
  const deviations = new Uint32Array(256);
  for (let value = 0; value < 256; value++) deviations[Math.abs(value - background)]! += outer[value]!;
  return { background, noise: quantile(deviations, 0.55) };
}

/** A title bar or a button is often shaded from top to bottom. Each row then has the same brightness at both ends. */
function removeGradient(picture: Plane, box: Rect, { width, height, data }: Plane, background: number): boolean {
  if (box.x < 1 || right(box) + 1 >= picture.width) return false;
  const beside = (x: number) =>
    Array.from({ length: height }, (_, y) => picture.data[(box.y + y) * picture.width + x]!);
  const [before, after] = [beside(box.x - 1), beside(right(box) + 1)];
  if (before.some((value, y) => Math.abs(value - after[y]!) > 1 || Math.abs(value - (before[y - 1] ?? value)) > 10))
    return false;
  const clamped = new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);
  for (let at = 0; at < data.length; at++) clamped[at]! += background - before[Math.floor(at / width)]!;
  return true;
}

export function extractInk(picture: Plane, box: Rect): ExtractedInk {
  const whole = { x: 0, y: 0, width: picture.width, height: picture.height };
  const rim = intersection(grown(box, 1), whole) ?? box;
  const outer = new Uint32Array(256);
  for (let y = rim.y; y < bottom(rim); y++) {
    const step = y === rim.y || y === bottom(rim) - 1 ? 1 : Math.max(1, rim.width - 1);
    for (let x = rim.x; x < right(rim); x += step) outer[picture.data[y * picture.width + x]!]!++;
  }
  const plane = crop(picture, box);
  const { data } = plane;
  let inner = histogramOf(data);
  const { background, noise: variation } = backgroundOf(outer, inner);
  const levelled = variation > 0 && removeGradient(picture, box, plane, background);
  const noise = levelled ? 0 : variation;
  if (removeHighlights(plane, background) || levelled) inner = histogramOf(data);
  const [darker, lighter] = [background - quantile(inner, 0.02), quantile(inner, 0.98) - background];
  // Text with a shadow or an outline has both, and the letters are the greater part.
  const hasBoth = Math.min(darker, lighter) > 0.4 * Math.max(darker, lighter);
  const lead = hasBoth ? inner.reduce((sum, count, value) => sum + count * (value - background), 0) : lighter - darker;
  const sign = lead < 0 ? -1 : 1;
  const contrast = Math.max(sign < 0 ? darker : lighter, 1);
  const floor = Math.min(1.5 * noise, contrast / 3);
  const levels = new Uint8ClampedArray(256);
  for (let value = 0; value < 256; value++)
    levels[value] = ((sign * (value - background) - floor) * 255) / (contrast - floor);
  for (let at = 0; at < data.length; at++) data[at] = levels[data[at]!]!;
  return { rect: box, plane, contrast, noise };
}

/** How many pixels of each row, and of each column, are inked. */
export function profiles({ width, height, data }: Plane, least = INKED): { rows: Int32Array; columns: Int32Array } {
  const [rows, columns] = [new Int32Array(height), new Int32Array(width)];
  for (let y = 0; y < height; y++) {
    let count = 0;
    for (let x = 0, at = y * width; x < width; x++, at++) {
      // 1 or 0, without an unpredictable branch.
      const inked = (least - 1 - data[at]!) >>> 31;
      count += inked;
      columns[x]! += inked;
    }
    rows[y] = count;
  }
  return { rows, columns };
}

/** The letters, or their parts, or runs of them that touch. */
export function inkedBlobs({ width, height, data }: Plane): Blob[] {
  const mask = new Uint8Array(data.length);
  for (let at = 0; at < mask.length; at++) mask[at] = (INKED - 1 - data[at]!) >>> 31;
  return blobsOf(runsOf({ width, height, data: mask }));
}

export type Span = [start: number, end: number];

/** The ranges of a profile that are above `floor`. Ranges less than `gap` apart are merged. */
export function spans(profile: Int32Array, gap = 1, floor = 0): Span[] {
  const found: Span[] = [];
  for (let at = 0; at < profile.length; at++) {
    if (profile[at]! <= floor) continue;
    const last = found.at(-1);
    if (last && at - last[1] < gap) last[1] = at + 1;
    else found.push([at, at + 1]);
  }
  return found;
}

export function part(ink: Ink, box: Rect): Ink {
  const whole = box.width === ink.plane.width && box.height === ink.plane.height;
  return { rect: moved(box, ink.rect), plane: whole ? ink.plane : crop(ink.plane, box) };
}

/** Without its blank margins; nothing if it is all blank. */
export function trimmed(ink: Ink): Ink[] {
  return trimmedTo(ink, 56);
}

/** Without the margins whose ink is all paler than `least`. */
export function trimmedTo(ink: Ink, least: number): Ink[] {
  const { rows, columns } = profiles(ink.plane, least);
  const [[across], [down]] = [spans(columns, Infinity), spans(rows, Infinity)];
  if (!across || !down) return [];
  return [part(ink, { x: across[0], y: down[0], width: across[1] - across[0], height: down[1] - down[0] })];
}

export function columnsOf(ink: Ink, [start, end]: Span): Ink[] {
  return trimmed(part(ink, { x: start, y: 0, width: end - start, height: ink.rect.height }));
}

/** The ink in the columns of `box`, which is in the same coordinates as `ink.rect`. */
export function columnsAt(ink: Ink, box: Rect): Ink {
  return columnsOf(ink, [box.x - ink.rect.x, right(box) - ink.rect.x])[0] ?? ink;
}

export function rowsIn(ink: Ink, [start, end]: Span): Ink[] {
  return trimmed(part(ink, { x: 0, y: start, width: ink.rect.width, height: end - start }));
}

/** A copy in which the strongest ink is full ink. */
export function normalised({ rect, plane }: Ink): Ink {
  let strongest = 1;
  for (let at = 0; at < plane.data.length && strongest < 255; at++) strongest = Math.max(strongest, plane.data[at]!);
  if (strongest === 255) return { rect, plane };
  return { rect, plane: { ...plane, data: plane.data.map((value) => (value * 255) / strongest) } };
}
