// What a strip's ink and its reading tell about the font.
import { profiles, type Span, spans } from '../layout/ink.ts';
import type { Plane } from '../layout/plane.ts';
import type { Glyph } from './decode.ts';

export const HAN = /\p{Script=Han}/u;

export interface Font {
  size: number;
  /** The width of its cells, if it is monospaced. */
  pitch: number | undefined;
  chinese: boolean;
}

/** The stretches of columns that have ink: letters, or runs of letters that touch. */
export function blobsIn(strip: Plane): Span[] {
  return spans(profiles(strip, 110).columns);
}

export function fontOf(strip: Plane, blobs: Span[], glyphs: Glyph[]): Font {
  const text = glyphs.map((glyph) => glyph.text).join('');
  const size = fontSize(strip.height, text);
  return { size, pitch: pitchOf(blobs, size, text), chinese: HAN.test(text) };
}

/** The font's size in pixels, from the height of the ink and the kinds of letter in it. */
export function fontSize(height: number, text: string): number {
  if (HAN.test(text)) return height / 0.97;
  const above = /[^acegmnopqrsuvwxyz.,:;_=+-]/.test(text) ? 0.75 : 0.55;
  return height / (above + (/[gjpqy()[\]{}|@_]/.test(text) ? 0.21 : /[,;Q$/]/.test(text) ? 0.12 : 0));
}

/** The width of a character's cell, if the blobs of ink stand on a grid as those of a monospaced font do. */
function pitchOf(blobs: Span[], size: number, text: string): number | undefined {
  const middles = blobs.filter(([start, end]) => end - start < 0.75 * size).map(([start, end]) => (start + end) / 2);
  if (middles.length < 4 || middles.length < 0.4 * text.length) return undefined;
  let best = { pitch: 0, fit: 0 };
  const step = (0.05 * size * size) / Math.max(size, middles.at(-1)! - middles[0]!);
  const span = blobs.at(-1)![1] - blobs[0]![0];
  // Every character takes a whole cell, however narrow it is.
  for (let pitch = 0.48 * size; pitch < Math.min(0.8 * size, span / (text.length - 0.7)); pitch += step) {
    let [cos, sin] = [0, 0];
    for (const middle of middles) {
      cos += Math.cos((2 * Math.PI * middle) / pitch);
      sin += Math.sin((2 * Math.PI * middle) / pitch);
    }
    const fit = Math.hypot(cos, sin) / middles.length;
    if (fit > best.fit) best = { pitch, fit };
  }
  return best.fit > (middles.length < 8 ? 0.92 : 0.82) ? best.pitch : undefined;
}
