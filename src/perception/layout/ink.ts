// Separates the foreground (ink) of a box from its background, whatever their colours.
import { intersection, type Rect } from '../../core/geometry.ts';
import { type Blob, blobsOf, runsOf } from './blobs.ts';
import { bottom, grown, moved, right } from './boxes.ts';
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

export function extractInk(picture: Plane, box: Rect): ExtractedInk {
  const whole = { x: 0, y: 0, width: picture.width, height: picture.height };
  const rim = intersection(grown(box, 1), whole) ?? box;
  const outer = new Uint32Array(256);
  for (let y = rim.y; y < bottom(rim); y++) {
    const step = y === rim.y || y === bottom(rim) - 1 ? 1 : Math.max(1, rim.width - 1);
    for (let x = rim.x; x < right(rim); x += step) outer[picture.data[y * picture.width + x]!]!++;
  }
  const background = quantile(outer, 0.5);
  const deviations = new Uint32Array(256);
  for (let value = 0; value < 256; value++) deviations[Math.abs(value - background)]! += outer[value]!;
  const noise = quantile(deviations, 0.55);

  const plane = crop(picture, box);
  const { data } = plane;
  const inner = new Uint32Array(256);
  for (let at = 0; at < data.length; at++) inner[data[at]!]!++;
  const [darker, lighter] = [background - quantile(inner, 0.02), quantile(inner, 0.98) - background];
  const contrast = Math.max(darker, lighter, 1);
  const floor = Math.min(1.5 * noise, contrast / 3);
  const levels = new Uint8ClampedArray(256);
  const sign = darker > lighter ? -1 : 1;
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

/** The row under the letters that stand on the line. */
export function baselineOf(plane: Plane): number {
  const { rows } = profiles(plane);
  const fullest = Math.max(...rows);
  return rows.findLastIndex((count) => count >= 0.4 * fullest) + 1;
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

function part(ink: Ink, box: Rect): Ink {
  const whole = box.width === ink.plane.width && box.height === ink.plane.height;
  return { rect: moved(box, ink.rect), plane: whole ? ink.plane : crop(ink.plane, box) };
}

/** Without its blank margins; nothing if it is all blank. */
export function trimmed(ink: Ink): Ink[] {
  const { rows, columns } = profiles(ink.plane, 56);
  const [[across], [down]] = [spans(columns, Infinity), spans(rows, Infinity)];
  if (!across || !down) return [];
  return [part(ink, { x: across[0], y: down[0], width: across[1] - across[0], height: down[1] - down[0] })];
}

export function columnsOf(ink: Ink, [start, end]: Span): Ink[] {
  return trimmed(part(ink, { x: start, y: 0, width: end - start, height: ink.rect.height }));
}

export function rowsIn(ink: Ink, [start, end]: Span): Ink[] {
  return trimmed(part(ink, { x: 0, y: start, width: ink.rect.width, height: end - start }));
}
