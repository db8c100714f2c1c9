import { centerOf, contains, type Rect } from '../../../src/core/geometry.ts';

export interface Label {
  text: string;
  rect: Rect;
}

/** A picture, and the labels that it is known to show. */
export interface Screen {
  png: Buffer;
  labels: Label[];
}

/** The spelling in which texts are compared, for every reader alike: widths, quotes and runs of spaces do not count. */
export function plain(text: string): string {
  return text
    .normalize('NFKC')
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
