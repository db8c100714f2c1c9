// Locates text and controls from a picture's edges. On a screen this is faster and more exact than a detection model.
import type { Rect } from '../../core/geometry.ts';
import type { Bitmap } from '../../core/pictures/bitmap.ts';
import { brightnessOf } from './brightness.ts';
import { BusyMap, type Tile, tilesOf } from './busy-regions.ts';
import { classifyBlobs } from './classify.ts';
import { Edges } from './edges.ts';
import { rowsOf } from './grouping.ts';
import { type ExtractedInk, extractInk } from './ink.ts';
import { type Outline, outlinesOf } from './outlines.ts';
import { type Strip, stripsOf } from './strips.ts';

export interface Layout {
  strips: Strip[];
  outlines: Outline[];
  pictures: Rect[];
  /** The regions that need the detection model. */
  tiles: Tile[];
}

const MIN_CONTRAST = 16;
/** The detection model gets at most about this many pixels of one picture. */
const MAX_DETECTOR_PIXELS = 9_000_000;

export function analyseLayout(bitmap: Bitmap): Layout {
  const picture = brightnessOf(bitmap);
  const edges = new Edges(picture);
  const { marks, borders, textures, pictures } = classifyBlobs(edges);
  const busy = new BusyMap(edges, textures);
  // A texture has too many blobs to group, so its text is left to the detection model.
  const rows = rowsOf(
    marks.filter((mark) => !busy.isDeepInside(mark)),
    edges,
  )
    .filter(({ width, height }) => width > 1 && height > 1 && height < 12 * width)
    // A blob of edges is a pixel wider and higher than what is drawn.
    .map((row) => extractInk(picture, { ...row, width: row.width - 1, height: row.height - 1 }))
    .filter(({ contrast }) => contrast >= MIN_CONTRAST);
  const isClear = ({ rect, noise, contrast }: ExtractedInk) => noise <= (busy.has(rect) ? 1 : 2 + 0.04 * contrast);
  const { clear = [], noisy = [] } = Object.groupBy(rows, (row) => (isClear(row) ? 'clear' : 'noisy'));
  for (const { rect } of noisy) {
    if (rect.height >= 8 && rect.width >= 2 * rect.height) busy.add(rect);
  }
  const strips = clear.flatMap(stripsOf);
  for (const strip of strips) strip.againstBorder = edges.isAgainstBorder(strip.rect);
  const shrink = shrinkFor(bitmap, strips);
  return {
    strips,
    pictures,
    outlines: borders.flatMap((border) => outlinesOf(picture, border)),
    tiles: busy.regions(picture).flatMap((region) => tilesOf(picture, region, shrink)),
  };
}

/** On a high-DPI display the detection model can work at half size, in a quarter of the time. */
function shrinkFor({ width, height }: Bitmap, strips: Strip[]): number {
  const heights = strips.flatMap(({ rect }) => (rect.width > 3 * rect.height && rect.height > 6 ? rect.height : []));
  const scaled = heights.length >= 4 && heights.sort((a, b) => a - b)[heights.length >> 2]! >= 18;
  return Math.max(scaled ? 2 : 1, Math.ceil(Math.sqrt((width * height) / MAX_DETECTOR_PIXELS)));
}
