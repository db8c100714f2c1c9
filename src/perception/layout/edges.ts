import type { Rect } from '../../core/geometry.ts';
import { type Blob, blobsOf, eachRun, runsOf } from './blobs.ts';
import type { Plane } from './plane.ts';

/** The smallest change in brightness that is an edge: less than a pale border's, more than a shadow's or gradient's. */
const STEP = 10;
/** Flags of a pixel: it differs from its left neighbour; from the one above; it belongs to a border or rule. */
const SIDE = 1;
const TOP = 2;
const BORDER = 4;

export const CELL = 32;

/** Where brightness changes sharply. Anything drawn gives a blob that is one pixel wider and higher than itself. */
export class Edges {
  readonly #map: Plane;
  readonly #brightness: Uint8Array;
  /** For each cell of `CELL` × `CELL` pixels, how many differ at all from their neighbours. */
  readonly variation: { columns: number; counts: Uint16Array };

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
    this.variation = { columns, counts };
  }

  blobs(): Blob[] {
    return blobsOf(runsOf(this.#map));
  }

  /** The y of the blob's topmost horizontal line of at least `length`. */
  firstHorizontalLine(blob: Blob, length: number): number | undefined {
    const { width, data } = this.#map;
    const { runs } = blob;
    for (let at = 0; at < runs.length; at += 3) {
      if (runs[at + 2]! - runs[at + 1]! < length) continue;
      for (let x = runs[at + 1]!, straight = 0; x < runs[at + 2]!; x++) {
        const pixel = runs[at]! * width + x;
        // The top of a blurred word is also one long edge, but its brightness varies.
        const even = Math.abs(this.#brightness[pixel]! - this.#brightness[pixel - straight]!) <= 4;
        straight = data[pixel] === TOP && even ? straight + 1 : 0;
        if (straight >= length) return runs[at];
      }
    }
    return undefined;
  }

  /** Marks the blob's horizontal and vertical lines of at least `length` as borders, and returns the rest of it. */
  withoutLines(blob: Blob, length: number): Blob[] {
    const { width, data } = this.#map;
    // A vertical grid line has no side edges where a horizontal one crosses it, and rows may be lower than `length`.
    const isHorizontal = (at: number) => (data[at]! | data[at - width]!) & TOP;
    const isCrossing = (at: number) =>
      (data[at + width]! | data[at + 2 * width]!) & SIDE &&
      [-4, 4].some((by) => isHorizontal(at + by) && isHorizontal(at + 2 * by) && isHorizontal(at + 3 * by));
    const follow = (from: number, step: number, kind: number) => {
      if (!(data[from]! & kind) || data[from - step]! & kind) return;
      if (data[from]! & data[from + 2 * step]! & BORDER) return;
      let end = from;
      while (data[end]! & kind || (kind === SIDE && isCrossing(end))) end += step;
      if (end - from >= length * step) for (let at = from; at < end; at += step) data[at]! |= BORDER;
    };
    const rest: number[] = [];
    eachRun(blob, (y, start, end) => {
      let from = start;
      for (let x = start; x <= end; x++) {
        const at = y * width + x;
        if (x < end) {
          follow(at, 1, TOP);
          follow(at, width, SIDE);
          if (!(data[at]! & BORDER)) continue;
        }
        if (x > from) rest.push(y, from, x);
        from = x + 1;
      }
    });
    return blobsOf(rest);
  }

  markAsBorder(blob: Blob): void {
    const { width, data } = this.#map;
    eachRun(blob, (y, start, end) => data.fill(BORDER, y * width + start, y * width + end));
  }

  /** Whether a border runs between two boxes that are side by side. */
  hasBorderBetween(a: Rect, b: Rect): boolean {
    const { width, data } = this.#map;
    const row = ((Math.max(a.y, b.y) + Math.min(a.y + a.height, b.y + b.height)) >> 1) * width;
    for (let x = Math.min(a.x + a.width, b.x + b.width); x < Math.max(a.x, b.x); x++) {
      if (data[row + x]! & BORDER) return true;
    }
    return false;
  }
}
