import {
  applyEdits,
  findNodeAtLocation,
  modify,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type { Format } from './format.ts';
import { editList } from './list-edit.ts';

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
    const root = parseTree(text, [], { allowTrailingComma: true });
    const list = root && findNodeAtLocation(root, path);
    if (list?.type === 'array' && Array.isArray(value)) {
      const items = (list.children ?? []).map(({ value, offset, length }) => ({
        value,
        start: offset,
        end: offset + length,
      }));
      return editList(text, [list.offset, list.offset + list.length - 1], items, value);
    }
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
    // Insert first: a key appended last would separate the previous line from its trailing comment.
    const edits = modify(text, path, value, { formattingOptions, getInsertionIndex: () => 0 });
    return text.trim() === '' ? `${applyEdits(text, edits).trim()}\n` : applyEdits(text, edits);
  },
};
