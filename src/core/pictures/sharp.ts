import type Sharp from 'sharp';
import { loadNative } from '../shipped/runtime.ts';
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

/**
 * Makes a sharp image from a bitmap. It packs the pixels to RGB first, because sharp would treat the fourth byte as
 * alpha and spend most of a resize on it. `packed` receives the RGB data, and may be the bitmap's own buffer.
 */
export function fromBitmap(
  { data, width, height }: Bitmap,
  packed: Uint8Array = Buffer.allocUnsafeSlow(width * height * 3 + 1),
): ReturnType<typeof Sharp> {
  const count = width * height;
  const from = new DataView(data.buffer, data.byteOffset, data.byteLength);
  const to = new DataView(packed.buffer, packed.byteOffset, packed.byteLength);
  for (let pixel = 0; pixel < count; pixel++) to.setInt32(pixel * 3, from.getInt32(pixel * 4, true), true);
  return sharp()(packed.subarray(0, count * 3), { raw: { width, height, channels: 3 } });
}
