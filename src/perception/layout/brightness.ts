// Converts a picture to greyscale, keeping the contrast between different colours of equal brightness.

import type { Rect } from '../../core/geometry.ts';
import type { Bitmap } from '../../core/pictures/bitmap.ts';
import { bottom, right } from './boxes.ts';
import { CELL } from './edges.ts';
import type { Plane } from './plane.ts';

/** A difference in one colour channel that is clearly visible. */
const VISIBLE_STEP = 48;
/** More colour-only edges in one cell than a plain box's sides would give. */
const MIN_COLOUR_EDGES = 40;

const red = (pixel: number) => pixel & 255;
const green = (pixel: number) => (pixel >> 8) & 255;
const blue = (pixel: number) => (pixel >> 16) & 255;
const brightness = (pixel: number) => (red(pixel) * 77 + green(pixel) * 140 + blue(pixel) * 39) >> 8;

function distance(a: number, b: number): number {
  return Math.max(Math.abs(red(a) - red(b)), Math.abs(green(a) - green(b)), Math.abs(blue(a) - blue(b)));
}

/** How far apart two colours are, if their brightness does not show it; otherwise 0. */
function colourOnlyDistance(a: number, b: number): number {
  const apart = distance(a, b);
  return 10 * Math.abs(brightness(a) - brightness(b)) < apart ? apart : 0;
}

export function brightnessOf({ width, height, data: colours }: Bitmap): Plane {
  const pixels = new Int32Array(colours.buffer, colours.byteOffset, width * height);
  const plane = { width, height, data: new Uint8Array(width * height) };
  const columns = Math.ceil(width / CELL);
  /** For each cell, its colour-only edges minus its brightness edges. */
  const balances = new Int32Array(columns * Math.ceil(height / CELL));
  for (let y = 0; y < height; y++) {
    const cells = Math.floor(y / CELL) * columns;
    convertRow(pixels, plane.data, y * width, width, balances.subarray(cells, cells + columns));
  }
  for (const [cell, balance] of balances.entries()) {
    if (balance < MIN_COLOUR_EDGES) continue;
    // Include the neighbouring cells, which may hold parts of the same letters.
    const [x, y] = [Math.max(0, (cell % columns) - 1) * CELL, Math.max(0, Math.floor(cell / columns) - 1) * CELL];
    addColourContrast(pixels, plane, {
      x,
      y,
      width: Math.min(3 * CELL, width - x),
      height: Math.min(3 * CELL, height - y),
    });
  }
  return plane;
}

function convertRow(pixels: Int32Array, values: Uint8Array, start: number, width: number, balances: Int32Array): void {
  const end = start + width;
  for (let at = start, before = pixels[start]!; at < end; ) {
    const pixel = pixels[at]!;
    const value = brightness(pixel);
    if (distance(pixel, before) >= VISIBLE_STEP)
      balances[((at - start) / CELL) | 0]! += colourOnlyDistance(pixel, before) ? 1 : -1;
    before = pixel;
    const first = at++;
    while (
      at + 4 < end &&
      ((pixels[at]! ^ pixel) | (pixels[at + 1]! ^ pixel) | (pixels[at + 2]! ^ pixel) | (pixels[at + 3]! ^ pixel)) === 0
    )
      at += 4;
    if (at - first > 32) values.fill(value, first, at);
    else for (let each = first; each < at; each++) values[each] = value;
  }
}

/** Turns differences from the box's background that are only in colour into differences in brightness. */
function addColourContrast(pixels: Int32Array, { width, data }: Plane, box: Rect): void {
  const eachPixel = (visit: (at: number) => void) => {
    for (let y = box.y; y < bottom(box); y++) for (let x = box.x; x < right(box); x++) visit(y * width + x);
  };
  // The background is the most common colour (Boyer-Moore majority vote).
  let [background, lead] = [0, 0];
  eachPixel((at) => {
    if (lead === 0) background = pixels[at]!;
    lead += pixels[at] === background ? 1 : -1;
  });
  const base = brightness(background);
  eachPixel((at) => {
    const apart = colourOnlyDistance(pixels[at]!, background);
    if (apart > 0) data[at] = base + (base < 128 ? apart : -apart) / 2;
  });
}
