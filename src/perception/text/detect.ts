import { intersection, type Rect } from '../../core/geometry.ts';
import { type Blob, blobsOf, eachRun, runsOf } from '../layout/blobs.ts';
import { area, grown, moved } from '../layout/boxes.ts';
import { extractInk, profiles, rowsIn, spans } from '../layout/ink.ts';
import { type Plane, resample } from '../layout/plane.ts';
import { type Strip, stripsOf } from '../layout/strips.ts';
import { infer } from '../workers/session.ts';

/** The model's input width and height must be multiples of this. */
const STRIDE = 32;
/** The lowest score of a text pixel, and the lowest mean score of a line. */
const MIN_PIXEL_SCORE = 0.3;
const MIN_LINE_SCORE = 0.55;

/** The lines of text that the detection model finds in a plane. */
export async function detect(model: string, plane: Plane, shrink: number): Promise<Strip[]> {
  const fitted = (length: number) => Math.max(1, Math.round(length / shrink / STRIDE)) * STRIDE;
  const [width, height] = [fitted(plane.width), fitted(plane.height)];
  const grey = resample(plane, width, height);
  for (let at = 0; at < grey.length; at++) grey[at] = (grey[at]! - 114) / 58;
  const input = new Float32Array(3 * grey.length);
  for (let channel = 0; channel < 3; channel++) input.set(grey, channel * grey.length);
  const { data } = await infer(model, { data: input, dims: [1, 3, height, width] });

  const mask = new Uint8Array(grey.length);
  for (let at = 0; at < mask.length; at++) mask[at] = data[at]! > MIN_PIXEL_SCORE ? 1 : 0;
  const meanScore = (blob: Blob) => {
    let sum = 0;
    eachRun(blob, (y, start, end) => {
      for (let x = start; x < end; x++) sum += data[y * width + x]!;
    });
    return sum / blob.pixels;
  };
  const [scaleX, scaleY] = [plane.width / width, plane.height / height];
  return blobsOf(runsOf({ width, height, data: mask }))
    .filter((blob) => Math.min(blob.width, blob.height) >= 3 && meanScore(blob) >= MIN_LINE_SCORE)
    .flatMap((blob) => {
      // The model marks the middle of a line, shrunk by its area over its perimeter.
      const line = grown(blob, 1 + (0.8 * area(blob)) / (blob.width + blob.height));
      const [x, y] = [Math.round(line.x * scaleX), Math.round(line.y * scaleY)];
      const box = { x, y, width: Math.round(line.width * scaleX), height: Math.round(line.height * scaleY) };
      return linesIn(plane, intersection(box, { x: 0, y: 0, width: plane.width, height: plane.height }) ?? box);
    });
}

/** The lines within a strip's ink. The model needs a margin around them. */
export async function detectInInk(model: string, ink: Plane): Promise<Strip[]> {
  const padded = (length: number) => (Math.ceil(length / STRIDE) + 1) * STRIDE;
  const [width, height, margin] = [padded(ink.width), padded(ink.height), STRIDE / 2];
  const data = new Uint8Array(width * height);
  for (let y = 0; y < ink.height; y++)
    data.set(ink.data.subarray(y * ink.width, (y + 1) * ink.width), (y + margin) * width + margin);
  const strips = await detect(model, { width, height, data }, 1);
  return strips.map((strip) => ({ ...strip, rect: moved(strip.rect, { x: -margin, y: -margin }) }));
}

/** The model's box is loose, and takes in bits of the background and of the lines above and below. */
function linesIn(plane: Plane, box: Rect): Strip[] {
  const ink = extractInk(plane, box);
  const middle = box.height / 2;
  const own = spans(profiles(ink.plane, 128).rows, 0.12 * box.height).filter(
    ([start, end]) => start < 1.3 * middle && end > 0.7 * middle,
  );
  if (own.length === 0) return [];
  return rowsIn(ink, [own[0]![0], own.at(-1)![1]]).flatMap(stripsOf);
}
