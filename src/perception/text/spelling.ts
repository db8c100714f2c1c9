import type { Font } from './metrics.ts';

/** In many fonts I, l and 1 look alike, and O and 0. Their neighbours tell them apart. */
const LOOK_ALIKES: [RegExp, string][] = [
  [/(?<=[a-z])I(?=[a-z]*\b)(?![dfnst]|con|mage|mport)/g, 'l'],
  [/(?<=\b[A-Z])I(?=[a-z]{2})(?![nm])/g, 'l'],
  [/\bl(?=[cdfmnrst][a-z]*\b)(?!(?:d|s|n|t|r|tr|td|st|cd|dap)\b)/g, 'I'],
  [/(?<=[A-Z]{2})l(?=[A-Z]|s?\b)|\bl(?=[A-Z]+\b)/g, 'I'],
  [/(?<=\d[.,:]?)[Oo](?=[.,:]?\d)|(?<=^[\d.,:$-]*\d[.,:]?)O$|^[Oo](?=[.,:]\d)/g, '0'],
  [/(?<=^A)[1I](?=[1Il]\W*$)|(?<=^A[1Il])[1I](?=\W*$)/g, 'l'],
  [/(?<=^A)l$/g, 'I'],
  [/(?<=[a-z])W\b/g, 'w'],
  [/(?<=^\W*)0(?=[a-z]{3,}\W*$)/g, 'O'],
];

/** Mends what the net cannot see in the glyphs but the word makes plain. The length stays the same. */
export function respell(word: string, { chinese }: Font): string {
  const narrow = (wide: string) => (wide === '。' ? '.' : wide.normalize('NFKC'));
  const plain = word.replace(chinese ? /[０-９Ａ-Ｚａ-ｚ]|(?<=\([^（]*)）|（(?=[^）]*\))/g : /[！-～。]/g, narrow);
  return LOOK_ALIKES.reduce((text, [pattern, letter]) => text.replace(pattern, letter), plain);
}
