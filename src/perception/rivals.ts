// Where the background is busy, edges and the detection net may each find a line in one place.
import type { ReadStrip } from './labels.ts';
import { area, around, BoxIndex, grown, holds, overlap } from './layout/boxes.ts';
import type { Line } from './layout/strips.ts';

export const boxOf = (line: Line) => around(line.map(({ rect }) => rect));

/** Gives, for a line, those of `lines` that lie in its place. */
function rivalsAmong<T extends Line>(lines: T[]): (line: Line) => T[] {
  const boxes = new Map(lines.map((line) => [line, boxOf(line)]));
  const index = new BoxIndex(lines, (line) => boxes.get(line)!);
  return (line) => {
    const box = boxOf(line);
    return index.in(box).filter((each) => overlap(boxOf(each), box) > 0.4 * Math.min(area(boxOf(each)), area(box)));
  };
}

/** The net's lines but for those that edges found too, and more exactly. */
export function newLines(byEdges: Line[], byNet: Line[]): Line[] {
  const rivalsOf = rivalsAmong(byEdges);
  return byNet.filter((line) => {
    const [box, rivals] = [boxOf(line), rivalsOf(line).map(boxOf)];
    const covered = rivals.reduce((sum, each) => sum + overlap(each, box) / Math.min(each.height, box.height), 0);
    const whole = around(rivals);
    const alike = holds(grown(whole, 0.4 * box.height, 0.3 * box.height), box) && whole.height < 1.6 * box.height;
    return covered < 0.75 * box.width || !alike;
  });
}

/** About how many characters were read right. The net is nearly sure even of its mistakes. */
function worth(line: ReadStrip[]): number {
  return line
    .flatMap(({ words }) => words)
    .reduce((sum, { text, confidence }) => sum + text.length * confidence ** 8, 0);
}

/** Of lines in one place, those that read best. */
export function bestLines(byEdges: ReadStrip[][], byNet: ReadStrip[][]): ReadStrip[][] {
  const rivalsOf = rivalsAmong(byEdges);
  const kept = new Set(byEdges);
  for (const line of byNet) {
    const rivals = rivalsOf(line);
    if (rivals.length > 0 && worth(line) <= worth(rivals.flat())) continue;
    for (const each of rivals) kept.delete(each);
    kept.add(line);
  }
  return [...kept];
}
