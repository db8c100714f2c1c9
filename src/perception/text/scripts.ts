// Latin, Cyrillic and Greek share many letter shapes. The shapes are read first, and then each word gets one script.
import { foldHomoglyphs, HOMOGLYPHS } from '../../elements/homoglyphs.ts';
import type { Frame, Hypothesis } from './ctc.ts';

const SCRIPTS = [/\p{sc=Latin}/u, /\p{sc=Cyrillic}/u, /\p{sc=Greek}/u];
/** Signs and letters of one script that differ by a pixel or less, and that nobody copies for the difference. */
const VARIANTS = ["'’‘", '"”“', '-–—', 'ĐÐ'];
/** How much less likely a word is for mixing scripts, as kΩ does. */
const MIXED_SCRIPTS = 0.05;
/** The probability given to a letter that the model did not consider. */
const UNCONSIDERED = 0.001;

const groupOf = new Map([...HOMOGLYPHS, ...VARIANTS].flatMap((group) => [...group].map((each) => [each, [...group]])));
const homoglyphs = new Set(HOMOGLYPHS.join(''));

/** One character for all that are drawn as this one is. */
export const shapeOf = (character: string) => groupOf.get(character)?.[0] ?? character;

const inScript = (character: string, script: RegExp) =>
  (groupOf.get(character) ?? [character]).find((each) => script.test(each));

/** Turns a hypothesis of shapes into one of characters. */
export function spelled({ text, frames: places, probability }: Hypothesis, frames: Frame[]): Hypothesis {
  const weight = (character: string, at: number) =>
    frames[places[at]!]!.find((each) => each.text === character)?.probability ?? UNCONSIDERED;
  const likeliest = (options: string[], at: number) =>
    options.reduce((a, b) => (weight(b, at) > weight(a, at) ? b : a));
  const characters = text.replace(/./g, (shape, at) => likeliest(groupOf.get(shape) ?? [shape], at));
  const words = characters.replace(/\p{L}{2,}/gu, (word, start) => {
    if (SCRIPTS.some((script) => [...word].every((letter) => script.test(letter)))) return word;
    const spellings = SCRIPTS.map((script) =>
      [...word].map((letter) => (script.test(letter) ? letter : inScript(letter, script))),
    )
      .filter((letters) => letters.every((letter) => letter !== undefined))
      .map((letters) => ({
        letters,
        odds: letters.reduce((odds, letter, at) => odds * weight(letter, start + at), 1),
      }));
    if (spellings.length === 0) probability *= MIXED_SCRIPTS;
    return spellings.sort((a, b) => b.odds - a.odds)[0]?.letters.join('') ?? word;
  });
  return { text: words, frames: places, probability };
}

const withoutHomoglyphs = (text: string) => [...text].filter((each) => !homoglyphs.has(each)).join('');
const scriptsIn = (text: string) => SCRIPTS.filter((script) => script.test(withoutHomoglyphs(text)));

/**
 * Returns a function for the labels of a screen that shows `texts`. It settles the script of words such as "Bce" and
 * "Все", which have only shared letters: Latin unless the screen shows another script, and otherwise the label's own.
 */
export function scriptSettler(texts: string[]): (label: string) => string {
  const [latin] = SCRIPTS as [RegExp];
  const others = scriptsIn(texts.join('').replace(/[ -~]+/g, '')).filter((script) => script !== latin);
  return (label) => {
    if (/^[ -~]*$/.test(label)) return label;
    const own = scriptsIn(label);
    return label.replace(/\p{L}+/gu, (word) => {
      // A Cyrillic в is a B in a smaller size, and so are н, т, м and к.
      if (others.length === 0 && /^[внтмк]{1,2}$/.test(word)) return foldHomoglyphs(word.toUpperCase());
      if (withoutHomoglyphs(word) !== '') return word;
      // In any language, capitals alone are most often a Latin abbreviation, so the model's choice stands.
      const ofLabel = word === word.toUpperCase() && own.some((script) => script !== latin) ? undefined : own.at(-1);
      const script = ofLabel ?? others.find((each) => each.test(word)) ?? latin;
      const letters = [...word].map((letter) => inScript(letter, script));
      return letters.includes(undefined) ? word : letters.join('');
    });
  };
}
