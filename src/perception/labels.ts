// Turns the words read in a line into labels, and what is no word into icons.
import type { Rect } from '../core/geometry.ts';
import type { SeenElement } from './element.ts';
import { around, gapX, moved } from './layout/boxes.ts';
import type { Strip } from './layout/strips.ts';
import { fontSize, HAN } from './text/metrics.ts';
import type { Word } from './text/words.ts';

export interface ReadStrip extends Strip {
  words: Word[];
}

const LEGIBLE = 0.55;
/** What the net makes of check boxes, arrows and other pictures. */
const PICTURE = /^[·口日回田目囗凸凹■□▪▲△▼◆◇○◎●◥★☆❋❤√⊙←↑→↓]$/;
const LIKE_A_PICTURE = /^[QDOCVvXx0oc×门白自区品国圆曲中合众个@]$/;

function confidenceOf(words: Word[]): number {
  const total = (share: (word: Word) => number) => words.reduce((sum, word) => sum + share(word) * word.text.length, 0);
  return total((word) => word.confidence) / total(() => 1);
}

/** Whether a word at the end of a label is really an icon beside it. */
function isPicture(word: Word, beside: Word | undefined): boolean {
  const { text, rect, confidence } = word;
  if (PICTURE.test(text)) return true;
  // The arrow of a drop-down is wider than any v.
  if (/^[vVY]$/.test(text) && rect.width >= 1.4 * rect.height) return true;
  const narrowest = text === '0' ? 0.85 : 0.65;
  const square = rect.width >= narrowest * rect.height && rect.width <= 1.5 * rect.height && rect.height >= 7;
  if (!square) return false;
  if (confidence < (text.length > 2 ? LEGIBLE : 0.7)) return true;
  if (text.length > 1 || !beside) return false;
  if (HAN.test(text)) return confidence < 0.85 || (LIKE_A_PICTURE.test(text) && !HAN.test(beside.text));
  const apart = !beside.font.pitch && gapX(rect, beside.rect) > 0.45 * beside.font.size;
  return (
    rect.height > 0.95 * fontSize(beside.rect.height, beside.text) ||
    /[oOQ]/.test(text) ||
    (apart && LIKE_A_PICTURE.test(text))
  );
}

/** Whether the blank between two words is wider than a space. */
function areApart(a: Word, b: Word): boolean {
  const pitch = a.font.pitch ?? b.font.pitch;
  if (!pitch && (a.text === '|' || b.text === '|')) return true;
  const size = Math.max(a.font.size, b.font.size);
  const narrow = Number(/[.,:;，。、：]$/.test(a.text)) + Number(/^[.,:;|]/.test(b.text));
  return (
    gapX(a.rect, b.rect) >
    (pitch ? (1.75 + 0.35 * narrow) * pitch : (0.7 + (a.font.chinese ? 0.5 : 0.05) * narrow) * size)
  );
}

/** A word that was cut in two, because its first or last letter looked like an icon. */
function rejoined(a: Word, b: Word): Word {
  const stops = [...a.stops, ...b.stops.map((stop) => stop + b.rect.x - a.rect.x)];
  const font = (a.text.length > b.text.length ? a : b).font;
  return { text: a.text + b.text, rect: around([a.rect, b.rect]), stops, confidence: confidenceOf([a, b]), font };
}

function wordsIn(line: ReadStrip[]): Word[] {
  const all: Word[] = [];
  for (const { words, rect } of line) {
    const [first, ...others] = words.map((word) => ({ ...word, rect: moved(word.rect, rect) }));
    const last = all.at(-1);
    if (!first) continue;
    const size = Math.max(first.font.size, last?.font.size ?? 0);
    const widest = (/^[.,:]|1$/.test(first.text[0]!) || last?.text.endsWith('1') ? 0.42 : 0.3) * size;
    const close = last && gapX(last.rect, first.rect) < widest && !isPicture(last, first) && !isPicture(first, last);
    all.push(close ? rejoined(all.pop()!, first) : first, ...others);
  }
  return all;
}

function labelOf(words: Word[]): SeenElement {
  const rect = around(words.map((word) => word.rect));
  const stops = words.flatMap((word) => [...word.stops, word.rect.width].map((stop) => word.rect.x - rect.x + stop));
  const text = words.map((word) => word.text).join(' ');
  return { kind: 'text', text, rect, confidence: Math.round(100 * confidenceOf(words)) / 100, source: 'ocr', stops };
}

function iconAt(rect: Rect): SeenElement[] {
  const [short, long] = [Math.min(rect.width, rect.height), Math.max(rect.width, rect.height)];
  const fits = short >= 4 && long >= 8 && long <= 2.4 * short;
  return fits ? [{ kind: 'icon', text: '', rect, confidence: 0.5, source: 'shape' }] : [];
}

function withoutPictures(words: Word[]): SeenElement[] {
  const [first, last] = [words[0], words.at(-1)];
  if (!first || !last) return [];
  if (isPicture(first, words[1])) return [...iconAt(first.rect), ...withoutPictures(words.slice(1))];
  if (isPicture(last, words.at(-2))) return [...withoutPictures(words.slice(0, -1)), ...iconAt(last.rect)];
  return confidenceOf(words) >= LEGIBLE ? [labelOf(words)] : iconAt(around(words.map((word) => word.rect)));
}

export function elementsOf(line: ReadStrip[]): SeenElement[] {
  const labels: Word[][] = [];
  for (const word of wordsIn(line)) {
    const label = labels.at(-1);
    if (label && !areApart(label.at(-1)!, word)) label.push(word);
    else labels.push([word]);
  }
  const unread = line.filter(({ words }) => words.length === 0);
  return [...labels.flatMap(withoutPictures), ...unread.flatMap(({ rect }) => iconAt(rect))];
}
