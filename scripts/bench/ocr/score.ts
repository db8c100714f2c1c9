import { centerOf, contains, type Rect } from '../../../src/core/geometry.ts';
import { FACES_WITH_SAME_I_AND_L } from './lists.ts';

export interface Label {
  text: string;
  rect: Rect;
  /** Of a known label: its font family. */
  face?: string;
  /** Of a reading: from 0 to 1. */
  confidence?: number;
}

/** A picture, and the labels that it is known to show. */
export interface Screen {
  png: Buffer;
  labels: Label[];
  /** The data that Tesseract is given for it, if not English. */
  language?: string;
}

/** The spelling in which texts are compared, for every reader alike: widths, quotes and runs of spaces do not count. */
function plain(text: string): string {
  return text
    .replace(/[^²³½¼¾]+/g, (part) => part.normalize('NFKC'))
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[−–—]/g, '-')
    .replace(/\s+/g, ' ')
    .replace(/ (?=\p{Script=Han})|(?<=\p{Script=Han}) /gu, '')
    .trim();
}

/** The labels for which no element holds the exact text and has its centre in the label's box. */
export function missed(labels: Label[], found: Label[]): Label[] {
  const read = found.map(({ text, rect }) => ({ text: plain(text), center: centerOf(rect) }));
  return labels.filter((label) => {
    const wanted = plain(label.text);
    return !read.some(({ text, center }) => text === wanted && contains(label.rect, center));
  });
}

export interface Reading {
  label: Label;
  text: string;
  right: boolean;
  /** Right, if O may stand for 0 and I for l. In many faces only knowing the face tells them apart. */
  rightButForLookalikes: boolean;
  /** That of its least certain part. */
  confidence: number;
}

/** What was read in each label's box. It is right if it is exact, but for spaces, and I and l where they look alike. */
export function readingsOf(labels: Label[], found: Label[]): Reading[] {
  return labels.map((label) => {
    const parts = found
      .filter(({ text, rect }) => text.trim() && contains(label.rect, centerOf(rect)))
      .sort((a, b) => a.rect.x - b.rect.x);
    const text = parts.map((part) => part.text).join(' ');
    const alike = FACES_WITH_SAME_I_AND_L.includes(label.face ?? '');
    const spelling = (each: string) => plain(alike ? each.replaceAll('I', 'l') : each).replaceAll(' ', '');
    const confidence = parts.length > 0 ? Math.min(...parts.map((part) => part.confidence ?? 0)) : 0;
    const shapes = (each: string) => spelling(each).replaceAll('O', '0').replaceAll('I', 'l');
    const right = spelling(text) === spelling(label.text);
    return { label, text, right, rightButForLookalikes: shapes(text) === shapes(label.text), confidence };
  });
}
