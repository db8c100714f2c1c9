import type { Rect } from '../../core/geometry.ts';
import { Sets } from './boxes.ts';
import type { Plane } from './plane.ts';

/** A connected component: pixels that touch at a side, or at the corner up to the right, as edge pixels do. */
export interface Blob extends Rect {
  pixels: number;
  /** Its horizontal runs from the top, three numbers each: y, start x and end x (exclusive). */
  runs: number[];
}

/** The horizontal runs of non-zero pixels. */
export function runsOf({ width, height, data }: Plane): number[] {
  const runs: number[] = [];
  const fours = new DataView(data.buffer, data.byteOffset, data.length);
  for (let y = 0; y < height; y++) {
    const row = y * width;
    const end = row + width;
    for (let at = row; at < end; at++) {
      while (at + 8 < end && (fours.getInt32(at, true) | fours.getInt32(at + 4, true)) === 0) at += 8;
      if (data[at] === 0) continue;
      const start = at;
      while (at < end && data[at] !== 0) at++;
      runs.push(y, start - row, at - row);
    }
  }
  return runs;
}

export function blobsOf(runs: number[]): Blob[] {
  const sets = new Sets();
  for (let at = 0, above = 0; at < runs.length; at += 3) {
    const run = sets.add();
    const y = runs[at]!;
    while (runs[above]! < y - 1 || (runs[above] === y - 1 && runs[above + 2]! <= runs[at + 1]!)) above += 3;
    for (let each = above; runs[each] === y - 1 && runs[each + 1]! <= runs[at + 2]!; each += 3)
      sets.join(run, each / 3);
  }
  const blobs: Blob[] = [];
  const places = new Int32Array(runs.length / 3);
  for (let at = 0; at < runs.length; at += 3) {
    const y = runs[at]!;
    const start = runs[at + 1]!;
    const end = runs[at + 2]!;
    const first = sets.find(at / 3);
    if (first === at / 3) places[first] = blobs.push({ x: start, y, width: 0, height: 0, pixels: 0, runs: [] }) - 1;
    const blob = blobs[places[first]!]!;
    blob.width = Math.max(blob.x + blob.width, end) - Math.min(blob.x, start);
    blob.x = Math.min(blob.x, start);
    blob.height = y + 1 - blob.y;
    blob.pixels += end - start;
    blob.runs.push(y, start, end);
  }
  return blobs;
}

export function eachRun({ runs }: Blob, visit: (y: number, start: number, end: number) => void): void {
  for (let at = 0; at < runs.length; at += 3) visit(runs[at]!, runs[at + 1]!, runs[at + 2]!);
}
