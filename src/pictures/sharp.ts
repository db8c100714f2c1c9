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

export function fromBitmap({ data, width, height }: Bitmap): ReturnType<typeof Sharp> {
  return sharp()(data, { raw: { width, height, channels: 4 } }).removeAlpha();
}
