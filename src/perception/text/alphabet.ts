import { readFileSync } from 'node:fs';
import { DeskhandError, messageOf } from '../../call/error.ts';

const alphabets = new Map<string, string[]>();

/** What each of the recogniser's classes stands for: nothing, then the dictionary's lines, then a space. */
export function alphabetOf(dictionary: string, classes: number): string[] {
  const known = alphabets.get(dictionary);
  if (known?.length === classes) return known;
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
  const alphabet = ['', ...listed, ' '].slice(0, classes);
  alphabets.set(dictionary, alphabet);
  return alphabet;
}
