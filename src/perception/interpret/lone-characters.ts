// A character or two by themselves may be an icon, a check box or a speck. What stands around them tells which.
import type { SeenElement } from '../element.ts';
import { BoxIndex, gapX, grown, holds, offsetY, right } from '../layout/boxes.ts';
import { CASELESS, fontSize, usualSize } from './font-size.ts';

/** The most characters that a few icons side by side are read as. */
const MAX_ICON_TEXT = 10;

/** Whether it is as often a speck, a rule or a corner as it is a character. */
export const isStroke = (text: string) => /^[-–—.:_|/\\()'",`·•]+$/.test(text);

const isIconSized = ({ rect: { width, height } }: SeenElement) =>
  Math.min(width, height) >= 4 &&
  Math.max(width, height) >= 7 &&
  Math.max(width, height) <= 2.4 * Math.min(width, height);

const asIcon = ({ rect }: SeenElement): SeenElement => ({
  kind: 'icon',
  text: '',
  rect,
  confidence: 0.5,
  source: 'shape',
});

/** The nearest `count` elements on each side in its row. */
function neighboursOf(element: SeenElement, index: BoxIndex<SeenElement>, reach: number, count = 2): SeenElement[] {
  const { rect } = element;
  const level = index
    .in(grown(rect, reach, 2))
    .filter((each) => each !== element && offsetY(each.rect, rect) <= 0.6 * Math.max(each.rect.height, rect.height))
    .sort((a, b) => gapX(a.rect, rect) - gapX(b.rect, rect));
  return [
    ...level.filter((each) => each.rect.x < rect.x).slice(0, count),
    ...level.filter((each) => each.rect.x >= rect.x).slice(0, count),
  ];
}

const isShortText = ({ text, confidence }: SeenElement) => text !== '' && text.length <= 3 && confidence >= 0.5;

/** What the label of a tool looks like, or a page number. An icon's strokes make large, doubtful or mixed characters. */
function isWord(element: SeenElement, usual: number): boolean {
  const { text, confidence } = element;
  if (/^\d+$/.test(text) && confidence >= 0.9) return true;
  const large = fontSize(element) > 1.25 * usual;
  const least = large || /\p{sc=Han}/u.test(text) ? 0.8 : 0.3;
  return confidence >= least && (large ? /\p{L}{3}|\p{sc=Han}{2}|\d[.,:]\d/u : /\p{L}{2}|\d{2}/u).test(text);
}

/** In a list, each icon has a name. A tool bar has far more icons than words. */
function isInToolbar(element: SeenElement, index: BoxIndex<SeenElement>, usual: number): boolean {
  const near = neighboursOf(element, index, 24 * usual, Infinity);
  const isDoubtful = (each: SeenElement) => each.source === 'ocr' && each.confidence < 0.8 && !isWord(each, usual);
  // A ruler's ticks are read as small icons and doubtful signs.
  const isIcon = (each: SeenElement) =>
    (each.kind === 'icon' || isDoubtful(each)) && (each.rect.height >= usual || isDoubtful(element));
  const icons = near.filter(isIcon).length;
  return icons >= 4 && icons >= 2 * near.filter((each) => isWord(each, usual) && !/^\d+$/.test(each.text)).length;
}

/** A ring before a label, round and higher than the label's capitals. */
function isRadioButton({ rect }: SeenElement, index: BoxIndex<SeenElement>): boolean {
  const after = index.in({ ...rect, x: right(rect), width: 1.2 * rect.height }).filter(({ text }) => text.length > 1);
  return Math.abs(rect.width - rect.height) <= 1 && after.some((label) => rect.height >= 0.85 * fontSize(label));
}

/** The keys of a keypad, or the letters above a sheet's columns. */
function isAmongKeys(element: SeenElement, index: BoxIndex<SeenElement>, usual: number): boolean {
  const areKeys = (near: SeenElement[]) => near.length >= 2 && near.filter(isShortText).length >= 0.6 * near.length;
  const around = index.in(grown(element.rect, 7 * usual)).filter((each) => each !== element);
  return (areKeys(neighboursOf(element, index, 14 * usual)) || areKeys(around)) && !isInToolbar(element, index, usual);
}

/** Check boxes have labels between them; a title bar's square buttons do not. */
function isIconAfterAll(element: SeenElement, index: BoxIndex<SeenElement>, usual: number): boolean {
  const { rect, confidence, resembles } = element;
  const abuts = index.in(grown(rect, 0.6 * rect.height, 0)).filter((each) => each !== element);
  if (abuts.length > 0 && abuts.every(({ source }) => source === 'shape')) return true;
  return (confidence < 0.5 && !resembles) || (confidence < 0.98 && isInToolbar(element, index, usual));
}

function settled(element: SeenElement, index: BoxIndex<SeenElement>, usual: number): SeenElement | undefined {
  const { kind, text, rect, confidence, resembles } = element;
  if (text.length > MAX_ICON_TEXT && /\p{L}{2}|\d{2}/u.test(text)) return element;
  // The hole in a large letter or icon.
  if (
    !text &&
    index
      .in(rect)
      .some((each) => each !== element && (each.text || each.rect.height > rect.height) && holds(each.rect, rect))
  )
    return undefined;
  if (element.checked !== undefined && isIconAfterAll(element, index, usual)) return asIcon(element);
  if (kind === 'icon' || kind === 'radio') {
    if (resembles && rect.height <= 1.1 * usual && isAmongKeys(element, index, usual))
      return { kind: 'text', ...resembles, rect, source: 'ocr' };
    return isIconSized(element) ? element : undefined;
  }
  if (kind === 'checkbox') return element;
  if (/^[Oo0ОоΟο]$/.test(text) && isRadioButton(element, index))
    return { kind: 'radio', checked: false, text: '', rect, confidence: 0.9, source: 'shape' };
  const oneShape = rect.width <= 1.5 * Math.max(rect.height, usual);
  const isTinyLetter = /^\p{L}$/u.test(text) && !CASELESS.test(text) && fontSize(element) < 0.65 * usual;
  const isUnlikely = confidence < (oneShape ? 0.3 : 0.1) && text.length <= 3;
  const doubtful = kind === 'unreadable' ? oneShape : isUnlikely || isTinyLetter;
  if (
    (doubtful && !(text && isAmongKeys(element, index, usual))) ||
    (!isWord(element, usual) && isInToolbar(element, index, usual))
  ) {
    return rect.height >= 7 || isIconSized(element) ? asIcon(element) : undefined;
  }
  return withCaseSettled(element, index, usual);
}

/** Letters that all look like their capitals have only the size of the text around them to show their case. */
function withCaseSettled(element: SeenElement, index: BoxIndex<SeenElement>, usual: number): SeenElement {
  const { text, rect } = element;
  if (!CASELESS.test(text)) return element;
  const size = usualSize(index.in(grown(rect, 6 * usual, 3 * usual))) ?? (text.length > 1 ? undefined : usual);
  if (!size || (text.length > 1 && text !== text.toUpperCase())) return element;
  return { ...element, text: rect.height > 0.64 * size ? text.toUpperCase() : text.toLowerCase() };
}

export function withLoneCharactersSettled(elements: SeenElement[], usual: number): SeenElement[] {
  const index = new BoxIndex(elements, ({ rect }) => rect);
  return elements.flatMap((element) => settled(element, index, usual) ?? []);
}
