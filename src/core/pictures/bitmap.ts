import type { Size } from '../geometry.ts';

/** Opaque pixels, four bytes each in the order R, G, B and one that is ignored, with no padding between rows. */
export interface Bitmap extends Size {
  data: Uint8Array;
}
