// The net passes over the simplest characters, above all when they stand alone. Their shapes are enough to name them.
import { type Ink, profiles, spans } from '../layout/ink.ts';
import type { Plane } from '../layout/plane.ts';

/** The middle of the ink in the rows from one share of the height to another, as a share of the width. */
function middleOf({ width, height, data }: Plane, from: number, to: number): number {
  let [sum, weight] = [0, 0];
  for (let at = Math.floor(from * height) * width; at < Math.ceil(to * height) * width; at++) {
    sum += data[at]! * ((at % width) + 0.5);
    weight += data[at]!;
  }
  return sum / weight / width;
}

/** The character that a strip is, if it is one of = ÷ : - . * + / \ ( ). */
export function loneSymbol(plane: Plane): string | undefined {
  const { width, height } = plane;
  const { rows, columns } = profiles(plane, 100);
  const bands = spans(rows).map(([start, end]) => Math.max(...rows.subarray(start, end)) / width);
  const inked = rows.reduce((a, b) => a + b) / (width * height);
  if (spans(columns).length !== 1 || width > 8 * height + 4) return undefined;
  if (bands.length === 3) return bands[1]! > 0.8 && bands[0]! < 0.45 && bands[2]! < 0.45 ? '÷' : undefined;
  if (bands.length === 2 && Math.min(...bands) > 0.7 && rows.every((count) => count === 0 || count > 0.7 * width)) {
    return width >= 1.2 * height ? '=' : height >= 2.5 * width && inked < 0.6 ? ':' : undefined;
  }
  if (bands.length !== 1) return undefined;
  if (height <= 3 && width >= height + 3) return '-';
  if (inked >= (height > 5 ? 0.92 : 0.7) || width * height <= 6) {
    return width >= Math.max(3, 2 * height)
      ? '-'
      : Math.max(width, height) <= 6 && height <= 2 * width
        ? '.'
        : undefined;
  }
  const [top, middle, bottom] = [middleOf(plane, 0, 0.15), middleOf(plane, 0.4, 0.6), middleOf(plane, 0.85, 1)];
  const small = height >= 4 && height <= 8 && Math.abs(width - height) <= 1;
  const upright = Math.max(Math.abs(top - 0.5), Math.abs(middle - 0.5), Math.abs(bottom - 0.5)) < 0.12;
  const rayed =
    spans(rows, 1, 0.4 * width).some(([start, end]) => end - start >= 3) && rows[0]! <= 2 && rows.at(-1)! <= 2;
  if (small && upright && rayed && plane.data[(height >> 1) * width + (width >> 1)]! > 128) return '*';
  const crossed = rows[height >> 1]! > 0.85 * width || rows[(height - 1) >> 1]! > 0.85 * width;
  const thin = rows.filter((count) => count > Math.max(2, 0.22 * height)).length;
  if (crossed && thin <= 0.3 * height && Math.max(...columns) > 0.85 * height && Math.abs(top + bottom - 1) < 0.2) {
    return Math.abs(width - height) <= 0.2 * height && Math.abs(top - bottom) < 0.1 ? '+' : undefined;
  }
  if (height < 1.8 * width || thin > 0) return undefined;
  if (Math.abs(top - bottom) > 0.45 && Math.abs((top + bottom) / 2 - middle) < 0.1) return top > bottom ? '/' : '\\';
  if (Math.abs(top - bottom) > 0.15 || height < 2.4 * width || Math.abs(top - middle) < 0.2) return undefined;
  return top > middle ? '(' : ')';
}

/** The character that a blob within a line is, by its shape and its place over the baseline. */
export function strokeIn({ rect, plane }: Ink, baseline: number, size: number): string | undefined {
  const [above, below] = [(baseline - rect.y) / size, (rect.y + rect.height - baseline) / size];
  const symbol = loneSymbol(plane);
  if (symbol === '-') return above > 0.15 ? '-' : '_';
  if (symbol === '.') return Math.abs(below) < 0.1 && above < 0.25 ? '.' : undefined;
  if (symbol) return symbol;
  if (above > 0.62 && below > 0.13 && rect.width < 0.75 * rect.height) return '()';
  const stem = rect.width <= 0.22 * size && above > 0.65 && Math.abs(below) < 0.1;
  return stem ? (spans(profiles(plane, 128).rows).length > 1 ? 'i' : 'l') : undefined;
}
