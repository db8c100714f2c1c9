// `deskhand browser click @3` is `deskhand call browser_click --ref @3`. The forms follow from the tools' definitions.
import { DeskhandError } from '../../core/error.ts';
import type { Listing } from '../../server/catalog.ts';
import { commandIndex, takesValue } from '../flags.ts';
import { columns } from '../terminal.ts';
import { allListings, listingOf } from '../tools.ts';

const REF = /^@\d+$/;
/** After the required parameters, a bare word goes to the first of these that the tool has. */
const MAIN_PARAMS = ['text', 'find', 'url', 'script', 'path', 'hwnd', 'target_id'];

/** The words of a `call` or of a short form, as those after `deskhand call`. Undefined for any other command. */
export function callWords(argv: string[]): string[] | undefined {
  const at = commandIndex(argv);
  const [command, words] = [argv[at], argv.toSpliced(at, 1)];
  if (command === 'call') return words;
  return command === 'browser' || command === 'desktop' ? expand(command, words) : undefined;
}

/** Undefined if no tool is named. */
export function expand(group: string, words: string[]): string[] | undefined {
  const at = words.findIndex(
    (word, index) => !word.startsWith('-') && (!takesValue(words[index - 1]) || isBareConfirm(words, index - 1)),
  );
  if (at < 0) return undefined;
  const tool = listingOf(`${group}_${words[at]?.replaceAll('-', '_')}`);
  const { flags, bare } = partition(words.toSpliced(at, 1), tool);
  const named = new Set(flags.map((word) => /^--([^=]+)/.exec(word)?.[1]?.replaceAll('-', '_')));
  return [tool.name, ...flags, ...assign(bare, tool, named)];
}

const isBareConfirm = (words: string[], at: number) =>
  words[at] === '--confirm' && !/^(token|ask|off|true|false)$/i.test(words[at + 1] ?? '');

/** Parts the flags, each with its value, from the bare words. All after `--` is bare. */
function partition(words: string[], { inputSchema: { properties = {} } }: Listing) {
  const [flags, bare]: [string[], string[]] = [[], []];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? '';
    if (word === '--') return { flags, bare: [...bare, ...words.slice(at + 1)] };
    const type = properties[word.slice(2).replaceAll('-', '_')]?.type;
    const isSwitch =
      isBareConfirm(words, at) ||
      (type === 'boolean' && word !== '--confirm' && !/^(true|false)$/i.test(words[at + 1] ?? ''));
    if (!/^(--|-h$)/.test(word)) bare.push(word);
    else
      flags.push(
        word,
        ...(!isSwitch && (type || takesValue(word)) && at + 1 < words.length ? [words[++at] ?? ''] : []),
      );
  }
  return { flags, bare };
}

function slotsOf({ inputSchema: { properties = {}, required = [] } }: Listing): string[] {
  // In such a tool, a word before the required ones is a selector.
  if (required.length > 0 && 'selector' in properties) return required;
  const main = MAIN_PARAMS.find((param) => param in properties && !required.includes(param));
  return main ? [...required, main] : required;
}

function assign(words: string[], tool: Listing, named: Set<string | undefined>): string[] {
  const { properties = {} } = tool.inputSchema;
  const free = (param: string) => param in properties && !named.has(param);
  const slots = slotsOf(tool).filter(free);
  const target = ['ref', 'selector'].find(free);
  const refAt = target ? words.findIndex((word) => REF.test(word)) : -1;
  // A word more than there are parameters for is the target, as CSS.
  const [targetAt, targetParam] =
    refAt >= 0 ? [refAt, target] : words.length > slots.length && free('selector') ? [0, 'selector'] : [];
  const values = targetAt === undefined ? words : words.toSpliced(targetAt, 1);
  if (values.length > slots.length)
    throw new DeskhandError(
      'bad_argument',
      'There are more words than parameters; quote a text that has spaces.',
      `Usage: ${formOf(tool)}`,
    );
  const flags = values.map(
    (value, at) =>
      `--${slots[at] === 'script' && free('steps') && /^\s*\[\s*\{/.test(value) ? 'steps' : slots[at]}=${value}`,
  );
  return targetAt === undefined ? flags : [`--${targetParam}=${words[targetAt]}`, ...flags];
}

function formOf(tool: Listing): string {
  const { properties = {}, required = [] } = tool.inputSchema;
  const slots = slotsOf(tool).map((param) =>
    required.includes(param) ? param.toUpperCase() : `[${param.toUpperCase()}]`,
  );
  const target = 'ref' in properties || 'selector' in properties ? ['[@REF]'] : [];
  return [tool.name.replace('_', ' ').replaceAll('_', '-'), ...target, ...slots].join(' ');
}

export function shortFormsOf(group: string): string {
  const tools = allListings().filter(({ name }) => name.startsWith(`${group}_`));
  return `Usage: deskhand ${group} COMMAND [WORD…] [--param value…] [--confirm]

Commands share a session: tabs and refs last from one to the next. A write needs --confirm.
For a command's other parameters: deskhand ${group} COMMAND --help

${columns(tools.map((tool) => [formOf(tool).slice(group.length + 1), tool.description]))}`;
}
