// Cuts a box of ink into strips that each hold one line of text or one icon, and nothing else.
import { bottom } from './boxes.ts';
import { isBlurred, sharpen, withoutAccessKeys, withoutCaret, withoutUnderline } from './clean-up.ts';
import { baselineOf, columnsOf, type Ink, inkedBlobs, profiles, rowsIn, type Span, spans, trimmed } from './ink.ts';
import { keyOf } from './plane.ts';

export interface Strip extends Ink {
  key: string;
}

/** Strips from left to right, with no border or wide gap between them. */
export type Line = Strip[];

const MIN_TEXT_HEIGHT = 6;
/** Width divided by height. Longer lines are read in parts, to keep each job short. */
const MAX_STRIP_ASPECT = 20;

export function linesOf(ink: Ink): Line[] {
  const blurred = isBlurred(ink.plane);
  if (blurred) sharpen(ink.plane);
  return trimmed(ink)
    .flatMap(splitLines)
    .flatMap((line) => withoutUnderline(line, blurred))
    .flatMap(withoutAccessKeys)
    .flatMap(splitAtGaps)
    .map((line) => withoutCaret(line).flatMap(splitOffIcons).flatMap(splitLongLine))
    .map((parts) => parts.map(stripOf).sort((a, b) => a.rect.x - b.rect.x));
}

/** Normalises the contrast, since pale text may have shared its box with darker text. */
function stripOf({ rect, plane }: Ink): Strip {
  const { data } = plane;
  let strongest = 1;
  for (let at = 0; at < data.length; at++) strongest = Math.max(strongest, data[at]!);
  if (strongest < 255) for (let at = 0; at < data.length; at++) data[at] = (data[at]! * 255) / strongest;
  return { rect, plane, key: keyOf(plane) };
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

/** Halves a long line at the widest blank near its middle. */
function splitLongLine(ink: Ink): Ink[] {
  const { width, height } = ink.rect;
  if (width <= MAX_STRIP_ASPECT * Math.max(height, MIN_TEXT_HEIGHT)) return [ink];
  const { columns } = profiles(ink.plane);
  const blanks = spans(columns.map((count, x) => Number(count === 0 && x > width / 3 && x < (2 * width) / 3)));
  const [cut = width >> 1] = blanks.sort((a, b) => b[1] - b[0] - a[1] + a[0])[0] ?? [];
  return [...columnsOf(ink, [0, cut]), ...columnsOf(ink, [cut, width])].flatMap(splitLongLine);
}

/** Splits icons off the ends of a line: they would make its letters smaller in the model's input. */
function splitOffIcons(ink: Ink): Ink[] {
  const { width, height } = ink.rect;
  const words = spans(profiles(ink.plane, 56).columns, Math.max(3, 0.23 * height));
  if (words.length < 2) return [ink];
  const ends: [Span, Span][] = [
    [words[0]!, [words[1]![0], width]],
    [words.at(-1)!, [0, words.at(-2)![1]]],
  ];
  for (const [own, others] of ends) {
    if (own[1] - own[0] > 2 * height) continue;
    const [[end], [rest]] = [columnsOf(ink, own), columnsOf(ink, others)];
    if (!end || !rest || end.rect.height < 8 || rest.rect.height < MIN_TEXT_HEIGHT - 1) continue;
    const baseline = rest.rect.y + baselineOf(rest.plane);
    const extendsBeyond = end.rect.y <= rest.rect.y && bottom(end.rect) >= baseline + Math.max(1, 0.1 * height);
    const apart = Math.max(own[0] - others[1], others[0] - own[1]) >= 0.55 * height;
    const square = end.rect.width >= 0.6 * end.rect.height && end.rect.width <= 1.5 * end.rect.height;
    const muchTaller = rest.rect.height <= 0.6 * height && rest.rect.height >= MIN_TEXT_HEIGHT + 2;
    if ((square && (extendsBeyond || apart)) || (muchTaller && extendsBeyond)) return [end, ...splitOffIcons(rest)];
  }
  return [ink];
}
