import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import type { Format } from './format.ts';

export const JSONC: Format = {
  read(text) {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (!first) return value === undefined ? {} : value;
    const problem = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw new Error(`line ${text.slice(0, first.offset).split('\n').length}: ${problem.toLowerCase()}`);
  },

  set(text, path, value) {
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
    // Insert first: a key appended last would separate the previous line from its trailing comment.
    const edits = modify(text, path, value, { formattingOptions, getInsertionIndex: () => 0 });
    return text.trim() === '' ? `${applyEdits(text, edits).trim()}\n` : applyEdits(text, edits);
  },
};
