import type { Plane } from './plane.ts';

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
