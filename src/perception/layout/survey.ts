// Finds where text and controls are from a picture's edges, which on a screen is faster and more exact than a net.
import type { Bitmap } from '../../core/pictures/bitmap.ts';
import { brightnessOf } from './brightness.ts';
import { Edges } from './edges.ts';
import { type Frame, framesOf } from './frames.ts';
import { rowsOf } from './grouping.ts';
import { type Lifted, lift } from './ink.ts';
import { sortBlobs } from './marks.ts';
import { BusyMap, type Patch, patchesOf } from './patches.ts';
import { type Line, linesOf, type Strip } from './strips.ts';

export interface Survey {
  lines: Line[];
  frames: Frame[];
  /** What is left for the detection net. */
  patches: Patch[];
}

const FAINTEST = 16;
/** The net is given at most about this many pixels of one picture. */
const MOST_NET_PIXELS = 9_000_000;

export function survey(bitmap: Bitmap): Survey {
  const picture = brightnessOf(bitmap);
  const edges = new Edges(picture);
  const { marks, outlines, tangles } = sortBlobs(edges);
  const busy = new BusyMap(edges, tangles);
  // A texture has marks past counting, and its text is left to the net.
  const rows = rowsOf(
    marks.filter((mark) => !busy.isCrowded(mark)),
    edges,
  )
    .filter(({ width, height }) => width > 1 && height > 1 && height < 12 * width)
    .map((row) => lift(picture, row))
    .filter(({ contrast }) => contrast >= FAINTEST);
  const isClear = ({ rect, noise, contrast }: Lifted) => noise <= (busy.has(rect) ? 1 : 2 + 0.04 * contrast);
  const { clear = [], noisy = [] } = Object.groupBy(rows, (row) => (isClear(row) ? 'clear' : 'noisy'));
  for (const { rect } of noisy) {
    if (rect.height >= 8 && rect.width >= 2 * rect.height) busy.add(rect);
  }
  const lines = clear.flatMap(linesOf);
  const shrink = shrinkFor(bitmap, lines.flat());
  return {
    lines,
    frames: outlines.flatMap((outline) => framesOf(picture, outline)),
    patches: busy.regions(picture).flatMap((region) => patchesOf(picture, region, shrink)),
  };
}

/** On a scaled display the net can read at half the size, in a quarter of the time. */
function shrinkFor({ width, height }: Bitmap, strips: Strip[]): number {
  const heights = strips.flatMap(({ rect }) => (rect.width > 3 * rect.height && rect.height > 6 ? rect.height : []));
  const scaled = heights.length >= 4 && heights.sort((a, b) => a - b)[heights.length >> 2]! >= 18;
  return Math.max(scaled ? 2 : 1, Math.ceil(Math.sqrt((width * height) / MOST_NET_PIXELS)));
}
