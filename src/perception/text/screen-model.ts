// Runs Deskhand's own recogniser, which training/ makes.
import { readFileSync } from 'node:fs';
import { type Plane, resample } from '../layout/plane.ts';
import type { TextModels } from '../model-files.ts';
import { infer } from '../workers/session.ts';
import { type Frame, framesOf } from './ctc.ts';

/** The input as training/samples.py makes it. A strip lower than `LOWEST_STRIP`, such as a dash, is padded first. */
const [HEIGHT, INK_HEIGHT, STRETCH, MARGIN, LOWEST_STRIP] = [24, 22, 1.2, 4, 8];
const COLUMNS_A_FRAME = 4;

/** The classes that are not characters, each as one code point so that a reading is a string. */
export const MARKS = {
  '<gap>': '\t',
  '<han>': '\ue000',
  '<foreign>': '\ufffd',
  '<icon>': '\ue001',
  '<checkbox>': '\ue002',
  '<checkbox-checked>': '\ue003',
  '<checkbox-mixed>': '\ue004',
  '<radio>': '\ue005',
  '<radio-checked>': '\ue006',
} as const;

export interface Output {
  frames: Frame[];
  /** The middle of a frame, in the strip's pixels. */
  xOf(frame: number): number;
}

let classes: string[] | undefined;

export async function runScreenModel(models: TextModels, strip: Plane): Promise<Output> {
  classes ??= (JSON.parse(readFileSync(models.screenClasses, 'utf8')) as string[]).map(
    (name) => MARKS[name as keyof typeof MARKS] ?? name,
  );
  const plane = strip.height < LOWEST_STRIP ? padded(strip) : strip;
  const inkWidth = Math.max(1, Math.round((plane.width * INK_HEIGHT * STRETCH) / plane.height));
  const width = Math.ceil((inkWidth + 3 * MARGIN) / COLUMNS_A_FRAME) * COLUMNS_A_FRAME;
  const ink = resample(plane, inkWidth, INK_HEIGHT);
  const input = new Float32Array(HEIGHT * width);
  for (let y = 0; y < INK_HEIGHT; y++) {
    input.set(ink.subarray(y * inkWidth, (y + 1) * inkWidth), (y + (HEIGHT - INK_HEIGHT) / 2) * width + MARGIN);
  }
  const { data } = await infer(models.screen, { data: input, dims: [1, 1, HEIGHT, width] });
  return {
    frames: framesOf(data, classes),
    xOf: (frame) => (((frame + 0.5) * COLUMNS_A_FRAME - MARGIN) * strip.width) / inkWidth,
  };
}

function padded({ width, height, data }: Plane): Plane {
  const plane = { width, height: LOWEST_STRIP, data: new Uint8Array(width * LOWEST_STRIP) };
  plane.data.set(data, ((LOWEST_STRIP - height) >> 1) * width);
  return plane;
}
