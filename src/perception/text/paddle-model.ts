// Runs a PaddleOCR recogniser: the bundled one, or the user's own.
import { readFileSync } from 'node:fs';
import { DeskhandError, messageOf } from '../../core/error.ts';
import type { Ink } from '../layout/ink.ts';
import { resample } from '../layout/plane.ts';
import type { TextModels } from '../model-files.ts';
import { infer, inputShape } from '../workers/session.ts';
import { beamSearch, framesOf } from './ctc.ts';

export interface PaddleReading {
  text: string;
  /** The middle of each UTF-16 unit, in the coordinates of the ink's `rect`. */
  centres: number[];
  probability: number;
}

/** The height of the model's input and of the ink in it, and how much wider the ink is drawn. */
interface View {
  height: number;
  ink: number;
  stretch: number;
}

/** Only the bundled model takes this, since the build frees its height. */
const QUICK: View = { height: 32, ink: 25, stretch: 1.25 };
const CAREFUL: View = { height: 48, ink: 32, stretch: 1.05 };
const SURE = 0.7;
/** With less on the right, the model loses the end of a last wide character. */
const MARGIN = { left: 5, right: 9 };
const WIDTH_STEP = 8;

export async function readWithPaddle(models: TextModels, strip: Ink): Promise<PaddleReading> {
  const [, , height] = await inputShape(models.recogniser);
  const quick = height === 'any_height' ? await read(models, strip, QUICK) : undefined;
  if (quick?.text && quick.probability >= SURE) return quick;
  const careful = await read(models, strip, CAREFUL);
  return quick?.text && quick.probability > careful.probability ? quick : careful;
}

/** The model mixes up the two widths of punctuation, and it is not trusted with spaces. */
const shapeOf = (character: string) => (character === ' ' ? '' : character.normalize('NFKC'));

/** One strip at a time: the model quantises its whole input together, so a batch's strips would affect each other. */
async function read(models: TextModels, { rect, plane: strip }: Ink, view: View): Promise<PaddleReading> {
  const inkWidth = Math.max(1, Math.round((strip.width * view.ink * view.stretch) / strip.height));
  const width = Math.ceil((inkWidth + MARGIN.left + MARGIN.right) / WIDTH_STEP) * WIDTH_STEP;
  const size = view.height * width;
  const input = new Float32Array(3 * size).fill(1, 0, size);
  const ink = resample(strip, inkWidth, view.ink);
  const corner = ((view.height - view.ink) >> 1) * width + MARGIN.left;
  for (let y = 0; y < view.ink; y++) {
    for (let x = 0; x < inkWidth; x++) input[corner + y * width + x] = 1 - ink[y * inkWidth + x]! / 127.5;
  }
  for (const channel of [1, 2]) input.copyWithin(channel * size, 0, size);
  const { data, dims } = await infer(models.recogniser, { data: input, dims: [1, 3, view.height, width] });
  const frames = framesOf(data, classesOf(models.dictionary, dims[2]!));
  const best = beamSearch(frames, 0, frames.length, shapeOf)[0]!;
  const asRead = (shape: string, at: number) =>
    frames[best.frames[at]!]!.find(({ text }) => text.length === shape.length && shapeOf(text) === shape)?.text ??
    shape;
  return {
    text: best.text.replace(/[,:;!?]/g, asRead),
    centres: best.frames.map(
      (frame) => rect.x + ((((frame + 0.5) * width) / frames.length - MARGIN.left) * strip.width) / inkWidth,
    ),
    probability: best.probability,
  };
}

const dictionaries = new Map<string, string[]>();

/** What each of the model's classes stands for: the blank, then the dictionary's lines, then a space. */
function classesOf(dictionary: string, count: number): string[] {
  const known = dictionaries.get(dictionary);
  if (known?.length === count) return known;
  const remedy = 'Put the dictionary that belongs to the recognition model beside it, as dict.txt.';
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(dictionary));
  } catch (cause) {
    throw new DeskhandError('unavailable', `Cannot read the dictionary: ${messageOf(cause)}.`, remedy);
  }
  // Some copies list the first class or the last themselves.
  const listed = text.replace(/^\r?\n|(\r?\n ?)+$/g, '').split(/\r?\n/);
  if (listed.length !== count - 2 && listed.length !== count - 1) {
    const cause = `The dictionary ${dictionary} has ${listed.length} characters, and the recognition model ${count - 2}.`;
    throw new DeskhandError('unavailable', cause, remedy);
  }
  const classes = ['', ...listed, ' '].slice(0, count);
  dictionaries.set(dictionary, classes);
  return classes;
}
