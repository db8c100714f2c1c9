import { type ParseArgsConfig, parseArgs } from 'node:util';
import { App } from '../app/app.ts';
import { Call } from '../core/call.ts';
import { Deadline } from '../core/deadline.ts';
import { DeskhandError, messageOf } from '../core/error.ts';
import type { Settings } from '../core/settings/settings.ts';
import { Profiles } from '../profiles/profiles.ts';
import { escapeControls } from './terminal.ts';

/** Effectively no timeout: no MCP client is waiting, and copying a large profile takes minutes. */
const COMMAND_TIMEOUT_MS = 24 * 3600 * 1000;

type Options = NonNullable<ParseArgsConfig['options']>;
type Values<O extends Options> = ReturnType<typeof parseArgs<{ options: O; allowPositionals: true }>>['values'];

/**
 * A subcommand of `deskhand profile` or `deskhand trash`. The user runs it directly, so the write gate does not apply.
 */
export interface Subcommand<O extends Options = Options> {
  options: O;
  /** How many positional arguments it takes. */
  argumentCount: [min: number, max: number];
  run(
    given: { words: string[]; values: Values<O> },
    profiles: Profiles,
    call: Call,
    stop: AbortSignal,
  ): Promise<string | { text: string; failed: boolean }>;
}

export function subcommand<const O extends Options>(definition: Subcommand<O>): Subcommand {
  return definition as unknown as Subcommand;
}

export async function runSubcommand(
  table: Record<string, Subcommand>,
  usage: string,
  [name = '', ...args]: string[],
  settings: Settings,
): Promise<number> {
  const usageError = (cause: string) => new DeskhandError('bad_argument', cause, usage);
  const command = Object.hasOwn(table, name) ? table[name] : undefined;
  if (!command) throw usageError(name ? `Unknown command: ${name}` : 'Say what to do.');
  let parsed: ReturnType<typeof parseArgs>;
  try {
    parsed = parseArgs({ args, options: command.options, allowPositionals: true });
  } catch (cause) {
    throw usageError(messageOf(cause).split('. ', 1).join());
  }
  const { positionals: words, values } = parsed;
  if (words.length < command.argumentCount[0]) throw usageError(`${name} needs more arguments.`);
  if (words.length > command.argumentCount[1])
    throw usageError(`${name} got too many arguments; quote a name that has spaces.`);

  const app = new App(settings);
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => stop.abort());
  using deadline = new Deadline(COMMAND_TIMEOUT_MS, stop.signal);
  const call = new Call(deadline);
  try {
    const outcome = await command.run({ words, values }, app.use(Profiles), call, stop.signal);
    const { text, failed } = typeof outcome === 'string' ? { text: outcome, failed: false } : outcome;
    console.log(escapeControls(text));
    return failed ? 1 : 0;
  } finally {
    for (const notice of call.notices) console.error(escapeControls(notice));
    await app.close();
  }
}

/** Rows under a heading, in aligned columns. */
export function table(heading: string[], rows: string[][]): string {
  const all = [heading, ...rows];
  const widths = heading.map((_, column) => Math.max(...all.map((row) => row[column]?.length ?? 0)));
  return all
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
