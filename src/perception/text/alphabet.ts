import { readFileSync } from 'node:fs';
import { DeskhandError, messageOf } from '../../core/error.ts';

export interface Alphabet {
  /** What each of the recogniser's classes stands for: nothing, then the dictionary's lines, then a space. */
  characters: string[];
  space: number;
  /** For a class, the others that have its shape. */
  twins: Map<number, number[]>;
}

const SAME_SHAPE = ['cC', 'oO0', 'sS', 'uU', 'vV', 'wW', 'xX×', 'zZ', ':：', ',，', '(（', ')）', '?？', '!！', ';；'];

const alphabets = new Map<string, Alphabet>();

export function alphabetOf(dictionary: string, classes: number): Alphabet {
  const known = alphabets.get(dictionary);
  if (known?.characters.length === classes) return known;
  const remedy = 'Put the dictionary that belongs to the recognition model beside it, as dict.txt.';
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(dictionary));
  } catch (cause) {
    throw new DeskhandError('unavailable', `Cannot read the dictionary: ${messageOf(cause)}.`, remedy);
  }
  // Some copies list the first class or the last themselves.
  const listed = text.replace(/^\r?\n|(\r?\n ?)+$/g, '').split(/\r?\n/);
  if (listed.length !== classes - 2 && listed.length !== classes - 1) {
    const cause = `The dictionary ${dictionary} has ${listed.length} characters, and the recognition model ${classes - 2}.`;
    throw new DeskhandError('unavailable', cause, remedy);
  }
  const characters = ['', ...listed, ' '].slice(0, classes);
  const groups = SAME_SHAPE.map((group) => [...group].map((each) => characters.indexOf(each)).filter((at) => at > 0));
  const twins = new Map(
    groups.flatMap((group) => group.map((at) => [at, group.filter((other) => other !== at)] as const)),
  );
  const alphabet = { characters, space: characters.lastIndexOf(' '), twins };
  alphabets.set(dictionary, alphabet);
  return alphabet;
}
