// Selected text has a background of its own, so tight that it would be taken for the ink.
import type { Plane } from './plane.ts';

/** In heights of the line. A narrower block is a check box or an icon. */
const MIN_WIDTH = 1.5;
const MIN_CONTRAST = 16;

/** Redraws the text of each highlight in a line as if it stood on `background`. Returns whether there was any. */
export function removeHighlights(line: Plane, background: number): boolean {
  const { width, height, data } = line;
  if (height < 9) return false;
  let found = false;
  // Above the letters, a highlight is one unbroken run. A rounded one begins a row or two down.
  for (let y = 0; y < 3; y++) {
    for (let start = 0, end = 1; start < width; start = end++) {
      const value = data[y * width + start]!;
      while (end < width && data[y * width + end] === value) end++;
      if (end - start < MIN_WIDTH * height || Math.abs(value - background) < MIN_CONTRAST) continue;
      found = redraw(line, start, end, value, background) || found;
    }
  }
  return found;
}

function redraw(
  { width, height, data }: Plane,
  start: number,
  end: number,
  highlight: number,
  background: number,
): boolean {
  const rows = Array.from({ length: height }, (_, y) => data.subarray(y * width + start, y * width + end));
  const within = rows.filter((row) => row.filter((value) => value === highlight).length >= 0.1 * row.length);
  // Otherwise it is a line above the text.
  if (within.length < 0.7 * height) return false;
  const contrast = Math.max(
    ...within.map((row) => row.reduce((most, value) => Math.max(most, Math.abs(value - highlight)), 0)),
  );
  if (contrast < MIN_CONTRAST) return false;
  const scale = (0.9 * (background < 128 ? 255 - background : -background)) / contrast;
  for (const row of rows) {
    const isHighlighted = within.includes(row);
    row.set(row.map((value) => background + (isHighlighted ? Math.abs(value - highlight) * scale : 0)));
  }
  return true;
}
