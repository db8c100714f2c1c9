// Recognises buttons and inputs from their outlines and the position of the text inside.
import { centerOf, contains, type Rect } from '../../core/geometry.ts';
import type { SeenElement } from '../element.ts';
import { area, around, BoxIndex, holds, offsetX, offsetY, right } from '../layout/boxes.ts';
import type { Outline } from '../layout/outlines.ts';
import { isStroke } from './lone-characters.ts';

function kindOf({ rect, bordered }: Outline, inside: SeenElement[], usual: number): 'button' | 'input' | undefined {
  const texts = inside.filter(({ kind }) => kind === 'text');
  const wide = rect.width >= 2.2 * rect.height;
  const oneLine = rect.height >= 1.2 * usual && rect.height <= 4 * usual;
  if (inside.length === 0) return bordered && wide && oneLine ? 'input' : undefined;
  const content = around(inside.map((each) => each.rect));
  if (texts.length > 1 || inside.length > 3 || offsetY(content, rect) > 0.25 * rect.height) return undefined;
  if (rect.height > 6 * Math.max(content.height, usual)) return undefined;
  // Selected text has a box of its own, which is as tight as no button's is.
  if (texts.length === 1 && rect.width - content.width <= 0.6 * usual) return undefined;
  const [left, spare] = [content.x - rect.x, right(rect) - right(texts[0]?.rect ?? content)];
  const centred = offsetX(content, rect) <= 2 + 0.05 * rect.width;
  const text = texts[0]?.rect;
  const blank = text ? Math.max(spare, text.x - rect.x) - Math.min(spare, text.x - rect.x) : rect.width - content.width;
  if (wide && bordered && blank > 1.5 * rect.height && (!centred || left < rect.height)) return 'input';
  return centred && rect.width <= content.width + 8 * rect.height ? 'button' : undefined;
}

export function withControls(elements: SeenElement[], outlines: Outline[], usual: number): SeenElement[] {
  const index = new BoxIndex(elements, (element) => element.rect);
  const free = new Set(elements);
  const controls: SeenElement[] = [];
  for (const outline of outlines.toSorted((a, b) => area(a.rect) - area(b.rect))) {
    const { rect } = outline;
    if (controls.some((control) => holds(rect, control.rect))) continue;
    const held = index.in(rect).filter((each) => contains(rect, centerOf(each.rect)));
    // The arrows of a number field are read as low marks.
    const isMark = ({ text, rect }: SeenElement) => isStroke(text) || (text.length === 1 && rect.height < 0.5 * usual);
    const inside = held.length > 1 ? held.filter((each) => !isMark(each)) : held;
    if (inside.some((each) => each.kind !== 'text' && each.kind !== 'icon')) continue;
    const kind = kindOf(outline, inside, usual);
    if (!kind) continue;
    const label = inside.find((each) => each.kind === 'text');
    if (label) {
      controls.push(labelled(kind, label, rect));
      free.delete(label);
    } else if (kind === 'input') {
      controls.push({ kind, text: '', rect, confidence: 0.7, source: 'shape' });
    }
    // An icon in an input is a control of its own; an icon in a button is part of the button.
    if (label && kind === 'button') for (const each of inside) free.delete(each);
  }
  return [...controls, ...free];
}

/** The control's rect is its outline if a click on the outline's centre hits the text, and otherwise the text's box. */
function labelled(kind: 'button' | 'input', label: SeenElement, outline: Rect): SeenElement {
  if (label.text.length > 1 && !contains(label.rect, centerOf(outline))) return { ...label, kind, outline };
  return { ...label, kind, rect: outline, stops: label.stops?.map((stop) => stop + label.rect.x - outline.x) };
}
