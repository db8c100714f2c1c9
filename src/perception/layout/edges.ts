import type { Rect } from '../../core/geometry.ts';
import { type Blob, blobsOf, eachRun, runsOf } from './blobs.ts';
import type { Plane } from './plane.ts';

/** The smallest change in brightness that is an edge: less than a pale border's, more than a shadow's or gradient's. */
const STEP = 10;
/** Flags of a pixel: it differs from its left neighbour; from the one above; it belongs to a border or rule. */
const SIDE = 1;
const TOP = 2;
const BORDER = 4;
/** It was marked as part of a horizontal line; of a vertical one. */
const IN_ROW = 8;
const IN_COLUMN = 16;
/** How much the brightness along a line may change from one pixel to the next, as on a gradient. */
const DRIFT = 6;
/** In pixels: the longest break in a line's edge, the longest contact with text, and the least stretch with neither. */
const [MAX_BREAK, MAX_CONTACT, MIN_UNBROKEN] = [3, 16, 12];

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
    const rest: number[] = [];
    eachRun(blob, (y, start, end) => {
      let from = start;
      for (let x = start; x <= end; x++) {
        const at = y * width + x;
        if (x < end) {
          if ((data[at]! & (TOP | IN_ROW)) === TOP) this.#followLine(at, length, TOP, IN_ROW, 1, width);
          if ((data[at]! & (SIDE | IN_COLUMN)) === SIDE) this.#followLine(at, length, SIDE, IN_COLUMN, width, 1);
          if (!(data[at]! & BORDER)) continue;
        }
        if (x > from) rest.push(y, from, x);
        from = x + 1;
      }
    });
    return blobsOf(rest);
  }

  /**
   * Marks the straight edge that begins at `from`, if it is long enough. Along a line, the brightness on each side stays
   * the same. Where it does not, a letter touches the line or another line crosses it, and those pixels are left.
   */
  #followLine(from: number, length: number, edge: number, followed: number, along: number, across: number): void {
    const [{ data }, brightness] = [this.#map, this.#brightness];
    const continues = (at: number, before: number) =>
      (data[at]! & edge) !== 0 &&
      Math.abs(brightness[at]! - brightness[before]!) <= DRIFT &&
      Math.abs(brightness[at - across]! - brightness[before - across]!) <= DRIFT;
    /** A line may change its colour, as it does between a table's head and its body. */
    const isEven = (at: number) => {
      for (let step = 0; step < MIN_UNBROKEN; step++) if (!continues(at + step * along, at)) return false;
      return true;
    };
    if (!continues(from + along, from)) return;
    const pixels = [from];
    for (
      let at = from + along, blank = 0, last = from;
      blank <= MAX_BREAK && at - last <= MAX_CONTACT * along;
      at += along
    ) {
      blank = data[at]! & edge ? 0 : blank + 1;
      if (!continues(at, last) && !isEven(at)) continue;
      pixels.push(at);
      last = at;
    }
    // The tops or feet of a word's letters line up too, but never for long without a break.
    const needed = Math.min(length, MIN_UNBROKEN);
    const unbroken = pixels.some((at, index) => pixels[index + needed - 1] === at + (needed - 1) * along);
    const last = pixels.at(-1)!;
    // The side of a cell is shorter than `length`, and runs from one horizontal line to another.
    const isLong =
      last - from >= (length - 1) * along || (edge === SIDE && this.#meetsRow(from) && this.#meetsRow(last + along));
    if (unbroken && isLong) for (const at of pixels) data[at]! |= followed | BORDER;
  }

  #meetsRow(at: number): boolean {
    const { data } = this.#map;
    const runsOn = (direction: number) => {
      for (let step = MAX_BREAK; step < MAX_CONTACT; step++) if (!(data[at + direction * step]! & TOP)) return false;
      return true;
    };
    return runsOn(1) || runsOn(-1);
  }

  /** Whether the box touches both a horizontal and a vertical line. */
  isAtJunction({ x, y, width, height }: Rect): boolean {
    const { data, width: stride } = this.#map;
    let flags = 0;
    for (let row = y - 1; row <= y + height; row++) {
      for (let column = x - 1; column <= x + width; column++) flags |= data[row * stride + column]!;
    }
    return (flags & IN_ROW) !== 0 && (flags & IN_COLUMN) !== 0;
  }

  markAsBorder(blob: Blob): void {
    const { width, data } = this.#map;
    eachRun(blob, (y, start, end) => data.fill(BORDER, y * width + start, y * width + end));
  }

  /** Whether a border, or the picture's edge, runs right along the top or the bottom of the box. */
  isAgainstBorder({ x, y, width, height }: Rect): boolean {
    const { data, width: stride, height: rows } = this.#map;
    const isBorder = (row: number) => {
      let count = 0;
      for (let at = row * stride + x; at < row * stride + x + width; at++) if (data[at]! & IN_ROW) count++;
      return count > 0.15 * width;
    };
    return y === 0 || y + height >= rows - 1 || isBorder(y) || isBorder(y + height);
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
