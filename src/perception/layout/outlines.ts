import type { Rect } from '../../core/geometry.ts';
import { type Blob, eachRun } from './blobs.ts';
import { spans } from './ink.ts';
import type { Plane } from './plane.ts';

/** The outline of what may be a button or an input. */
export interface Outline {
  rect: Rect;
  /** It is drawn with a line, and is not just a patch of colour. */
  bordered: boolean;
}

/** One outline, or several where adjacent controls share their borders. */
export function outlinesOf(picture: Plane, outline: Blob): Outline[] {
  const { x, y, width, height } = outline;
  const counts = new Int32Array(width);
  eachRun(outline, (_, start, end) => {
    for (let column = start; column < end; column++) counts[column - x]!++;
  });
  const middle = (y + (height >> 1)) * picture.width + x;
  const strengthAt = (column: number) => {
    const values = picture.data.subarray(middle + Math.max(0, column - 3), middle + column + 4);
    return Math.max(...values) - Math.min(...values);
  };
  // A text cursor may reach from border to border too, but in the text's colour.
  const isBorder = (column: number) => strengthAt(column) < Math.max(128, 1.3 * strengthAt(0));
  const dividers = spans(counts, 4, 0.85 * height).filter(
    ([start, end]) => start > height / 2 && end < width - height / 2 && isBorder(start),
  );
  const cuts = [0, ...dividers.map(([start]) => start), width - 1];
  return cuts.slice(1).map((end, at) => {
    const rect = { x: x + cuts[at]!, y, width: end - cuts[at]!, height: height - 1 };
    return { rect, bordered: isBordered(picture, rect) };
  });
}

function isBordered({ width, data }: Plane, rect: Rect): boolean {
  const column = rect.x + (rect.width >> 1);
  const down = Array.from({ length: 6 }, (_, step) => data[Math.max(0, rect.y - 1 + step) * width + column]!);
  const [outside = 0, inside = 0] = [down[0], down.at(-2)];
  return down.some((value) => value < Math.min(outside, inside) - 6 || value > Math.max(outside, inside) + 6);
}
