import { DeskhandError } from '../../core/error.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { GROUPS } from '../../core/settings/table.ts';
import { deliverToSession } from '../shell/start.ts';
import { ownTerminal } from '../terminal.ts';
import { describe, listingOf } from '../tools.ts';
import { withDispatcher } from '../with-dispatcher.ts';
import { Caller } from './caller.ts';
import { notAParameter, splitCall } from './words.ts';

export const USAGE = `Usage: deskhand call TOOL [--param value…] [--confirm] [--session NAME]
       deskhand call [--confirm] < CALLS

Calls a tool of any group, through the same gate as an MCP client: a write needs --confirm.
Single calls share a session, in which tabs and refs last. A sequence on standard input is a run of its own:
  browser_navigate --url example.com
  {"name":"browser_snapshot","arguments":{"find":"More"}}

  --json         Print each result as one line of MCP's JSON
  --keep-going   Do not stop at the first call that fails

For a tool's parameters: deskhand tools TOOL`;

export function usageFor(argv: string[]): string | undefined {
  const { call } = splitCall(argv);
  return call && describe(listingOf(call.name));
}

/** `words` are those of `argv` that are neither the call nor a setting. With no `call`, the calls are on standard input. */
export function readCall(words: string[], settings: Settings, argv: string[], env: NodeJS.ProcessEnv) {
  const { call, others, confirmed } = splitCall(argv);
  const stray = words.find((word) => word !== '--json' && word !== '--keep-going');
  if (stray !== undefined) {
    throw call ? notAParameter(stray, call) : new DeskhandError('bad_argument', `Unknown flag: ${stray}`, USAGE);
  }
  // Groups are off to spare a model's context, which is no reason here. One that a person turned off stays off.
  const chosen = env.DESKHAND_TOOLS || others.some((word) => /^--tools(=|$)/.test(word));
  const tools = chosen ? settings.tools : new Set(GROUPS);
  return { call, settings: { ...settings, tools }, options: { json: words.includes('--json'), confirmed } };
}

export async function run(words: string[], given: Settings, argv: string[]): Promise<number> {
  const { call, settings, options } = readCall(words, given, argv, process.env);
  if (call) {
    const delivery = await deliverToSession(settings, ['call', ...argv]);
    if (typeof delivery === 'number') return delivery;
    if (delivery.declined) console.error(delivery.declined);
  }
  return withDispatcher(settings, (dispatcher, app, stopping) => {
    const terminal = ownTerminal();
    const caller = new Caller(dispatcher, app, stopping, terminal, options);
    if (!call) return caller.sequence(words.includes('--keep-going') || terminal.interactive);
    app.serveCommand(settings, { pid: process.pid, cwd: process.cwd() });
    return caller.one(call);
  });
}
