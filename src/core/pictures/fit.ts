import type { Picture } from '../call.ts';
import type { Size } from '../geometry.ts';
import { LIMITS } from '../limits.ts';
import type { Bitmap } from './bitmap.ts';
import { fromBitmap } from './sharp.ts';

// Vision models split a picture into square patches, and providers downscale one that is past either limit.
const MAX_SIDE = 1568;
const PATCH_SIZE = 28;
const MAX_PATCHES = 1568;

/** The largest size with the same aspect ratio that model providers do not downscale. */
export function fitSize({ width, height }: Size): Size {
  const longest = Math.max(width, height);
  for (let side = Math.min(longest, MAX_SIDE); ; side--) {
    const scaled = (length: number) => Math.max(1, Math.round((length * side) / longest));
    const size = { width: scaled(width), height: scaled(height) };
    if (Math.ceil(size.width / PATCH_SIZE) * Math.ceil(size.height / PATCH_SIZE) <= MAX_PATCHES) return size;
  }
}

/**
 * Shrinks and encodes a bitmap for an MCP image block. It overwrites the bitmap's pixels, because allocating another
 * buffer takes longer than the resize.
 */
export async function pictureForModel(bitmap: Bitmap): Promise<Picture & Size> {
  const size = fitSize(bitmap);
  const source = bitmap.width >= 2 * size.width && bitmap.height >= 2 * size.height ? halved(bitmap) : bitmap;
  const shrunk = fromBitmap(source, source.data).resize({ ...size, fit: 'fill' });
  for (let quality = 80; ; quality = Math.ceil(quality / 2)) {
    // Optimised Huffman tables would save 5% of the bytes and no tokens, and more than double the encoding time.
    const data = await shrunk.jpeg({ quality, optimiseCoding: false }).toBuffer();
    // Clients count the size after base64.
    if ((data.length * 4) / 3 < LIMITS.pictureBytes || quality < 10) return { data, mimeType: 'image/jpeg', ...size };
  }
}

/** Halves both sides by averaging 2 × 2 blocks, which leaves the later steps a quarter of the pixels. */
function halved({ data, width, height }: Bitmap): Bitmap {
  const half = { width: width >> 1, height: height >> 1 };
  const from = new DataView(data.buffer, data.byteOffset, data.byteLength);
  const to = new Int32Array(half.width * half.height);
  for (let y = 0, out = 0; y < half.height; y++) {
    for (let x = 0, at = y * 8 * width; x < half.width; x++, at += 8) {
      const upper = mean(from.getInt32(at, true), from.getInt32(at + 4, true));
      const lower = mean(from.getInt32(at + 4 * width, true), from.getInt32(at + 4 * width + 4, true));
      to[out++] = mean(upper, lower);
    }
  }
  return { ...half, data: new Uint8Array(to.buffer) };
}

/** The mean of two packed pixels, for all three channels at once. */
function mean(a: number, b: number): number {
  return ((a & b) + (((a ^ b) & 0xfefefe) >> 1)) & 0xffffff;
}
