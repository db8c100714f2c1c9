import type { Picture } from '../call/call.ts';
import { LIMITS } from '../config/limits.ts';
import type { Bitmap, Size } from './bitmap.ts';
import { fromBitmap } from './sharp.ts';

const LONGEST_SIDE = 1568;
const PATCH = 28;
const MOST_PATCHES = 1568;

/** The largest size of the same shape that model providers pass on unshrunk. */
export function fitSize({ width, height }: Size): Size {
  const longest = Math.max(width, height);
  for (let side = Math.min(longest, LONGEST_SIDE); ; side--) {
    const scaled = (length: number) => Math.max(1, Math.round((length * side) / longest));
    const size = { width: scaled(width), height: scaled(height) };
    if (Math.ceil(size.width / PATCH) * Math.ceil(size.height / PATCH) <= MOST_PATCHES) return size;
  }
}

/** A bitmap shrunk and encoded for an image block. */
export async function pictureForModel(bitmap: Bitmap): Promise<Picture & Size> {
  const size = fitSize(bitmap);
  for (let quality = 80; ; quality = Math.ceil(quality / 2)) {
    const data = await fromBitmap(bitmap)
      .resize({ ...size, fit: 'fill' })
      .jpeg({ quality })
      .toBuffer();
    // Clients count the size after base64.
    if ((data.length * 4) / 3 < LIMITS.pictureBytes || quality < 10) return { data, mimeType: 'image/jpeg', ...size };
  }
}
