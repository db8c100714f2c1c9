// The parts of a picture where edges cannot find text, because the background has edges of its own.
import { centerOf, intersection, type Rect } from '../../core/geometry.ts';
import { type Blob, blobsOf, eachRun, runsOf } from './blobs.ts';
import { bottom, grown, right } from './boxes.ts';
import { CELL, type Edges } from './edges.ts';
import { crop, keyOf, type Plane } from './plane.ts';

/** A part of the picture for the detection model. Tiles overlap, and each keeps the lines centred in its `core`. */
export interface Tile {
  rect: Rect;
  core: Rect;
  plane: Plane;
  /** The factor by which it is scaled down for the model. */
  shrink: number;
  key: string;
}

/** Even dense text leaves more than this share of a cell flat. */
const FLAT_SHARE = 0.25;
/** After scaling down. */
const TILE_PIXELS = 600_000;
const OVERLAP = 32;

export class BusyMap {
  readonly #cells: Plane;
  /** The busy cells whose four neighbours are busy too. */
  readonly #inner: Uint8Array;

  constructor({ variation: { columns, counts } }: Edges, textures: Blob[]) {
    const data = new Uint8Array(counts.length);
    this.#cells = { width: columns, height: counts.length / columns, data };
    const isBusy = (cell: number) => counts[cell]! > (1 - FLAT_SHARE) * CELL * CELL;
    for (let cell = 0; cell < counts.length - columns; cell++) {
      const block = [cell, cell + 1, cell + columns, cell + columns + 1];
      if ((cell + 1) % columns > 0 && block.every(isBusy)) for (const each of block) data[each] = 1;
    }
    const isInner = (cell: number) => [-columns, -1, 0, 1, columns].every((step) => data[cell + step] !== 0);
    this.#inner = data.map((_, cell) => Number(isInner(cell)));
    for (const texture of textures) eachRun(texture, (y, x, end) => this.add({ x, y, width: end - x, height: 1 }));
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

  isDeepInside(box: Rect): boolean {
    return this.#inner[this.#cellOf(box)] === 1;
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

/** Splits a region into full-width bands, so that workers can share it without cutting a line in two. */
export function tilesOf(picture: Plane, region: Rect, shrink: number): Tile[] {
  const tallest = Math.max((TILE_PIXELS * shrink ** 2) / region.width, 4 * OVERLAP * shrink);
  const height = Math.ceil(region.height / Math.ceil(region.height / tallest));
  const tiles: Tile[] = [];
  for (let y = region.y; y < bottom(region); y += height) {
    const core = { ...region, y, height };
    const rect = intersection(grown(core, 0, OVERLAP * shrink), region) ?? region;
    const plane = crop(picture, rect);
    tiles.push({ rect, core, plane, shrink, key: `${shrink}/${keyOf(plane)}` });
  }
  return tiles;
}
