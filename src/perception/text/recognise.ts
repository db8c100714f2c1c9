// Reads strips of ink: first with the screen model, then with PaddleOCR where that knows better.
import type { Rect } from '../../core/geometry.ts';
import { charactersRead, type SeenElement } from '../element.ts';
import { around, gapX, right } from '../layout/boxes.ts';
import { columnsAt, type Ink, normalised, trimmedTo } from '../layout/ink.ts';
import type { Plane } from '../layout/plane.ts';
import type { TextModels } from '../model-files.ts';
import { detectInInk } from './detect.ts';
import { MARKS, runScreenModel } from './screen-model.ts';
import { withPaddle } from './second-opinion.ts';
import { isPicture, type Token, tokensOf } from './tokens.ts';
import { WordCounts } from './word-counts.ts';

/** A label that is less likely than this is read again by itself. */
const READ_AGAIN_BELOW = 0.98;
const MIN_FRAMED_HEIGHT = 18;
/** What stands alone on a key. */
const KEY = /^[\p{L}\p{N}=+*/%÷×±√.,()<>–—-]$/u;

const CONTROLS: Record<string, Pick<SeenElement, 'kind' | 'checked'>> = {
  [MARKS['<checkbox>']]: { kind: 'checkbox', checked: false },
  [MARKS['<checkbox-checked>']]: { kind: 'checkbox', checked: true },
  [MARKS['<checkbox-mixed>']]: { kind: 'checkbox', checked: 'mixed' },
  [MARKS['<radio>']]: { kind: 'radio', checked: false },
  [MARKS['<radio-checked>']]: { kind: 'radio', checked: true },
};

let wordCounts: WordCounts | undefined;

/** The labels, icons and controls in each strip, in that strip's pixels. */
export async function recognise(models: TextModels, strips: Plane[]): Promise<SeenElement[][]> {
  const results: SeenElement[][] = [];
  for (const plane of strips) {
    const elements = await read(models, { plane, rect: { x: 0, y: 0, width: plane.width, height: plane.height } });
    results.push(await withDetection(models, plane, elements));
  }
  return results;
}

/** What is wide and reads as nothing may be text with its button or field around it. The detection model can tell. */
async function withDetection(models: TextModels, plane: Plane, elements: SeenElement[]): Promise<SeenElement[]> {
  const { width, height } = plane;
  if (height < MIN_FRAMED_HEIGHT || width < 2.5 * height || charactersRead(elements) >= 0.2 * (width / height))
    return elements;
  if (elements.length >= 2 && elements.every(({ kind }) => kind === 'icon')) return elements;
  const inner: SeenElement[] = [];
  for (const strip of await detectInInk(models.detector, plane)) {
    if (strip.rect.height < 0.8 * height) inner.push(...(await read(models, strip)));
  }
  return charactersRead(inner) > Math.max(1, charactersRead(elements)) ? inner : elements;
}

const probabilityOf = (tokens: Token[]) => tokens.reduce((product, token) => product * token.probability, 1);

async function read(models: TextModels, strip: Ink): Promise<SeenElement[]> {
  const labels = await labelsIn(models, strip);
  const elements: SeenElement[] = [];
  for (const first of labels) {
    for (const label of await readAgain(models, strip, first, labels.length === 1)) {
      if (isPicture(label[0]!.text)) elements.push(pictureOf(label[0]!));
      else elements.push(textOf(await withPaddle(models, strip, label)));
    }
  }
  return elements;
}

/** Each picture by itself, and the words between pictures and gaps together. */
async function labelsIn(models: TextModels, strip: Ink): Promise<Token[][]> {
  wordCounts ??= new WordCounts(models.screenWords);
  const labels: Token[][] = [];
  for (const token of tokensOf(strip, await runScreenModel(models, strip.plane), wordCounts)) {
    const label = labels.at(-1);
    // A list's bullet is no part of its item.
    if (!label && token.text === '•') continue;
    if (label && isPicture(token.text) && isPicture(label[0]!.text) && gapX(label[0]!.ink.rect, token.ink.rect) <= 0) {
      // Two pictures with no blank between them are one.
      const ink = columnsAt(strip, around([label[0]!.ink.rect, token.ink.rect]));
      label[0] = { ...token, text: MARKS['<icon>'], ink, alternatives: [] };
    } else if (label && !token.afterGap && !isPicture(token.text) && !isPicture(label[0]!.text)) label.push(token);
    else labels.push([token]);
  }
  return labels;
}

/** Beside a taller or darker neighbour, a label is small or pale in the model's input. */
async function readAgain(models: TextModels, strip: Ink, label: Token[], alone: boolean): Promise<Token[][]> {
  if (probabilityOf(label) >= READ_AGAIN_BELOW || alone) return [label];
  const again = await labelsIn(models, normalised(columnsAt(strip, around(label.map(({ ink }) => ink.rect)))));
  return again.length > 0 && probabilityOf(again.flat()) > probabilityOf(label) ? again : [label];
}

function textOf(words: Token[]): SeenElement {
  const rect = around(words.map(({ ink }) => ink.rect));
  if (words.every(({ text }) => text === MARKS['<foreign>'])) {
    return { kind: 'unreadable', text: '', rect, confidence: 0, source: 'ocr' };
  }
  const stops = words.flatMap(({ text, centres, ink }) => {
    const inWord = (x: number) => Math.min(Math.max(ink.rect.x, Math.round(x)), right(ink.rect));
    const starts = centres.map((x, at) => (at === 0 ? ink.rect.x : inWord((x + centres[at - 1]!) / 2)));
    // One class stands for an ellipsis and for three dots.
    const spread = starts.flatMap((x, at) => (text[at] === '…' ? [x, x, x] : x));
    return [...spread, right(ink.rect)].map((x) => x - rect.x);
  });
  const text = words.map((word) => word.text.replaceAll('…', '...')).join(' ');
  return { kind: 'text', text, rect, confidence: probabilityOf(words), source: 'ocr', stops };
}

function pictureOf({ text, ink, probability, alternatives }: Token): SeenElement {
  // The pale outline of a button comes and goes with the pointer, and is no part of the icon in it.
  const [{ rect } = ink] = text === MARKS['<icon>'] && ink.rect.height >= 24 ? trimmedTo(normalised(ink), 110) : [];
  const character = alternatives.find((each) => each.probability >= 0.02 && KEY.test(each.text));
  const resembles = character && { text: character.text, confidence: character.probability };
  const kind = (isSquare(rect) && CONTROLS[text]) || { kind: 'icon' };
  return { ...kind, text: '', rect, confidence: probability, source: 'shape', resembles };
}

const isSquare = ({ width, height }: Rect) => height >= 9 && Math.abs(width - height) <= 0.25 * height;
