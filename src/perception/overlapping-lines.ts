// On a busy background, edge analysis and the detection model may both find the same line. This picks one.
import { charactersRead, type SeenElement } from './element.ts';
import { area, around, BoxIndex, grown, holds, overlap } from './layout/boxes.ts';
import type { Strip } from './layout/strips.ts';

export interface ReadStrip extends Strip {
  elements: SeenElement[];
}

/** Returns a function that finds which of `strips` overlap a given one. */
function overlapFinder<T extends Strip>(strips: T[]): (strip: Strip) => T[] {
  const index = new BoxIndex(strips, ({ rect }) => rect);
  return ({ rect }) =>
    index.in(rect).filter((each) => overlap(each.rect, rect) > 0.4 * Math.min(area(each.rect), area(rect)));
}

/** The detection model's strips, without those that edge analysis found too, whose boxes are more exact. */
export function withoutDuplicates(byEdges: Strip[], byModel: Strip[]): Strip[] {
  const overlapping = overlapFinder(byEdges);
  return byModel.filter((strip) => {
    const [box, others] = [strip.rect, overlapping(strip).map(({ rect }) => rect)];
    const covered = others.reduce((sum, each) => sum + overlap(each, box) / Math.min(each.height, box.height), 0);
    const whole = around(others);
    const alike = holds(grown(whole, 0.4 * box.height, 0.3 * box.height), box) && whole.height < 1.6 * box.height;
    return covered < 0.75 * box.width || !alike;
  });
}

const score = (strips: ReadStrip[]) => charactersRead(strips.flatMap(({ elements }) => elements));

/** Where strips overlap, keeps those with the better reading. */
export function bestStrips(byEdges: ReadStrip[], byModel: ReadStrip[]): ReadStrip[] {
  const overlapping = overlapFinder(byEdges);
  const kept = new Set(byEdges);
  for (const strip of byModel) {
    const others = overlapping(strip);
    if (others.length > 0 && score([strip]) <= score(others)) continue;
    for (const each of others) kept.delete(each);
    kept.add(strip);
  }
  return [...kept];
}
