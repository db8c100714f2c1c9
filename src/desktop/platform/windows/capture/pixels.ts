import type { Rect, Size } from '../../../../core/geometry.ts';
import type { Bitmap } from '../../../../core/pictures/bitmap.ts';

/** Pixels as GDI keeps them: 0x00RRGGBB, from the top row down. */
export interface Surface extends Size {
  pixels: Uint32Array;
}

/** Scales the surface by `scaling`, and crops `part` out of the result. */
export function bitmapOf({ pixels, width: stride }: Surface, part: Rect, scaling = 1): Bitmap {
  const { width, height } = part;
  const columns = Int32Array.from({ length: width }, (_, x) => Math.floor((part.x + x) / scaling));
  const result = new Uint32Array(width * height);
  for (let y = 0, at = 0; y < height; y++) {
    const row = Math.floor((part.y + y) / scaling) * stride;
    for (let x = 0; x < width; x++) {
      const pixel = pixels[row + (columns[x] ?? 0)] ?? 0;
      result[at++] = ((pixel >> 16) & 0xff) | (pixel & 0xff00) | ((pixel & 0xff) << 16);
    }
  }
  return { width, height, data: new Uint8Array(result.buffer) };
}

/** Whether nothing was drawn from this row down. */
export function isBlank({ pixels, width }: Surface, fromRow = 0): boolean {
  return !pixels.subarray(fromRow * width).some((pixel) => pixel & 0xffffff);
}
