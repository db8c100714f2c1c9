import type { Rect } from '../../core/geometry.ts';
import { type Blob, blobsOf, eachRun, runsOf } from './blobs.ts';
import type { Plane } from './plane.ts';

/** The least step in brightness that is an edge: under a pale border's, and over a shadow's or a gradient's. */
const STEP = 10;
/** A pixel differs from the one on its left; from the one above it; is part of a border or rule, not of a glyph. */
const SIDE = 1;
const TOP = 2;
const WALL = 4;

export const CELL = 32;

/** Where brightness changes sharply. Anything drawn gives a blob that is one pixel wider and higher than itself. */
export class Edges {
  readonly #map: Plane;
  readonly #brightness: Uint8Array;
  /** For each square of `CELL` pixels, how many of them differ at all from their neighbours. */
  readonly unrest: { columns: number; counts: Uint16Array };

  constructor({ width, height, data }: Plane) {
    const map = new Uint8Array(width * height);
    const fours = new DataView(data.buffer, data.byteOffset, data.length);
    const columns = Math.ceil(width / CELL);
    const counts = new Uint16Array(columns * Math.ceil(height / CELL));
    for (let y = 0; y < height; y++) {
      const row = y * width;
      const up = y > 0 ? width : 0;
      const cells = Math.floor(y / CELL) * columns;
      let before = data[row]!;
      for (let at = row, end = row + width; at < end; at++) {
        // Most of a screen is flat, and is passed over four pixels at a time.
        const flat = Math.imul(before, 0x01010101);
        while (at + 4 < end && fours.getInt32(at, true) === flat && fours.getInt32(at - up, true) === flat) at += 4;
        const value = data[at]!;
        const above = data[at - up]!;
        if (value === before && value === above) continue;
        const side = Math.abs(value - before);
        const top = Math.abs(value - above);
        before = value;
        map[at] = (side > STEP ? SIDE : 0) | (top > STEP ? TOP : 0);
        if (side > 1 || top > 1) counts[cells + (((at - row) / CELL) | 0)]!++;
      }
    }
    this.#map = { width, height, data: map };
    this.#brightness = data;
    this.unrest = { columns, counts };
  }

  blobs(): Blob[] {
    return blobsOf(runsOf(this.#map));
  }

  /** The y of the blob's highest level line that is at least so long. */
  firstLine(blob: Blob, length: number): number | undefined {
    const { width, data } = this.#map;
    const { runs } = blob;
    for (let at = 0; at < runs.length; at += 3) {
      if (runs[at + 2]! - runs[at + 1]! < length) continue;
      for (let x = runs[at + 1]!, straight = 0; x < runs[at + 2]!; x++) {
        const pixel = runs[at]! * width + x;
        // The top of a blurred word is an edge all along as well, but not an even one.
        const even = Math.abs(this.#brightness[pixel]! - this.#brightness[pixel - straight]!) <= 4;
        straight = data[pixel] === TOP && even ? straight + 1 : 0;
        if (straight >= length) return runs[at];
      }
    }
    return undefined;
  }

  /** Takes the blob's level and upright lines of at least that length as walls, and gives what is left of it. */
  withoutLines(blob: Blob, length: number): Blob[] {
    const { width, data } = this.#map;
    // An upright line of a grid has no sides where a level one crosses it, and rows may be lower than `length`.
    const isLevel = (at: number) => (data[at]! | data[at - width]!) & TOP;
    const isCrossing = (at: number) =>
      (data[at + width]! | data[at + 2 * width]!) & SIDE &&
      [-4, 4].some((by) => isLevel(at + by) && isLevel(at + 2 * by) && isLevel(at + 3 * by));
    const follow = (from: number, step: number, kind: number) => {
      if (!(data[from]! & kind) || data[from - step]! & kind) return;
      if (data[from]! & data[from + 2 * step]! & WALL) return;
      let end = from;
      while (data[end]! & kind || (kind === SIDE && isCrossing(end))) end += step;
      if (end - from >= length * step) for (let at = from; at < end; at += step) data[at]! |= WALL;
    };
    const rest: number[] = [];
    eachRun(blob, (y, start, end) => {
      let from = start;
      for (let x = start; x <= end; x++) {
        const at = y * width + x;
        if (x < end) {
          follow(at, 1, TOP);
          follow(at, width, SIDE);
          if (!(data[at]! & WALL)) continue;
        }
        if (x > from) rest.push(y, from, x);
        from = x + 1;
      }
    });
    return blobsOf(rest);
  }

  makeWall(blob: Blob): void {
    const { width, data } = this.#map;
    eachRun(blob, (y, start, end) => data.fill(WALL, y * width + start, y * width + end));
  }

  /** Whether a wall stands between two boxes that are side by side. */
  parts(a: Rect, b: Rect): boolean {
    const { width, data } = this.#map;
    const row = ((Math.max(a.y, b.y) + Math.min(a.y + a.height, b.y + b.height)) >> 1) * width;
    for (let x = Math.min(a.x + a.width, b.x + b.width); x < Math.max(a.x, b.x); x++) {
      if (data[row + x]! & WALL) return true;
    }
    return false;
  }
}
