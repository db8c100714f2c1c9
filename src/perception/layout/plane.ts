import { hash } from 'node:crypto';
import type { Bitmap, Rect, Size } from '../../pictures/bitmap.ts';

/** One byte a pixel, row after row. */
export interface Plane extends Size {
  data: Uint8Array;
}

export function brightnessOf({ width, height, data: colours }: Bitmap): Plane {
  const pixels = new Uint32Array(colours.buffer, colours.byteOffset, width * height);
  const data = new Uint8Array(width * height);
  for (let at = 0; at < data.length; at++) {
    const pixel = pixels[at]!;
    data[at] = ((pixel & 255) * 77 + ((pixel >> 8) & 255) * 140 + ((pixel >> 16) & 255) * 39) >> 8;
  }
  return { width, height, data };
}

export function crop(plane: Plane, { x, y, width, height }: Rect): Plane {
  const data = new Uint8Array(width * height);
  for (let row = 0; row < height; row++) {
    const from = (y + row) * plane.width + x;
    data.set(plane.data.subarray(from, from + width), row * width);
  }
  return { width, height, data };
}

/** The same for planes with the same pixels, and for no others. */
export function keyOf({ width, data }: Plane): string {
  return `${width}:${hash('sha256', data, 'base64')}`;
}

/** For each pixel of a resized row: the first source pixel that it draws on, and the weights from there. */
function taps(from: number, to: number): { first: number; weights: number[] }[] {
  const scale = from / to;
  const reach = Math.max(1, scale);
  return Array.from({ length: to }, (_, at) => {
    const centre = (at + 0.5) * scale - 0.5;
    const first = Math.max(0, Math.ceil(centre - reach));
    const weights: number[] = [];
    for (let each = first; each < Math.min(from, centre + reach); each++) {
      weights.push(1 - Math.abs(each - centre) / reach);
    }
    const sum = weights.reduce((a, b) => a + b);
    return { first, weights: weights.map((weight) => weight / sum) };
  });
}

/** The plane's values at another size, by a triangle filter. */
export function resample(plane: Plane, width: number, height: number): Float32Array {
  const rows = new Float32Array(width * plane.height);
  for (const [x, { first, weights }] of taps(plane.width, width).entries()) {
    for (let y = 0; y < plane.height; y++) {
      let sum = 0;
      for (let tap = 0; tap < weights.length; tap++) sum += weights[tap]! * plane.data[y * plane.width + first + tap]!;
      rows[y * width + x] = sum;
    }
  }
  const result = new Float32Array(width * height);
  for (const [y, { first, weights }] of taps(plane.height, height).entries()) {
    for (const [tap, weight] of weights.entries()) {
      for (let x = 0; x < width; x++) result[y * width + x]! += weight * rows[(first + tap) * width + x]!;
    }
  }
  return result;
}
