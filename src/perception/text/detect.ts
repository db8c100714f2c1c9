import type { Bitmap, Rect } from '../../pictures/bitmap.ts';
import { infer } from '../workers/session.ts';

const LONGEST_SIDE = 1920;

/** The lines of text that the detection net sees. */
export async function detectLines(model: string, bitmap: Bitmap): Promise<Rect[]> {
  const step = Math.ceil(Math.max(bitmap.width, bitmap.height) / LONGEST_SIDE);
  const width = Math.ceil(bitmap.width / step / 32) * 32;
  const height = Math.ceil(bitmap.height / step / 32) * 32;
  const input = new Float32Array(3 * width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const from = (Math.min(y * step, bitmap.height - 1) * bitmap.width + Math.min(x * step, bitmap.width - 1)) * 4;
      for (let c = 0; c < 3; c++) input[(c * height + y) * width + x] = bitmap.data[from + 2 - c]! / 127.5 - 1;
    }
  }
  const { data } = await infer(model, { data: input, dims: [1, 3, height, width] });
  const lines: Rect[] = [];
  for (let start = 0; start < data.length; start++) {
    if (data[start]! < 0.3) continue;
    let [left, top, right, bottom] = [width, height, 0, 0];
    const stack = [start];
    for (let at = stack.pop(); at !== undefined; at = stack.pop()) {
      if (!(data[at]! >= 0.3)) continue;
      data[at] = 0;
      const x = at % width;
      const y = (at - x) / width;
      [left, top, right, bottom] = [
        Math.min(left, x),
        Math.min(top, y),
        Math.max(right, x + 1),
        Math.max(bottom, y + 1),
      ];
      stack.push(at - width, at + width, x > 0 ? at - 1 : at, x < width - 1 ? at + 1 : at);
    }
    const [w, h] = [right - left, bottom - top];
    if (Math.min(w, h) < 3) continue;
    const grow = Math.round((w * h * 1.6) / (2 * (w + h)));
    const [x, y] = [Math.max(0, (left - grow) * step), Math.max(0, (top - grow) * step)];
    const rect = {
      x,
      y,
      width: Math.min(bitmap.width, (right + grow) * step) - x,
      height: Math.min(bitmap.height, (bottom + grow) * step) - y,
    };
    if (rect.width > 2 && rect.height > 2) lines.push(rect);
  }
  return lines;
}
