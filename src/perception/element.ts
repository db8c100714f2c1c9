import type { Rect } from '../pictures/bitmap.ts';

/** Something found in a picture. `rect` is in that picture's own pixels. */
export interface SeenElement {
  kind: 'text' | 'button' | 'input' | 'icon';
  text: string;
  rect: Rect;
  confidence: number;
  source: 'ocr' | 'yolo' | 'both' | 'shape';
}
