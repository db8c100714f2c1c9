// Tells buttons and inputs by their outlines and by where their text stands in them.
import { centerOf, contains, type Rect } from '../pictures/bitmap.ts';
import type { SeenElement } from './element.ts';
import { area, around, BoxIndex, grown, holds, offsetX, offsetY, right } from './layout/boxes.ts';
import type { Frame } from './layout/frames.ts';
import { fontSize } from './text/metrics.ts';

/** A stroke that is as often a speck, a rule or a corner as it is a character. */
const STROKE = /^[-.:_|/\\()'",`·]+$/;

/** The font size of most of the screen. */
function usualSize(elements: SeenElement[]): number {
  const sizes = elements.flatMap(({ text, rect }) => (text.length > 2 ? fontSize(rect.height, text) : []));
  return sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? 13;
}

/** A letter that stands alone has only the rest of the screen to show its case, and its width to tell O from 0. */
function withCaseSettled(element: SeenElement, usual: number): SeenElement {
  const { text, rect } = element;
  if (!/^[cosuvwxz0]$/i.test(text)) return element;
  if (/[o0]/i.test(text) && (text === '0' || rect.width < 0.82 * rect.height)) return { ...element, text: '0' };
  return { ...element, text: rect.height > 0.62 * usual ? text.toUpperCase() : text.toLowerCase() };
}

function kindOf({ rect, bordered }: Frame, inside: SeenElement[], usual: number): 'button' | 'input' | undefined {
  const texts = inside.filter(({ kind }) => kind === 'text');
  const wide = rect.width >= 2.2 * rect.height;
  const oneLine = rect.height >= 1.2 * usual && rect.height <= 4 * usual;
  if (inside.length === 0) return bordered && wide && oneLine ? 'input' : undefined;
  const content = around(inside.map((each) => each.rect));
  if (texts.length > 1 || inside.length > 3 || offsetY(content, rect) > 0.25 * rect.height) return undefined;
  if (rect.height > 6 * Math.max(content.height, usual)) return undefined;
  const [left, spare] = [content.x - rect.x, right(rect) - right(texts[0]?.rect ?? content)];
  const centred = offsetX(content, rect) <= 2 + 0.05 * rect.width;
  const text = texts[0]?.rect;
  const blank = text ? Math.max(spare, text.x - rect.x) - Math.min(spare, text.x - rect.x) : rect.width - content.width;
  if (wide && bordered && blank > 1.5 * rect.height && (!centred || left < rect.height)) return 'input';
  return centred && rect.width <= content.width + 8 * rect.height ? 'button' : undefined;
}

/** A key of a keypad that has no outlines: a character in line with others that stand alone. */
function isAmongKeys({ rect }: SeenElement, index: BoxIndex<SeenElement>, usual: number): boolean {
  const keys = index.in(grown(rect, 10 * usual)).filter(({ text }) => /^[\d+=×÷*]$/.test(text));
  const inRow = keys.some((key) => offsetY(key.rect, rect) <= 0.6 * key.rect.height);
  return inRow && keys.some((key) => offsetX(key.rect, rect) <= 3 && offsetY(key.rect, rect) > 2 * key.rect.height);
}

export function withControls(seen: SeenElement[], frames: Frame[]): SeenElement[] {
  const usual = usualSize(seen);
  const elements = seen.map((element) => withCaseSettled(element, usual));
  const index = new BoxIndex(elements, (element) => element.rect);
  const free = new Set(elements);
  const controls: SeenElement[] = [];
  for (const frame of frames.toSorted((a, b) => area(a.rect) - area(b.rect))) {
    const { rect } = frame;
    if (controls.some((control) => holds(rect, control.rect))) continue;
    const all = index.in(rect).filter((each) => contains(rect, centerOf(each.rect)));
    const inside = all.length > 1 ? all.filter(({ text }) => !STROKE.test(text)) : all;
    const kind = kindOf(frame, inside, usual);
    if (!kind) continue;
    const label = inside.find((each) => each.kind === 'text');
    if (label) {
      controls.push(labelled(kind, label, rect));
      free.delete(label);
    } else if (kind === 'input') {
      controls.push({ kind, text: '', rect, confidence: 0.7, source: 'shape' });
    }
    // An input's icons do things of their own; a button's are part of it.
    if (label && kind === 'button') for (const each of inside) free.delete(each);
  }
  return [...controls, ...[...free].filter((each) => !STROKE.test(each.text) || isAmongKeys(each, index, usual))];
}

/** The control takes its outline's box only if a click in the middle of that is still on its text. */
function labelled(kind: 'button' | 'input', label: SeenElement, outline: Rect): SeenElement {
  if (label.text.length > 1 && !contains(label.rect, centerOf(outline))) return { ...label, kind, outline };
  return { ...label, kind, rect: outline, stops: label.stops?.map((stop) => stop + label.rect.x - outline.x) };
}
