import type Sharp from 'sharp';
import { loadNative } from '../config/runtime.ts';
import type { Bitmap } from './bitmap.ts';

let loaded: typeof Sharp | undefined;

export function sharp(): typeof Sharp {
  if (!loaded) {
    loaded = loadNative<typeof Sharp>('sharp');
    // No picture is worked on twice, so the cache would only hold memory.
    loaded.cache(false);
  }
  return loaded;
}

/** Drops the fourth byte first: sharp would take it for transparency, and spend most of a resize on that. */
export function fromBitmap({ data, width, height }: Bitmap): ReturnType<typeof Sharp> {
  const count = width * height;
  const packed = Buffer.allocUnsafeSlow(count * 3 + 1);
  const from = new DataView(data.buffer, data.byteOffset, data.byteLength);
  const to = new DataView(packed.buffer);
  for (let pixel = 0; pixel < count; pixel++) to.setInt32(pixel * 3, from.getInt32(pixel * 4, true), true);
  return sharp()(packed.subarray(0, count * 3), { raw: { width, height, channels: 3 } });
}
