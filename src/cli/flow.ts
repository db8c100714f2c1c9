import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { App } from '../app/app.ts';
import { DeskhandError, messageOf } from '../core/error.ts';
import type { Settings } from '../core/settings/settings.ts';
import { quote } from '../core/text.ts';
import { deleteFlow, listFlows, loadFlow } from '../flows/store.ts';
import { runFlow } from './flow-run.ts';
import { table } from './subcommands.ts';
import { escapeControls } from './terminal.ts';

export const USAGE = `Usage: deskhand flow COMMAND

  list [--json]
  show NAME
  delete NAME
  run NAME --confirm     NAME may also be the path of a flow's .json file
    --rows FILE          One run of the flow for each row of a CSV, JSON or XLSX file
    --input NAME=VALUE   A value for every row; can be repeated
    --profile NAME       In that browser profile
    --run ID             Go on with that run. The same command does that by itself
    --keep-going         Do not stop at a row that fails
    --again              Start a new run, although one on these rows is unfinished
    --json               Print the outcome as JSON`;

const OPTIONS = {
  json: { type: 'boolean' },
  rows: { type: 'string' },
  input: { type: 'string', multiple: true },
  profile: { type: 'string' },
  run: { type: 'string' },
  'keep-going': { type: 'boolean' },
  again: { type: 'boolean' },
} as const;

export async function run(words: string[], settings: Settings, argv: string[]): Promise<number> {
  const { values, positionals } = parse(words);
  const [command, given, stray] = positionals;
  if (stray !== undefined || (given === undefined) !== (command === 'list'))
    throw usageError('Say what to do, and to which flow.');
  const name = given?.toLowerCase().endsWith('.json') ? resolve(given) : (given ?? '');
  const rows = values.rows && resolve(values.rows);
  // The person has named these files themselves.
  const allowPath = [
    ...settings.allowPath,
    ...([name, rows].filter((path) => path === resolve(path ?? '')) as string[]),
  ];
  if (command === 'run') {
    const { profile, run, again, json } = values;
    const request = {
      name,
      rows,
      inputs: values.input?.map(inputOf),
      profile,
      run,
      again,
      keep_going: values['keep-going'],
    };
    return runFlow(request, { ...settings, allowPath }, { json, confirmed: argv.length !== settingsIn(argv).length });
  }
  const app = new App({ ...settings, allowPath });
  if (command === 'list') console.log(escapeControls(formatList(await listFlows(app), values.json)));
  else if (command === 'show')
    console.log(escapeControls((await readFile((await loadFlow(app, name)).path, 'utf8')).trimEnd()));
  else if (command === 'delete') await deleteFlow(app, name).then(() => console.log(`Deleted ${quote(name)}.`));
  else throw usageError(`Unknown command: ${command}`);
  return 0;
}

/** A bare `--confirm` agrees to the run. With a value it is the setting. */
export function settingsIn(argv: string[]): string[] {
  return argv.filter((word, at) => word !== '--confirm' || /^(token|ask|off)$/i.test(argv[at + 1] ?? ''));
}

function parse(args: string[]) {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (cause) {
    throw usageError(messageOf(cause).split('. ', 1).join());
  }
}

function inputOf(given: string) {
  const at = given.indexOf('=');
  if (at < 1) throw usageError('--input takes NAME=VALUE.');
  return { name: given.slice(0, at), value: given.slice(at + 1) };
}

function formatList(flows: Awaited<ReturnType<typeof listFlows>>, json: boolean | undefined): string {
  if (json) return JSON.stringify(flows, null, 2);
  if (flows.length === 0) return 'There are no flows. An agent saves one with flow_save.';
  return table(
    ['NAME', 'STEPS', 'INPUTS', 'DESCRIPTION'],
    flows.map(({ name, steps = '', inputs = [], description, error }) => [
      name,
      `${steps}`,
      inputs.join(', '),
      error ?? description ?? '',
    ]),
  );
}

const usageError = (cause: string) => new DeskhandError('bad_argument', cause, USAGE);
