import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import type { Format } from './format.ts';

export const JSONC: Format = {
  read(text) {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (!first) return value === undefined ? {} : value;
    const fault = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw new Error(`line ${text.slice(0, first.offset).split('\n').length}: ${fault.toLowerCase()}`);
  },

  set(text, path, value) {
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
    // A key that is added last would come between the old last line and the comment at its end.
    const edits = modify(text, path, value, { formattingOptions, getInsertionIndex: () => 0 });
    return text.trim() === '' ? `${applyEdits(text, edits).trim()}\n` : applyEdits(text, edits);
  },
};
