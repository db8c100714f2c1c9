// The parts of a picture where edges cannot find text, because the background has edges of its own.
import { centerOf, intersection, type Rect } from '../../core/geometry.ts';
import { type Blob, blobsOf, eachRun, runsOf } from './blobs.ts';
import { bottom, grown, right } from './boxes.ts';
import { CELL, type Edges } from './edges.ts';
import { crop, keyOf, type Plane } from './plane.ts';

/** A piece of the picture for the detection net. Pieces overlap, and each answers for the lines centred in its `core`. */
export interface Patch {
  rect: Rect;
  core: Rect;
  plane: Plane;
  /** By how much it is shrunk for the net. */
  shrink: number;
  key: string;
}

/** Dense text leaves more of a square than this untouched. */
const CALM_SHARE = 0.25;
/** In pixels as the net sees them. */
const PATCH_PIXELS = 600_000;
const OVERLAP = 32;

export class BusyMap {
  readonly #cells: Plane;
  /** The squares that are restless all over, with all around them. */
  readonly #crowded: Uint8Array;

  constructor({ unrest: { columns, counts } }: Edges, tangles: Blob[]) {
    const data = new Uint8Array(counts.length);
    this.#cells = { width: columns, height: counts.length / columns, data };
    const restless = (cell: number) => counts[cell]! > (1 - CALM_SHARE) * CELL * CELL;
    for (let cell = 0; cell < counts.length - columns; cell++) {
      const block = [cell, cell + 1, cell + columns, cell + columns + 1];
      if ((cell + 1) % columns > 0 && block.every(restless)) for (const each of block) data[each] = 1;
    }
    const isInner = (cell: number) => [-columns, -1, 0, 1, columns].every((step) => data[cell + step] !== 0);
    this.#crowded = data.map((_, cell) => Number(isInner(cell)));
    for (const tangle of tangles) eachRun(tangle, (y, x, end) => this.add({ x, y, width: end - x, height: 1 }));
  }

  add(box: Rect): void {
    const { width, data } = this.#cells;
    for (let row = Math.floor(box.y / CELL); row * CELL < bottom(box); row++) {
      data.fill(1, row * width + Math.floor(box.x / CELL), row * width + Math.ceil(right(box) / CELL));
    }
  }

  has(box: Rect): boolean {
    return this.#cells.data[this.#cellOf(box)] === 1;
  }

  isCrowded(box: Rect): boolean {
    return this.#crowded[this.#cellOf(box)] === 1;
  }

  #cellOf(box: Rect): number {
    const { x, y } = centerOf(box);
    return Math.floor(y / CELL) * this.#cells.width + Math.floor(x / CELL);
  }

  /** The boxes around the busy parts, none of which overlap. */
  regions(picture: Plane): Rect[] {
    const whole = { x: 0, y: 0, width: picture.width, height: picture.height };
    const inPixels = ({ x, y, width, height }: Rect) => ({
      x: x * CELL,
      y: y * CELL,
      width: width * CELL,
      height: height * CELL,
    });
    const found = () => blobsOf(runsOf(this.#cells));
    const cover = (box: Rect) => this.add(intersection(box, whole) ?? whole);
    for (const blob of found()) cover(grown(inPixels(blob), CELL));
    for (let blobs = found(); blobs.some((blob) => blob.pixels < blob.width * blob.height); blobs = found()) {
      for (const blob of blobs) cover(inPixels(blob));
    }
    return found().flatMap((blob) => intersection(inPixels(blob), whole) ?? []);
  }
}

/** A region in bands, so that no line is cut across and the workers can share it. */
export function patchesOf(picture: Plane, region: Rect, shrink: number): Patch[] {
  const tallest = Math.max((PATCH_PIXELS * shrink ** 2) / region.width, 4 * OVERLAP * shrink);
  const height = Math.ceil(region.height / Math.ceil(region.height / tallest));
  const patches: Patch[] = [];
  for (let y = region.y; y < bottom(region); y += height) {
    const core = { ...region, y, height };
    const rect = intersection(grown(core, 0, OVERLAP * shrink), region) ?? region;
    const plane = crop(picture, rect);
    patches.push({ rect, core, plane, shrink, key: `${shrink}/${keyOf(plane)}` });
  }
  return patches;
}
