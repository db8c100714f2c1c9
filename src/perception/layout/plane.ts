import { hash } from 'node:crypto';
import type { Rect, Size } from '../../core/geometry.ts';

/** One byte a pixel, row after row. */
export interface Plane extends Size {
  data: Uint8Array;
}

export function crop(plane: Plane, { x, y, width, height }: Rect): Plane {
  const data = new Uint8Array(width * height);
  for (let row = 0; row < height; row++) {
    const from = (y + row) * plane.width + x;
    data.set(plane.data.subarray(from, from + width), row * width);
  }
  return { width, height, data };
}

/** A cache key: a hash of the plane's pixels. */
export function keyOf({ width, data }: Plane): string {
  return `${width}:${hash('sha256', data, 'base64')}`;
}

/** For each pixel of a resized row: the first source pixel that it draws on, and `count` weights from there. */
function taps(from: number, to: number) {
  const scale = from / to;
  const reach = Math.max(1, scale);
  const count = Math.min(from, Math.ceil(2 * reach));
  const firsts = new Int32Array(to);
  const weights = new Float32Array(to * count);
  for (let at = 0; at < to; at++) {
    const centre = (at + 0.5) * scale - 0.5;
    const first = Math.min(Math.max(0, Math.floor(centre - reach) + 1), from - count);
    let sum = 0;
    for (let tap = 0; tap < count; tap++) {
      const weight = Math.max(0, 1 - Math.abs(first + tap - centre) / reach);
      weights[at * count + tap] = weight;
      sum += weight;
    }
    for (let tap = 0; tap < count; tap++) weights[at * count + tap]! /= sum;
    firsts[at] = first;
  }
  return { count, firsts, weights };
}

/** The plane's values at another size, by a triangle filter. */
export function resample(plane: Plane, width: number, height: number): Float32Array {
  const [across, down] = [taps(plane.width, width), taps(plane.height, height)];
  const rows = new Float32Array(width * plane.height);
  for (let y = 0; y < plane.height; y++) {
    for (let x = 0; x < width; x++) {
      const first = y * plane.width + across.firsts[x]!;
      let sum = 0;
      for (let tap = 0; tap < across.count; tap++)
        sum += across.weights[x * across.count + tap]! * plane.data[first + tap]!;
      rows[y * width + x] = sum;
    }
  }
  const result = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let tap = 0; tap < down.count; tap++) {
      const weight = down.weights[y * down.count + tap]!;
      const from = (down.firsts[y]! + tap) * width;
      for (let x = 0; x < width; x++) result[y * width + x]! += weight * rows[from + x]!;
    }
  }
  return result;
}
