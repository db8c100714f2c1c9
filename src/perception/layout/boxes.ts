import type { Point, Rect } from '../../core/geometry.ts';

export const right = (box: Rect) => box.x + box.width;
export const bottom = (box: Rect) => box.y + box.height;
export const area = (box: Rect) => box.width * box.height;

/** The blank between two boxes from side to side; negative by as much as they overlap. */
export const gapX = (a: Rect, b: Rect) => Math.max(a.x, b.x) - Math.min(right(a), right(b));
export const gapY = (a: Rect, b: Rect) => Math.max(a.y, b.y) - Math.min(bottom(a), bottom(b));
export const overlap = (a: Rect, b: Rect) => Math.max(0, -gapX(a, b)) * Math.max(0, -gapY(a, b));

/** How far apart the middles are. */
export const offsetX = (a: Rect, b: Rect) => Math.abs(a.x + a.width / 2 - b.x - b.width / 2);
export const offsetY = (a: Rect, b: Rect) => Math.abs(a.y + a.height / 2 - b.y - b.height / 2);

export function holds(outer: Rect, inner: Rect): boolean {
  return inner.x >= outer.x && inner.y >= outer.y && right(inner) <= right(outer) && bottom(inner) <= bottom(outer);
}

export function grown(box: Rect, byX: number, byY = byX): Rect {
  return { x: box.x - byX, y: box.y - byY, width: box.width + 2 * byX, height: box.height + 2 * byY };
}

export function moved(box: Rect, by: Point): Rect {
  return { x: box.x + by.x, y: box.y + by.y, width: box.width, height: box.height };
}

export function around(boxes: Rect[]): Rect {
  let [x, y, endX, endY] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const box of boxes) {
    x = Math.min(x, box.x);
    y = Math.min(y, box.y);
    endX = Math.max(endX, right(box));
    endY = Math.max(endY, bottom(box));
  }
  return { x, y, width: endX - x, height: endY - y };
}

const CELL_BITS = 6;

/** Finds the items near a place without looking at them all. */
export class BoxIndex<T> {
  readonly #cells = new Map<number, T[]>();
  readonly #boxOf: (item: T) => Rect;

  constructor(items: T[], boxOf: (item: T) => Rect) {
    this.#boxOf = boxOf;
    for (const item of items) {
      eachCell(boxOf(item), (cell) => this.#cells.get(cell)?.push(item) ?? this.#cells.set(cell, [item]));
    }
  }

  /** The items that overlap `place`. */
  in(place: Rect): T[] {
    const found: T[] = [];
    eachCell(place, (cell) => {
      for (const item of this.#cells.get(cell) ?? []) {
        const box = this.#boxOf(item);
        // An item that lies in several cells is taken in the one where the overlap begins.
        const first = cellAt(Math.max(box.x, place.x, 0) >> CELL_BITS, Math.max(box.y, place.y, 0) >> CELL_BITS);
        if (first === cell && gapX(box, place) < 0 && gapY(box, place) < 0) found.push(item);
      }
    });
    return found;
  }
}

const cellAt = (column: number, row: number) => row * 0x8000 + column;

function eachCell(box: Rect, visit: (cell: number) => unknown): void {
  for (let row = Math.max(0, box.y) >> CELL_BITS; row <= bottom(box) >> CELL_BITS; row++) {
    for (let column = Math.max(0, box.x) >> CELL_BITS; column <= right(box) >> CELL_BITS; column++) {
      visit(cellAt(column, row));
    }
  }
}

/** Sets of the numbers from 0, which can be joined. */
export class Sets {
  readonly #parents: number[] = [];

  add(): number {
    return this.#parents.push(this.#parents.length) - 1;
  }

  /** The least member of the set. */
  find(member: number): number {
    const parents = this.#parents;
    let at = member;
    while (parents[at] !== at) at = parents[at] = parents[parents[at]!]!;
    return at;
  }

  join(a: number, b: number): void {
    const [first, second] = [this.find(a), this.find(b)];
    this.#parents[Math.max(first, second)] = Math.min(first, second);
  }
}
