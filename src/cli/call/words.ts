// A call as a person writes it: `TOOL --param value`, on the command line or on a line of standard input.
import { DeskhandError } from '../../core/error.ts';
import { settingOf } from '../flags.ts';
import { isTable } from '../is-table.ts';
import { listingOf } from '../tools.ts';
import { splitWords } from './quoting.ts';

export interface ToolCall {
  name: string;
  args: Record<string, unknown>;
}

const GATES = /^(token|ask|off)$/i;

/**
 * Parts the call from the settings and flags around it. After the tool's name, its own parameters come first.
 * Before it, a bare `--confirm` confirms every call of the run.
 */
export function splitCall(argv: string[]): { call?: ToolCall; others: string[]; confirmed: boolean } {
  const words = [...argv];
  const others: string[] = [];
  let call: ToolCall | undefined;
  let confirmed = false;
  let params: Record<string, { type: string }> = {};
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (!call && word === '--confirm' && !GATES.test(words[0] ?? '')) {
      confirmed = true;
      continue;
    }
    if (!call && !word.startsWith('-')) {
      call = { name: word, args: {} };
      // As over MCP, a read ignores `confirm`.
      params = { confirm: { type: 'boolean' }, ...listingOf(word).inputSchema.properties };
      continue;
    }
    const [flag = '', inline] = word.split(/=(.*)/s);
    const param = flag.startsWith('--') ? flag.slice(2).replaceAll('-', '_') : '';
    const type = Object.hasOwn(params, param) ? params[param]?.type : undefined;
    if (!call || !type || (param === 'confirm' && GATES.test(inline ?? words[0] ?? ''))) {
      const takesNext = inline === undefined && (settingOf(flag)?.kind ?? 'switch') !== 'switch';
      others.push(word, ...words.splice(0, takesNext ? 1 : 0));
      continue;
    }
    const bare = type === 'boolean' && (words[0] ?? '-').startsWith('-');
    const value = inline ?? (bare ? 'true' : words.shift());
    if (value === undefined) throw new DeskhandError('bad_argument', `${flag} needs a value.`);
    const before = call.args[param];
    if (before !== undefined && type !== 'array') throw new DeskhandError('bad_argument', `${flag} is given twice.`);
    call.args[param] = before === undefined ? value : [before, value].flat();
  }
  return { call, others, confirmed };
}

export function notAParameter(word: string, { name }: ToolCall): DeskhandError {
  const params = Object.keys(listingOf(name).inputSchema.properties ?? {}).map((param) => `--${param}`);
  const cause = word.startsWith('-')
    ? `${name} has no parameter ${word.split('=')[0]}.`
    : 'A value follows no --param.';
  return new DeskhandError('bad_argument', cause, `The parameters are: ${params.join(', ') || 'none'}.`);
}

/** Undefined for an empty line or a comment. */
export function readLine(given: string): ToolCall | undefined {
  const line = given.trim();
  if (line === '' || line.startsWith('#')) return undefined;
  if (/^[{[]/.test(line)) return fromJson(line);
  const { call, others, confirmed } = splitCall(splitWords(line));
  if (!call || confirmed) throw new DeskhandError('bad_argument', "Expected a tool's name first.");
  if (others[0] !== undefined) throw notAParameter(others[0], call);
  return call;
}

function fromJson(line: string): ToolCall {
  const remedy = 'Write one call a line: {"name":"TOOL","arguments":{…}}.';
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    // The parser's message may quote the line, and the line may hold a password.
    throw new DeskhandError('bad_argument', 'This is not valid JSON.', remedy);
  }
  const { tool, name = tool, args: short = {}, arguments: args = short, ...unknown } = isTable(value) ? value : {};
  if (typeof name === 'string' && isTable(args) && Object.keys(unknown).length === 0) return { name, args };
  throw new DeskhandError('bad_argument', 'Expected an object with "name" and "arguments" alone.', remedy);
}
