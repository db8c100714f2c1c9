// On a busy background, edge analysis and the detection model may both find the same line. This picks one.
import type { ReadStrip } from './labels.ts';
import { area, around, BoxIndex, grown, holds, overlap } from './layout/boxes.ts';
import type { Line } from './layout/strips.ts';

export const boxOf = (line: Line) => around(line.map(({ rect }) => rect));

/** Returns a function that finds which of `lines` overlap a given line. */
function overlapFinder<T extends Line>(lines: T[]): (line: Line) => T[] {
  const boxes = new Map(lines.map((line) => [line, boxOf(line)]));
  const index = new BoxIndex(lines, (line) => boxes.get(line)!);
  return (line) => {
    const box = boxOf(line);
    return index.in(box).filter((each) => overlap(boxOf(each), box) > 0.4 * Math.min(area(boxOf(each)), area(box)));
  };
}

/** The detection model's lines, without those that edge analysis found too, whose boxes are more exact. */
export function withoutDuplicates(byEdges: Line[], byModel: Line[]): Line[] {
  const overlapping = overlapFinder(byEdges);
  return byModel.filter((line) => {
    const [box, others] = [boxOf(line), overlapping(line).map(boxOf)];
    const covered = others.reduce((sum, each) => sum + overlap(each, box) / Math.min(each.height, box.height), 0);
    const whole = around(others);
    const alike = holds(grown(whole, 0.4 * box.height, 0.3 * box.height), box) && whole.height < 1.6 * box.height;
    return covered < 0.75 * box.width || !alike;
  });
}

/** About how many characters were read right. The net is nearly sure even of its mistakes. */
function score(line: ReadStrip[]): number {
  return line
    .flatMap(({ words }) => words)
    .reduce((sum, { text, confidence }) => sum + text.length * confidence ** 8, 0);
}

/** Where lines overlap, keeps those with the better reading. */
export function bestLines(byEdges: ReadStrip[][], byModel: ReadStrip[][]): ReadStrip[][] {
  const overlapping = overlapFinder(byEdges);
  const kept = new Set(byEdges);
  for (const line of byModel) {
    const others = overlapping(line);
    if (others.length > 0 && score(line) <= score(others.flat())) continue;
    for (const each of others) kept.delete(each);
    kept.add(line);
  }
  return [...kept];
}
