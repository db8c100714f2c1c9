import { crc32 } from 'node:zlib';
import { intersection, type Rect } from '../../core/geometry.ts';
import type { Screenshot } from '../context.ts';

const GRID = 12;
const MIN_CORRELATION = 0.92;

// Rectangles here are in desktop pixels.

/** The rows of pixels that `shot` has of `rect`. */
function rowsOf({ bitmap, rect: origin }: Screenshot, rect: Rect): Uint8Array[] {
  const part = intersection(rect, origin);
  if (!part) return [];
  return Array.from({ length: part.height }, (_, row) => {
    const start = ((part.y - origin.y + row) * bitmap.width + part.x - origin.x) * 4;
    return bitmap.data.subarray(start, start + part.width * 4);
  });
}

export function crop(shot: Screenshot, rect: Rect): Screenshot | undefined {
  const part = intersection(rect, shot.rect);
  return (
    part && { rect: part, bitmap: { width: part.width, height: part.height, data: Buffer.concat(rowsOf(shot, part)) } }
  );
}

/** Equal for equal pixels. */
export function checksum(shot: Screenshot, rect: Rect): number {
  return rowsOf(shot, rect).reduce((sum, row) => crc32(row, sum), 0);
}

/** Whether it is all of one colour. */
export function isBlank(shot: Screenshot, rect: Rect): boolean {
  const rows = rowsOf(shot, rect);
  return rows.every((row) => row.every((value, at) => value === rows[0]?.[at % 4]));
}

/** A coarse grey picture, to recognise an icon even when it is highlighted by the pointer. */
export function thumbnail(shot: Screenshot, rect: Rect): Uint8Array {
  const sums = new Float64Array(GRID * GRID);
  const counts = new Uint32Array(GRID * GRID);
  const rows = rowsOf(shot, rect);
  for (const [y, row] of rows.entries()) {
    for (let at = 0; at < row.length; at += 4) {
      const cell = Math.floor((y * GRID) / rows.length) * GRID + Math.floor((at * GRID) / row.length);
      sums[cell] = (sums[cell] ?? 0) + (row[at] ?? 0) + (row[at + 1] ?? 0) + (row[at + 2] ?? 0);
      counts[cell] = (counts[cell] ?? 0) + 3;
    }
  }
  return Uint8Array.from(sums, (sum, cell) => sum / (counts[cell] || 1));
}

/** Whether two thumbnails show the same shape, whatever their brightness and contrast. */
export function showSame(a: Uint8Array, b: Uint8Array): boolean {
  const centred = (values: Uint8Array) => {
    const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
    return Array.from(values, (value) => value - mean);
  };
  const dot = (p: number[], q: number[]) => p.reduce((sum, value, at) => sum + value * (q[at] ?? 0), 0);
  const [p, q] = [centred(a), centred(b)];
  return dot(p, q) > MIN_CORRELATION * Math.sqrt(dot(p, p) * dot(q, q));
}
