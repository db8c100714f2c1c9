import { readFile, stat } from 'node:fs/promises';
import { DeskhandError, messageOf } from '../error.ts';
import { LIMITS } from '../limits.ts';
import { quote } from '../text.ts';
import type { Bitmap } from './bitmap.ts';
import { sharp } from './sharp.ts';

const MAX_FILE_BYTES = 256 * 1024 * 1024;
/** The magic bytes of PNG, JPEG, WebP, GIF and TIFF. SVG is refused because it can load other files. */
const SIGNATURE = /^(89504e47|ffd8ff|52494646.{8}57454250|47494638|49492a00|4d4d002a)/;
const FORMATS = 'Give a PNG, JPEG, WebP, GIF or TIFF file.';

/** Decodes a picture file. The caller must have checked the path with `Files.readable`. */
export async function readPicture(path: string): Promise<Bitmap> {
  const { size } = await stat(path);
  if (size > MAX_FILE_BYTES) {
    throw new DeskhandError('limit', `${quote(path)} has ${size} bytes; a picture may have ${MAX_FILE_BYTES}.`);
  }
  return decodePicture(await readFile(path), quote(path));
}

/** Decodes to 8-bit sRGB, applies the EXIF orientation, and puts a background behind transparent pixels. */
export async function decodePicture(bytes: Uint8Array, name = 'The picture'): Promise<Bitmap> {
  if (!SIGNATURE.test(Buffer.from(bytes.subarray(0, 12)).toString('hex'))) {
    throw new DeskhandError('bad_argument', `${name} is ${bytes.length ? 'not a picture' : 'empty'}.`, FORMATS);
  }
  const damaged = (cause: unknown): never => {
    throw new DeskhandError('bad_argument', `${name} is damaged: ${quote(messageOf(cause))}.`, FORMATS, { cause });
  };
  const picture = sharp()(bytes, { autoOrient: true, limitInputPixels: false, failOn: 'error' });
  const { width, height, hasAlpha } = await picture.metadata().catch(damaged);
  if (width * height > LIMITS.picturePixels) {
    const cause = `${name} is ${width} × ${height}; a picture may have ${LIMITS.picturePixels / 1e6} million pixels.`;
    throw new DeskhandError('limit', cause, 'Crop or shrink it.');
  }
  const pixels = picture.toColourspace('srgb').ensureAlpha().raw({ depth: 'uchar' });
  const { data, info } = await pixels.toBuffer({ resolveWithObject: true }).catch(damaged);
  if (hasAlpha) flatten(data);
  return { data, width: info.width, height: info.height };
}

/** Puts black behind a picture that is mostly light and white behind any other, so that its text shows. */
function flatten(data: Uint8Array): void {
  let light = 0;
  let opaque = 0;
  for (let at = 0; at < data.length; at += 4) {
    light += (data[at]! + 2 * data[at + 1]! + data[at + 2]! - 600) * data[at + 3]!;
    opaque += data[at + 3]!;
  }
  if (opaque === (data.length / 4) * 255) return;
  const backdrop = light > 0 ? 0 : 255;
  for (let at = 0; at < data.length; at += 4) {
    const alpha = data[at + 3]! / 255;
    for (let channel = at; channel < at + 3; channel++) data[channel] = backdrop + (data[channel]! - backdrop) * alpha;
  }
}
