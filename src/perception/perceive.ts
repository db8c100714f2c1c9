import type { App } from '../app/app.ts';
import type { Call } from '../core/call.ts';
import type { Bitmap } from '../core/pictures/bitmap.ts';
import type { SeenElement } from './element.ts';
import { Reader } from './reader.ts';
import { mergeBoxes } from './yolo/boxes.ts';
import { IconDetector } from './yolo/detector.ts';

export interface Perception {
  elements: SeenElement[];
  /** Whether the user's icon model took part. */
  withIconModel: boolean;
}

/** The text and shapes in a picture and, with `icons`, what the user's icon model finds there too. */
export async function perceive(app: App, bitmap: Bitmap, call: Call, icons: boolean): Promise<Perception> {
  const [boxes, elements] = await Promise.all([
    icons ? app.use(IconDetector).detect(bitmap, call) : undefined,
    app.use(Reader).read(bitmap, call.deadline),
  ]);
  return { elements: boxes ? mergeBoxes(elements, boxes) : elements, withIconModel: boxes !== undefined };
}
