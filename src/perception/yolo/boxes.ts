import type { Rect } from '../../core/geometry.ts';
import { inReadingOrder, type SeenElement } from '../element.ts';
import { area, overlap } from '../layout/boxes.ts';

const MAX_OVERLAP = 0.45;
const MAX_BOXES = 1000;

export interface Box {
  rect: Rect;
  confidence: number;
}

/** Non-maximum suppression: of overlapping boxes, keeps the most confident. */
export function suppressOverlaps(boxes: Box[]): Box[] {
  const kept: Box[] = [];
  for (const box of boxes.toSorted((a, b) => b.confidence - a.confidence)) {
    if (kept.length < MAX_BOXES && kept.every(({ rect }) => intersectionOverUnion(rect, box.rect) <= MAX_OVERLAP))
      kept.push(box);
  }
  return kept;
}

/** A box around one label makes that a button; a box on a shape that was found already replaces it; others are icons. */
export function mergeBoxes(elements: SeenElement[], boxes: Box[]): SeenElement[] {
  const unclaimed = new Set(elements);
  // The smallest first, so that a label goes to its button and not to the panel around that.
  const merged = boxes
    .toSorted((a, b) => area(a.rect) - area(b.rect))
    .map(({ rect, confidence }): SeenElement => {
      const held = elements.filter(
        (each) =>
          intersectionOverUnion(each.rect, rect) > MAX_OVERLAP ||
          (each.text && overlap(each.rect, rect) > 0.7 * area(each.rect)),
      );
      const labels = held.filter(({ text }) => text !== '');
      const [own, ...others] = labels.length > 0 ? labels : held;
      if (!own || others.length > 0 || !unclaimed.delete(own))
        return { kind: 'icon', text: '', rect, confidence, source: 'yolo' };
      const kind = own.kind === 'text' ? 'button' : own.kind;
      return {
        kind,
        text: own.text,
        checked: own.checked,
        uncertain: own.uncertain,
        rect,
        confidence: own.text ? own.confidence : Math.max(confidence, own.confidence),
        source: own.text ? 'both' : 'yolo',
      };
    });
  return inReadingOrder([...unclaimed, ...merged]);
}

function intersectionOverUnion(a: Rect, b: Rect): number {
  return overlap(a, b) / (area(a) + area(b) - overlap(a, b));
}
