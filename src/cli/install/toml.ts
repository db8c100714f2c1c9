import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import { isTable } from '../is-table.ts';
import type { Format, Value } from './format.ts';
import { editList } from './list-edit.ts';

type Table = AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;
interface NodeWithPath<Node> {
  node: Node;
  path: (string | number)[];
}

/** `[mcp_servers.NAME]`: the depth at which a new entry gets a header of its own. */
const ENTRY_DEPTH = 2;

export const TOML: Format = {
  read(text) {
    try {
      return getStaticTOMLValue(parseTOML(text));
    } catch (error) {
      throw error instanceof ParseError ? new Error(`line ${error.lineNumber}: ${error.message}`) : error;
    }
  },

  set(text, path, value) {
    if (!isTable(value)) return setKey(text, path, value);
    return Object.entries<Value>(value).reduce((edited, [key, each]) => TOML.set(edited, [...path, key], each), text);
  },
};

/** Sets a key in the style that the file already uses for its table: a header, dotted keys or an inline table. */
function setKey(text: string, path: string[], value: string | string[]): string {
  const literal = JSON.stringify(value);
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const splice = (start: number, end: number, added: string) => text.slice(0, start) + added + text.slice(end);
  const tables = tablesOf(parseTOML(text).body[0], []);
  const same = tables.flatMap(keysOf).find((key) => key.path.length === path.length && startsWith(path, key.path));
  const old = same?.node.value;
  if (old?.type === 'TOMLArray' && Array.isArray(value)) {
    const items = old.elements.map((each) => ({
      value: getStaticTOMLValue(each),
      start: each.range[0],
      end: each.range[1],
    }));
    return editList(text, [old.range[0], old.range[1] - 1], items, value);
  }
  if (old) return splice(...old.range, literal);

  const table = tables
    .filter((each) => startsWith(path, each.path))
    .reduce((deepest, each) => (each.path.length > deepest.path.length ? each : deepest));
  const pair = (depth: number) => `${path.slice(depth).join('.')} = ${literal}`;
  const keys = keysOf(table);
  const last = keys.at(-1)?.node;
  if (table.node.type === 'TOMLInlineTable') {
    const at = last ? last.range[1] : table.node.range[0] + 1;
    return splice(at, at, `${last ? ',' : ''} ${pair(table.path.length)}`);
  }
  const entry = path.slice(0, ENTRY_DEPTH);
  if (table.path.length < ENTRY_DEPTH && !keys.some((key) => startsWith(key.path, entry))) {
    const gap = text.trim() === '' ? '' : eol.repeat(text.endsWith('\n') ? 1 : 2);
    return `${text}${gap}[${entry.join('.')}]${eol}${pair(ENTRY_DEPTH)}${eol}`;
  }
  const after = (last ?? table.node).range[1];
  const lineEnd = after + text.slice(after).search(/\r?\n|$/);
  return splice(lineEnd, lineEnd, eol + pair(table.path.length));
}

function tablesOf(node: Table, path: NodeWithPath<Table>['path']): NodeWithPath<Table>[] {
  const inline = keysOf({ node, path }).flatMap((key) =>
    key.node.value.type === 'TOMLInlineTable' ? tablesOf(key.node.value, key.path) : [],
  );
  const headed = node.body.flatMap((each) => (each.type === 'TOMLTable' ? tablesOf(each, each.resolvedKey) : []));
  return [{ node, path }, ...inline, ...headed];
}

function keysOf({ node, path }: NodeWithPath<Table>): NodeWithPath<AST.TOMLKeyValue>[] {
  return node.body.flatMap((each) =>
    each.type === 'TOMLKeyValue' ? [{ node: each, path: [...path, ...getStaticTOMLValue(each.key)] }] : [],
  );
}

function startsWith(path: unknown[], prefix: unknown[]): boolean {
  return prefix.every((key, index) => path[index] === key);
}
