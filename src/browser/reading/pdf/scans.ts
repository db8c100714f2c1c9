// Finds the picture that a scanned page consists of. This runs in the PDF's thread.
import { ImageKind, OPS, type PDFPageProxy, Util } from 'pdfjs-dist/legacy/build/pdf.mjs';
import type { Scan } from './protocol.ts';

/** A picture with fewer pixels than this is a logo or a stamp. */
const MIN_SCAN_PIXELS = 250_000;

interface Image {
  width: number;
  height: number;
  /** A mask has none: it has a bit for each pixel, which is 0 where there is ink. */
  kind?: number;
  data: Uint8Array | string;
}

/** The page's large pictures. One that cannot be decoded is undefined. */
export async function scansOf(page: PDFPageProxy): Promise<(Scan | undefined)[]> {
  const { fnArray, argsArray } = await page.getOperatorList();
  const load = (id: string) =>
    new Promise<Image | null>((resolve) => (id.startsWith('g_') ? page.commonObjs : page.objs).get(id, resolve));
  const saved: number[][] = [];
  let matrix = page.getViewport({ scale: 1 }).transform;
  const scans: (Scan | undefined)[] = [];
  for (const [at, op] of fnArray.entries()) {
    const args = argsArray[at];
    if (op === OPS.save || op === OPS.paintFormXObjectBegin) saved.push(matrix);
    if (op === OPS.restore || op === OPS.paintFormXObjectEnd) matrix = saved.pop() ?? matrix;
    if (op === OPS.transform) matrix = Util.transform(matrix, args);
    if (op === OPS.paintFormXObjectBegin && args[0]) matrix = Util.transform(matrix, args[0]);
    if (op !== OPS.paintImageXObject && op !== OPS.paintImageMaskXObject) continue;
    const given = op === OPS.paintImageXObject ? { data: args[0], width: args[1], height: args[2] } : args[0];
    if (given.width * given.height <= MIN_SCAN_PIXELS) continue;
    const image: Image | null = typeof given.data === 'string' ? await load(given.data) : given;
    scans.push(image?.data ? { ...greyOf(image), ...orientationOf(matrix) } : undefined);
  }
  return scans;
}

function greyOf({ width, height, kind = ImageKind.GRAYSCALE_1BPP, data }: Image) {
  const [bytes, grey] = [data as Uint8Array, new Uint8Array(width * height)];
  const byte = (at: number) => bytes[at] ?? 255;
  const stride = (width + 7) >> 3;
  const channels = kind === ImageKind.RGB_24BPP ? 3 : 4;
  for (let y = 0, at = 0; y < height; y++)
    for (let x = 0; x < width; x++, at++)
      grey[at] =
        kind === ImageKind.GRAYSCALE_1BPP
          ? 255 * ((byte(y * stride + (x >> 3)) >> (7 - (x & 7))) & 1)
          : (byte(at * channels) + 2 * byte(at * channels + 1) + byte(at * channels + 2)) >> 2;
  return { width, height, grey };
}

/** `matrix` takes the picture's unit square, whose y points up, to the page as it is shown, whose y points down. */
function orientationOf([a = 1, b = 0, c = 0, d = -1]: number[]) {
  return { degrees: 90 * Math.round(Math.atan2(b, a) / (Math.PI / 2)), isFlipped: a * d - b * c > 0 };
}
