import { baselineOf } from '../layout/ink.ts';
import { type Plane, resample } from '../layout/plane.ts';
import type { TextModels } from '../model-files.ts';
import { infer, inputShape } from '../workers/session.ts';
import { alphabetOf } from './alphabet.ts';
import { type Glyph, glyphsOf } from './decode.ts';
import { blobsIn, fontOf } from './metrics.ts';
import { underReadBlobs, unreadBlobs } from './proofreading.ts';
import { loneSymbol } from './strokes.ts';
import { type Word, wordsOf } from './words.ts';

/** How a strip is shown to the net: the input's height, that of the ink in it, and how much wider the ink is drawn. */
interface View {
  height: number;
  ink: number;
  stretch: number;
}

const QUICK: View = { height: 32, ink: 25, stretch: 1.25 };
/** The same size of letters, for a strip in which none hangs below the line. */
const QUICK_LEVEL: View = { ...QUICK, ink: 21, stretch: 1.2 };
const CAREFUL: View = { height: 48, ink: 32, stretch: 1.05 };
/** A strip with a character that the net is less sure of is looked at again. */
const SURE = 0.7;
/** With less on the right, the net loses the end of a last wide character. */
const MARGIN = { left: 5, right: 9 };
const WIDTH_STEP = 8;

/** Over 1 - SURE if the net is unsure of a character, or has passed over some ink. */
function doubtOf(strip: Plane, glyphs: Glyph[]): number {
  if (glyphs.length === 0) return 1;
  const blobs = blobsIn(strip);
  const font = fontOf(strip, blobs, glyphs);
  const unread = unreadBlobs(blobs, glyphs, font).length + underReadBlobs(blobs, glyphs, font);
  return 1 - Math.min(...glyphs.map(({ confidence }) => confidence)) + 0.4 * unread;
}

/** The words in each strip of ink. */
export async function recognise(models: TextModels, strips: Plane[]): Promise<Word[][]> {
  const [, , height] = await inputShape(models.recogniser);
  const viewsOf = (strip: Plane) =>
    height === 'any_height' ? [baselineOf(strip) > 0.9 * strip.height ? QUICK_LEVEL : QUICK, CAREFUL] : [CAREFUL];
  const words: Word[][] = [];
  for (const strip of strips) words.push(wordsOf(strip, await read(models, strip, viewsOf(strip))));
  return words;
}

async function read(models: TextModels, strip: Plane, views: View[]): Promise<Glyph[]> {
  const text = loneSymbol(strip);
  if (text) return [{ text, x: strip.width / 2, confidence: 0.9, spaced: 0 }];
  let best = { glyphs: [] as Glyph[], doubt: Infinity };
  for (const view of strip.height >= 5 ? views : []) {
    const glyphs = await look(models, strip, view);
    const doubt = doubtOf(strip, glyphs);
    if (best.glyphs.length === 0 || (glyphs.length > 0 && doubt < best.doubt + 0.1)) best = { glyphs, doubt };
    if (best.doubt <= 1 - SURE) break;
  }
  return best.glyphs;
}

/** One strip at a time: the net quantises all that it is given together, so a batch's strips would sway each other. */
async function look(models: TextModels, strip: Plane, view: View): Promise<Glyph[]> {
  const inkWidth = Math.max(1, Math.round((strip.width * view.ink * view.stretch) / strip.height));
  const width = Math.ceil((inkWidth + MARGIN.left + MARGIN.right) / WIDTH_STEP) * WIDTH_STEP;
  const { left } = MARGIN;
  const size = view.height * width;
  const input = new Float32Array(3 * size).fill(1, 0, size);
  const ink = resample(strip, inkWidth, view.ink);
  const corner = ((view.height - view.ink) >> 1) * width + left;
  for (let y = 0; y < view.ink; y++) {
    for (let x = 0; x < inkWidth; x++) input[corner + y * width + x] = 1 - ink[y * inkWidth + x]! / 127.5;
  }
  for (const channel of [1, 2]) input.copyWithin(channel * size, 0, size);
  const { data, dims } = await infer(models.recogniser, { data: input, dims: [1, 3, view.height, width] });
  const [, steps = 0, classes = 0] = dims;
  const xOf = (step: number) => ((((step + 0.5) * width) / steps - left) * strip.width) / inkWidth;
  return glyphsOf(data, alphabetOf(models.dictionary, classes), xOf);
}
