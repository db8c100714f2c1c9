import { intersection, type Rect, type Size } from '../../core/geometry.ts';
import type { Bitmap } from '../../core/pictures/bitmap.ts';
import { fromBitmap } from '../../core/pictures/sharp.ts';
import type { Tensor } from '../workers/session.ts';
import type { Box } from './boxes.ts';

const SIDE = 640;
/** The grey with which YOLO's training pads its pictures. */
const PADDING = 114 / 255;
const MIN_CONFIDENCE = 0.25;

/** Where a picture lies in the model's square: as large as fits, in the middle. */
function placeOf(size: Size): Rect {
  const scale = SIDE / Math.max(size.width, size.height);
  const width = Math.max(1, Math.round(size.width * scale));
  const height = Math.max(1, Math.round(size.height * scale));
  return { x: (SIDE - width) >> 1, y: (SIDE - height) >> 1, width, height };
}

export async function letterbox(bitmap: Bitmap): Promise<Tensor> {
  const { x, y, width, height } = placeOf(bitmap);
  const pixels = await fromBitmap(bitmap).resize({ width, height, fit: 'fill', kernel: 'linear' }).raw().toBuffer();
  const data = new Float32Array(3 * SIDE * SIDE).fill(PADDING);
  for (let channel = 0; channel < 3; channel++) {
    for (let row = 0; row < height; row++) {
      const start = (channel * SIDE + y + row) * SIDE + x;
      for (let column = 0; column < width; column++)
        data[start + column] = pixels[(row * width + column) * 3 + channel]! / 255;
    }
  }
  return { data, dims: [1, 3, SIDE, SIDE] };
}

/** The model's candidates in the picture's own pixels. Its rows are centre x, centre y, width, height and score. */
export function boxesIn({ data, dims }: Tensor, size: Size): Box[] {
  const count = dims[2]!;
  const place = placeOf(size);
  const toX = (x: number) => Math.round(((x - place.x) * size.width) / place.width);
  const toY = (y: number) => Math.round(((y - place.y) * size.height) / place.height);
  const boxes: Box[] = [];
  for (let at = 0; at < count; at++) {
    const row = (index: number) => data[index * count + at]!;
    if (!(row(4) >= MIN_CONFIDENCE)) continue;
    const [x, y] = [toX(row(0) - row(2) / 2), toY(row(1) - row(3) / 2)];
    const whole = { x, y, width: toX(row(0) + row(2) / 2) - x, height: toY(row(1) + row(3) / 2) - y };
    const rect = intersection(whole, { x: 0, y: 0, width: size.width, height: size.height });
    if (rect) boxes.push({ rect, confidence: Math.min(1, row(4)) });
  }
  return boxes;
}
