import type { Rect } from '../../core/geometry.ts';
import { columnsOf } from '../layout/ink.ts';
import type { Plane } from '../layout/plane.ts';
import type { Glyph } from './decode.ts';
import { blobsIn, type Font, fontOf } from './metrics.ts';
import { proofread } from './proofreading.ts';
import { spacesIn } from './spacing.ts';
import { respell } from './spelling.ts';

export interface Word {
  text: string;
  /** In the strip. */
  rect: Rect;
  /** Where each UTF-16 unit begins, in pixels right of `rect.x`. */
  stops: number[];
  confidence: number;
  font: Font;
}

export function wordsOf(strip: Plane, reading: Glyph[]): Word[] {
  const blobs = blobsIn(strip);
  if (reading.length === 0 || blobs.length === 0) return [];
  const ink = { plane: strip, rect: { x: 0, y: 0, width: strip.width, height: strip.height } };
  const font = fontOf(strip, blobs, reading);
  const glyphs = proofread(ink, blobs, reading, font);
  const spaces = spacesIn(strip, blobs, glyphs, font);
  const firsts = [0, ...spaces.keys()].sort((a, b) => a - b);
  return firsts.map((first, at) => {
    const next = firsts[at + 1] ?? glyphs.length;
    const own = glyphs.slice(first, next);
    const start = spaces.get(first)?.end ?? 0;
    const { rect } = columnsOf(ink, [start, Math.max(start, spaces.get(next)?.start ?? strip.width)])[0] ?? ink;
    const stops = own.flatMap(({ text, x }, index) => {
      const stop = index === 0 ? 0 : Math.round((own[index - 1]!.x + x) / 2) - rect.x;
      return new Array<number>(text.length).fill(Math.min(Math.max(0, stop), rect.width));
    });
    const confidence = own.reduce((sum, glyph) => sum + glyph.confidence, 0) / own.length;
    return { text: respell(own.map(({ text }) => text).join(''), font), rect, stops, confidence, font };
  });
}
