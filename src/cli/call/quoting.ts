import { DeskhandError } from '../../core/error.ts';

/** Quotes group as in a shell. A backslash stays, for Windows paths, unless it escapes `"` or `\` within "…". */
export function splitWords(line: string): string[] {
  const piece = /'([^']*)'|"((?:\\.|[^"\\])*)"/g;
  const words = line.match(/(?:'[^']*'|"(?:\\.|[^"\\])*"|[^\s'"])+|['"]/g) ?? [];
  if (words.some((word) => word === '"' || word === "'"))
    throw new DeskhandError('bad_argument', 'A quote is not closed.');
  return words.map((word) =>
    word.replace(piece, (_, single?: string, double = '') => single ?? double.replace(/\\(["\\])/g, '$1')),
  );
}
