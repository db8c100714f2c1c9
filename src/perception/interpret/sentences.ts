// A sentence falls apart at each piece of it that has a background of its own: inline code, a highlight, a selection.
import type { Rect } from '../../core/geometry.ts';
import { groupIntoRows } from '../../elements/table.ts';
import type { SeenElement } from '../element.ts';
import { around, gapX, holds, offsetY } from '../layout/boxes.ts';
import type { Outline } from '../layout/outlines.ts';
import { fontSize } from './font-size.ts';

/** In font sizes: the widest blank within a sentence, and the narrowest and the widest that is just a space. */
const [MAX_BLANK, MIN_SPACE, MAX_SPACE] = [0.85, 0.25, 0.55];

const isProse = ({ text }: SeenElement) => text.split(' ').length >= 3;

function joined(a: SeenElement, b: SeenElement, size: number): SeenElement {
  const spaced = gapX(a.rect, b.rect) >= MIN_SPACE * size && !/^[.,:;!?)](\s|$)/.test(b.text) && !a.text.endsWith('(');
  const stops = a.stops &&
    b.stops && [...a.stops.slice(0, spaced ? undefined : -1), ...b.stops.map((x) => x + b.rect.x - a.rect.x)];
  const text = a.text + (spaced ? ' ' : '') + b.text;
  return { ...a, text, stops, rect: around([a.rect, b.rect]), confidence: a.confidence * b.confidence };
}

/** Joins the pieces of each sentence, and of each field's text. `cells` are in tables, and stay apart. */
export function withSentencesJoined(
  elements: SeenElement[],
  cells: Set<SeenElement>,
  outlines: Outline[],
): SeenElement[] {
  const isInField = (text: Rect) =>
    outlines.some(({ rect, bordered }) => bordered && rect.height <= 3 * text.height && holds(rect, text));
  const isLoose = (each: SeenElement) => each.kind === 'text' && !cells.has(each);
  return groupIntoRows(elements).flatMap((row) => {
    const result: SeenElement[] = [];
    for (const element of row) {
      result.push(element);
      while (result.length >= 2) {
        const [a, b] = result.slice(-2) as [SeenElement, SeenElement];
        if (!isLoose(a) || !isLoose(b)) break;
        const size = fontSize(isProse(a) ? a : b);
        const blank = gapX(a.rect, b.rect);
        if (blank < -1 || blank > MAX_BLANK * size || offsetY(a.rect, b.rect) > 0.3 * size) break;
        if (!isProse(a) && !isProse(b) && !(blank <= MAX_SPACE * size && isInField(around([a.rect, b.rect])))) break;
        result.splice(-2, 2, joined(a, b, size));
      }
    }
    return result;
  });
}
