import type { SeenElement } from '../element.ts';

/** Letters whose capitals differ from them in size alone. */
export const CASELESS = /^[cosuvwxz]+$/i;

/** The font's size in pixels, from the height of the ink and the kinds of letter in it. */
export function fontSize({ text, rect: { height } }: SeenElement): number {
  if (/\p{sc=Han}/u.test(text)) return height / 0.97;
  const above = /[^acegmnopqrsuvwxyz.,:;_=+-]/.test(text) ? 0.75 : 0.55;
  return height / (above + (/[gjpqy()[\]{}|@_]/.test(text) ? 0.21 : /[,;Q$/]/.test(text) ? 0.12 : 0));
}

/** The median font size of the words among these. */
export function usualSize(elements: SeenElement[]): number | undefined {
  const sizes = elements.filter(({ text }) => text.length > 2 && !CASELESS.test(text)).map(fontSize);
  return sizes.sort((a, b) => a - b)[sizes.length >> 1];
}
