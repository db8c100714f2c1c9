import { readFileSync } from 'node:fs';
import type { Bitmap, Rect } from '../../pictures/bitmap.ts';
import type { SeenElement } from '../element.ts';
import type { TextModels } from '../model-files.ts';
import { infer } from '../workers/session.ts';

const HEIGHT = 48;
let characters: string[] | undefined;

export async function recognise(models: TextModels, bitmap: Bitmap, rect: Rect): Promise<SeenElement> {
  characters ??= ['', ...readFileSync(models.dictionary, 'utf8').trimEnd().split(/\r?\n/), ' '];
  const scale = rect.height / HEIGHT;
  const width = Math.max(16, Math.ceil(rect.width / scale / 8) * 8);
  const input = new Float32Array(3 * HEIGHT * width);
  const pixel = (x: number, y: number, c: number) =>
    bitmap.data[
      ((rect.y + Math.min(y, rect.height - 1)) * bitmap.width + rect.x + Math.min(x, rect.width - 1)) * 4 + c
    ]!;
  for (let y = 0; y < HEIGHT; y++) {
    for (let x = 0; x < width; x++) {
      const [sx, sy] = [Math.max(0, (x + 0.5) * scale - 0.5), Math.max(0, (y + 0.5) * scale - 0.5)];
      const [ix, iy] = [Math.floor(sx), Math.floor(sy)];
      for (let c = 0; c < 3; c++) {
        const row = (at: number) => pixel(ix, at, 2 - c) * (1 - sx + ix) + pixel(ix + 1, at, 2 - c) * (sx - ix);
        input[(c * HEIGHT + y) * width + x] = (row(iy) * (1 - sy + iy) + row(iy + 1) * (sy - iy)) / 127.5 - 1;
      }
    }
  }
  const { data, dims } = await infer(models.recogniser, { data: input, dims: [1, 3, HEIGHT, width] });
  const [, steps = 0, classes = 0] = dims;
  const stops: number[] = [];
  let [text, sum, last] = ['', 0, 0];
  for (let step = 0; step < steps; step++) {
    let best = 0;
    for (let each = 1; each < classes; each++)
      if (data[step * classes + each]! > data[step * classes + best]!) best = each;
    if (best !== 0 && best !== last && (text !== '' || characters[best] !== ' ')) {
      text += characters[best];
      sum += data[step * classes + best]!;
      while (stops.length < text.length) stops.push(Math.round((step * rect.width) / steps));
    }
    last = best;
  }
  const confidence = Math.round((100 * sum) / (text.length || 1)) / 100;
  text = text.trimEnd();
  return { kind: 'text', text, rect, confidence, source: 'ocr', stops: [...stops.slice(0, text.length), rect.width] };
}
