import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { Grid } from '../../elements/table.ts';
import { inputKey } from '../inputs.ts';

/** Reads a list of objects or of lists, an object that holds one such list, or one object on each line. */
export function gridOfJson(given: string): Grid {
  const isLines = /^\s*\{.*\}\s*\n\s*\{/.test(given);
  const text = isLines ? `[${given.replace(/\}[ \t\r]*$/gm, '},')}]` : given;
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (!root || error) {
    const line = text.slice(0, error?.offset).split('\n').length;
    throw new Error(`line ${line} is not valid JSON${error ? ` (${printParseErrorCode(error.error)})` : ''}.`);
  }
  const fieldsOf = ({ children = [] }: Node) =>
    children.map(({ children: [key, value] = [] }) => ({ key: String(key?.value), value }));
  const lists =
    root.type === 'object' ? fieldsOf(root).flatMap(({ value }) => (value?.type === 'array' ? value : [])) : [root];
  const records = lists.length === 1 && lists[0]?.type === 'array' ? (lists[0].children ?? []) : [root];
  // A number is taken as it is written, so that 1.50 and a long id keep their digits.
  const cellOf = (node?: Node): string =>
    !node || node.type === 'null'
      ? ''
      : node.type === 'string'
        ? node.value
        : text.slice(node.offset, node.offset + node.length);
  if (records.every(({ type }) => type === 'array')) return records.map(({ children = [] }) => children.map(cellOf));
  const stray = records.findIndex(({ type }) => type !== 'object');
  if (stray >= 0) throw new Error(`item ${stray + 1} is not an object.`);
  const objects = records.map(fieldsOf);
  const header = new Map(objects.flat().map(({ key }) => [inputKey(key), key]));
  const rows = objects.map((fields) => {
    const byKey = new Map(fields.map(({ key, value }) => [inputKey(key), value]));
    return [...header.keys()].map((key) => cellOf(byKey.get(key)));
  });
  return [[...header.values()], ...rows];
}
