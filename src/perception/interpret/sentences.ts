// A sentence falls apart at each piece of it that has a background of its own: inline code, a highlight, a selection.
import { groupIntoRows } from '../../elements/table.ts';
import type { SeenElement } from '../element.ts';
import { around, gapX, offsetY } from '../layout/boxes.ts';
import { fontSize } from './font-size.ts';

/** In font sizes: the widest blank within a sentence, and the narrowest that is a space. */
const [MAX_BLANK, MIN_SPACE] = [0.85, 0.25];

const isProse = ({ text }: SeenElement) => text.split(' ').length >= 3;

function joined(a: SeenElement, b: SeenElement, size: number): SeenElement {
  const spaced = gapX(a.rect, b.rect) >= MIN_SPACE * size && !/^[.,:;!?)](\s|$)/.test(b.text) && !a.text.endsWith('(');
  const stops = a.stops &&
    b.stops && [...a.stops.slice(0, spaced ? undefined : -1), ...b.stops.map((x) => x + b.rect.x - a.rect.x)];
  const text = a.text + (spaced ? ' ' : '') + b.text;
  return { ...a, text, stops, rect: around([a.rect, b.rect]), confidence: a.confidence * b.confidence };
}

/** Joins the pieces of each sentence. `cells` are in tables, and stay apart. */
export function withSentencesJoined(elements: SeenElement[], cells: Set<SeenElement>): SeenElement[] {
  const isLoose = (each: SeenElement) => each.kind === 'text' && !cells.has(each);
  return groupIntoRows(elements).flatMap((row) => {
    const result: SeenElement[] = [];
    for (const element of row) {
      result.push(element);
      while (result.length >= 2) {
        const [a, b] = result.slice(-2) as [SeenElement, SeenElement];
        if (!isLoose(a) || !isLoose(b) || !(isProse(a) || isProse(b))) break;
        const size = fontSize(isProse(a) ? a : b);
        const blank = gapX(a.rect, b.rect);
        if (blank < -1 || blank > MAX_BLANK * size || offsetY(a.rect, b.rect) > 0.3 * size) break;
        result.splice(-2, 2, joined(a, b, size));
      }
    }
    return result;
  });
}
