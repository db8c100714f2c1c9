// Cuts a box of ink into strips that each hold one line of text, with any icons beside it.
import { bottom, grown, moved } from './boxes.ts';
import {
  columnsOf,
  extractInk,
  type Ink,
  inkedBlobs,
  normalised,
  part,
  profiles,
  rowsIn,
  type Span,
  spans,
  trimmed,
} from './ink.ts';
import { crop, keyOf } from './plane.ts';
import { isBlurred, sharpen } from './sharpen.ts';

export interface Strip extends Ink {
  key: string;
  /** It may be cut off by the edge of a scrolled view. */
  againstBorder?: boolean;
}

const MIN_TEXT_HEIGHT = 6;
const FAINTEST_OUTLINE = 16;

export function stripsOf(ink: Ink): Strip[] {
  if (isBlurred(ink.plane)) sharpen(ink.plane);
  return splitOffPaleIcons(ink)
    .flatMap(trimmed)
    .flatMap(withoutFill)
    .flatMap(splitLines)
    .flatMap(splitAtGaps)
    .map(withoutRules)
    .map(withoutCaret)
    .map(normalised)
    .map(({ rect, plane }) => ({ rect, plane, key: keyOf(plane) }));
}

/** In a scaled or compressed picture a selection's colour is uneven, so it was not seen as one and became the ink. */
function withoutFill(ink: Ink): Ink[] {
  const { width, height } = ink.rect;
  if (height < 12 || width < 1.5 * height) return [ink];
  const inside = grown({ x: 0, y: 0, width, height }, -2);
  const isFull = (y: number) => crop(ink.plane, { ...inside, y, height: 1 }).data.every((value) => value >= 128);
  if (!isFull(1) || !isFull(2) || !isFull(height - 2)) return [ink];
  const { plane, contrast } = extractInk(ink.plane, inside);
  return contrast < 64 ? [ink] : trimmed({ plane, rect: moved(inside, ink.rect) });
}

/** Separates lines that are so close that their letters touch. */
function splitLines(ink: Ink): Ink[] {
  const { width, height } = ink.rect;
  if (height < 2 * MIN_TEXT_HEIGHT + 4) return [ink];
  const { rows } = profiles(ink.plane);
  const lines = spans(rows, 1, 0.16 * Math.max(...rows)).filter(([start, end]) => end - start >= MIN_TEXT_HEIGHT - 1);
  const heights = lines.map(([start, end]) => end - start);
  const tallest = Math.max(...heights);
  if (lines.length < 2 || width < 5 * tallest || Math.min(...heights) < 0.45 * tallest) return [ink];
  const cuts = lines.slice(1).map(([end], at) => {
    const between = rows.subarray(lines[at]![1], end);
    return lines[at]![1] + between.lastIndexOf(Math.min(...between));
  });
  const bands = [0, ...cuts].map((start, at): Span => [start, cuts[at] ?? height]);
  // The top of an icon and of the tall letters beside it make a band too, but one with no letters of its own.
  const blobs = inkedBlobs(ink.plane).filter((blob) => blob.height >= MIN_TEXT_HEIGHT - 1);
  const hasLetters = ([start, end]: Span) => blobs.filter((blob) => blob.y >= start && bottom(blob) <= end).length >= 2;
  return bands.every(hasLetters) ? bands.flatMap((band) => rowsIn(ink, band)) : [ink];
}

function splitAtGaps(ink: Ink): Ink[] {
  const parts = spans(profiles(ink.plane, 56).columns, Math.max(1.5 * ink.rect.height, 6));
  return parts.length > 1 ? parts.flatMap((span) => columnsOf(ink, span)).flatMap(splitAtGaps) : [ink];
}

/** Beside dark text, a pale check box or icon would be too faint to keep. */
function splitOffPaleIcons(ink: Ink): Ink[] {
  const { width, height } = ink.rect;
  if (height < 9 || width < 1.3 * height) return [ink];
  const parts = spans(profiles(ink.plane, FAINTEST_OUTLINE).columns, Math.max(3, 0.25 * height));
  const full = profiles(ink.plane, 150).columns;
  const isPaleIcon = ([start, end]: Span) =>
    end - start >= Math.max(9, 0.6 * height) &&
    end - start <= 1.3 * height &&
    full.subarray(start, end).every((count) => count === 0);
  const pale = parts.filter(isPaleIcon);
  if (pale.length === 0) return [ink];
  const cuts = [0, ...pale.flat(), width];
  return cuts.slice(1).flatMap((end, at) => {
    const piece = part(ink, { x: cuts[at]!, y: 0, width: end - cuts[at]!, height });
    return end === cuts[at] ? [] : at % 2 === 1 ? normalised(piece) : piece;
  });
}

/** Lines above or below the text, and clear of it, would make it smaller in the model's input. */
function withoutRules(ink: Ink): Ink {
  const { width, height } = ink.rect;
  if (height < 12 || width < 1.5 * height) return ink;
  const { rows } = profiles(crop(ink.plane, { x: 2, y: 0, width: width - 4, height }), 40);
  const isRule = (y: number, inwards: number) => rows[y] === width - 4 && rows[y + inwards] === 0;
  const start = ([0, 1].find((y) => isRule(y, 1)) ?? -1) + 1;
  const end = [height - 1, height - 2].find((y) => isRule(y, -1)) ?? height;
  return end - start === height ? ink : (rowsIn(ink, [start, end])[0] ?? ink);
}

/** A text cursor or a piece of a border at the end of a line: it is thin, and higher and deeper than the letters. */
function withoutCaret(ink: Ink): Ink {
  const { width, height } = ink.rect;
  const { columns } = profiles(ink.plane);
  const thickest = Math.ceil(height / 8);
  const start = columns.findIndex((count) => count < height);
  const end = columns.findLastIndex((count) => count < height) + 1;
  if (start < 0 || end - start === width || start > thickest || width - end > thickest) return ink;
  const [rest] = columnsOf(ink, [start, end]);
  // Without its stems, an H is a dash.
  if (!rest || rest.rect.height < MIN_TEXT_HEIGHT || rest.rect.height > height - 3) return ink;
  return rest.rect.y > ink.rect.y && bottom(rest.rect) < bottom(ink.rect) ? rest : ink;
}
