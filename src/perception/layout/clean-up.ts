// Removes from a line's ink what would mislead the recogniser.
import { eachRun } from './blobs.ts';
import { bottom, gapX } from './boxes.ts';
import { columnsOf, type Ink, inkedBlobs, profiles, spans, trimmed } from './ink.ts';
import type { Plane } from './plane.ts';

/** An underline hides the spaces between words. */
export function withoutUnderline(ink: Ink, blurred: boolean): Ink[] {
  const { width, height, data } = ink.plane;
  if (width < 2 * height || height < 8) return [ink];
  const rowAt = (y: number) => data.subarray(y * width, (y + 1) * width);
  const linesAt = (y: number) => spans(profiles({ width, height: 1, data: rowAt(y) }, 40).columns);
  // The feet of blurred letters run together too, though not across spaces.
  const shortest = Math.max(1.8 * height, blurred ? 0.92 * width : 0);
  const isRuled = (y: number) => linesAt(y).some(([start, end]) => end - start >= shortest);
  // Blurred letters run together as well, but all the way up.
  if (isRuled(height >> 1) || isRuled(Math.floor(0.65 * height))) return [ink];
  for (let y = height - 1; y > 0.72 * height; y--) {
    if (!isRuled(y)) continue;
    for (const [start, end] of linesAt(y)) if (end - start >= 0.8 * height) rowAt(y).fill(0, start, end);
  }
  return trimmed(ink);
}

/** The short line under a menu's access key makes an E of an F. */
export function withoutAccessKeys(ink: Ink): Ink[] {
  const { width, height, data } = ink.plane;
  const blobs = inkedBlobs(ink.plane);
  const letters = blobs.filter((blob) => blob.height >= Math.max(5, 0.35 * height));
  const baseline = letters.map(bottom).sort((a, b) => a - b)[(letters.length - 1) >> 1] ?? height;
  const bars = blobs.filter(
    (bar) =>
      bar.y > baseline &&
      bar.height <= Math.max(1, height / 8) &&
      bar.width >= 2 * bar.height &&
      bar.pixels === bar.width * bar.height &&
      letters.some((letter) => -gapX(letter, bar) >= 0.6 * Math.min(bar.width, letter.width) && bottom(letter) < bar.y),
  );
  for (const bar of bars) {
    const [start, end] = [Math.max(0, bar.x - 1), Math.min(width, bar.x + bar.width + 1)];
    for (let y = bar.y; y < bottom(bar); y++) data.fill(0, y * width + start, y * width + end);
  }
  return bars.length > 0 ? trimmed(ink) : [ink];
}

/** A text cursor before or after a line would be read as l or 1. It is thin, and higher and deeper than the letters. */
export function withoutCaret(ink: Ink): Ink[] {
  const { width, height } = ink.rect;
  const { columns } = profiles(ink.plane);
  const thickest = Math.ceil(height / 12);
  const start = columns.findIndex((count) => count < height);
  const end = columns.findLastIndex((count) => count < height) + 1;
  if (start < 0 || end - start === width || start > thickest || width - end > thickest) return [ink];
  const [rest] = columnsOf(ink, [start, end]);
  return [rest && rest.rect.y > ink.rect.y && rest.rect.height <= height - 3 ? rest : ink];
}

/** Removes the specks of a texture: blobs that never get much above half of full ink. */
export function despeckle(plane: Plane): void {
  const { width, data } = plane;
  const kept = new Uint8Array(data.length);
  for (const blob of inkedBlobs(plane)) {
    let peak = 0;
    eachRun(blob, (y, start, end) => {
      for (let x = start; x < end; x++) peak = Math.max(peak, data[y * width + x]!);
    });
    if (peak < 140) continue;
    // With the pale pixels around it.
    eachRun(blob, (y, start, end) => {
      for (let row = Math.max(0, y - 1); row <= y + 1; row++) {
        kept.fill(1, row * width + Math.max(0, start - 1), row * width + Math.min(width, end + 1));
      }
    });
  }
  for (let at = 0; at < data.length; at++) data[at]! *= kept[at]!;
}

/** Crisp text goes from blank to full ink in a pixel or two somewhere. */
export function isBlurred({ width, height, data }: Plane): boolean {
  let [steepest, strongest] = [0, 0];
  for (let at = 1; at < data.length && steepest < 0.55 * 255; at++) {
    if (at % width > 0) steepest = Math.max(steepest, Math.abs(data[at]! - data[at - 1]!));
    strongest = Math.max(strongest, data[at]!);
  }
  return height >= 6 && width > 1.5 * height && steepest < 0.55 * strongest;
}

/** A Laplacian sharpening filter, which undoes a slight blur. */
export function sharpen({ width, data }: Plane): void {
  const at = (x: number, y: number) => (x < 0 || x >= width ? 0 : (data[y * width + x] ?? 0));
  const sharp = Float32Array.from(data, (value, index) => {
    const [x, y] = [index % width, Math.floor(index / width)];
    return value + 0.75 * (4 * value - at(x - 1, y) - at(x + 1, y) - at(x, y - 1) - at(x, y + 1));
  });
  const peak = 0.8 * sharp.reduce((a, b) => Math.max(a, b));
  for (const [index, value] of sharp.entries()) data[index] = Math.max(0, Math.min(255, (255 * value) / peak));
}
