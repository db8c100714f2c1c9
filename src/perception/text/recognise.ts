import { type Plane, resample } from '../layout/plane.ts';
import type { TextModels } from '../model-files.ts';
import { infer, inputShape } from '../workers/session.ts';
import { alphabetOf } from './alphabet.ts';
import { type Glyph, glyphsOf } from './decode.ts';
import { blobsIn, fontOf } from './metrics.ts';
import { unreadBlobs } from './proofreading.ts';
import { loneSymbol } from './strokes.ts';
import { type Word, wordsOf } from './words.ts';

/** How a strip is shown to the net: the input's height, that of the ink in it, and how much wider the ink is drawn. */
interface View {
  height: number;
  ink: number;
  stretch: number;
}

const QUICK: View = { height: 32, ink: 26, stretch: 1.2 };
const CAREFUL: View = { height: 48, ink: 32, stretch: 1.05 };
/** A strip with a character that the net is less sure of is looked at again. */
const SURE = 0.7;
const MARGIN = 6;
const WIDTH_STEP = 16;

/** Over 1 - SURE if the net is unsure of a character, or has passed over some ink. */
function doubt(strip: Plane, glyphs: Glyph[]): number {
  if (glyphs.length === 0) return 1;
  const blobs = blobsIn(strip);
  const unread = unreadBlobs(blobs, glyphs, fontOf(strip, blobs, glyphs)).length;
  return 1 - Math.min(...glyphs.map(({ confidence }) => confidence)) + 0.4 * unread;
}

/** The words in each strip of ink. What is read of one does not depend on the others. */
export async function recognise(models: TextModels, strips: Plane[]): Promise<Word[][]> {
  const [, , height] = await inputShape(models.recogniser);
  const readings = new Map<Plane, Glyph[]>();
  for (const strip of strips) {
    const text = loneSymbol(strip);
    if (text) readings.set(strip, [{ text, x: strip.width / 2, confidence: 0.9, spaced: 0 }]);
  }
  let open = strips.filter((strip) => !readings.has(strip) && strip.height >= 5);
  for (const view of height === 'any_height' ? [QUICK, CAREFUL] : [CAREFUL]) {
    for (const [at, glyphs] of (await look(models, open, view)).entries()) {
      const strip = open[at]!;
      const earlier = readings.get(strip);
      if (!earlier?.length || (glyphs.length > 0 && doubt(strip, glyphs) < doubt(strip, earlier) + 0.1))
        readings.set(strip, glyphs);
    }
    open = open.filter((strip) => doubt(strip, readings.get(strip)!) > 1 - SURE);
  }
  return strips.map((strip) => wordsOf(strip, readings.get(strip) ?? []));
}

async function look(models: TextModels, strips: Plane[], view: View): Promise<Glyph[][]> {
  const placed = strips.map((strip, at) => {
    const scale = view.ink / strip.height;
    const inkWidth = Math.max(1, Math.round(strip.width * scale * view.stretch));
    const width = Math.ceil((inkWidth + 2 * MARGIN) / WIDTH_STEP) * WIDTH_STEP;
    return { strip, at, inkWidth, width, left: (width - inkWidth) >> 1 };
  });
  const readings: Glyph[][] = [];
  for (const [width, batch] of Map.groupBy(placed, (each) => each.width)) {
    const size = view.height * width;
    const input = new Float32Array(batch.length * 3 * size).fill(1);
    for (const [item, { strip, inkWidth, left }] of batch.entries()) {
      const ink = resample(strip, inkWidth, view.ink);
      const first = item * 3 * size;
      const corner = first + ((view.height - view.ink) >> 1) * width + left;
      for (let y = 0; y < view.ink; y++) {
        for (let x = 0; x < inkWidth; x++) input[corner + y * width + x] = 1 - ink[y * inkWidth + x]! / 127.5;
      }
      for (const channel of [1, 2]) input.copyWithin(first + channel * size, first, first + size);
    }
    const { data, dims } = await infer(models.recogniser, { data: input, dims: [batch.length, 3, view.height, width] });
    const [, steps = 0, classes = 0] = dims;
    const alphabet = alphabetOf(models.dictionary, classes);
    for (const [item, { strip, at, inkWidth, left }] of batch.entries()) {
      const xOf = (step: number) => ((((step + 0.5) * width) / steps - left) * strip.width) / inkWidth;
      readings[at] = glyphsOf(data.subarray(item * steps * classes, (item + 1) * steps * classes), alphabet, xOf);
    }
  }
  return readings;
}
