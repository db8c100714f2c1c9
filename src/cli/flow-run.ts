import type { Settings } from '../core/settings/settings.ts';
import type { Group } from '../core/settings/table.ts';
import type { RunRequest } from '../flows/runs/plan.ts';
import { FlowRuns, type RunOutcome } from '../flows/runs/run.ts';
import type { Result } from '../server/result.ts';
import { Caller } from './call/caller.ts';
import { escapeControls, ownTerminal } from './terminal.ts';
import { withDispatcher } from './with-dispatcher.ts';

/** The longest that a timer can wait, some 24 days. */
const NO_LIMIT_MS = 2 ** 31 - 1000;
/** Into a pipe or a log, progress is printed this often. */
const PIPED_PROGRESS_MS = 5000;

export async function runFlow(
  request: RunRequest,
  settings: Settings,
  options: { json?: boolean; confirmed: boolean },
) {
  let closeRun: (() => void) | undefined;
  const tools = new Set<Group>([...settings.tools, 'flows', 'profiles']);
  const code = await withDispatcher({ ...settings, tools }, async (dispatcher, app, signal) => {
    app.use(FlowRuns).watch({ progress: progressPrinter(), whenTold: (close) => (closeRun = close) });
    const caller = new Caller(dispatcher, app, signal, ownTerminal(), { json: false, confirmed: options.confirmed });
    const call = (name: string, args: object) => caller.result({ name, args: { ...args } }, NO_LIMIT_MS);
    const named = request.profile !== undefined && request.profile.toLowerCase() !== 'default';
    const started = named ? await call('profile_start', { name: request.profile }) : undefined;
    const result = started?.isError ? started : await call('flow_run', request);
    show(result, options.json);
    return result.isError ? 1 : 0;
  });
  // Last of all: a command that is killed before this is given again, and must then find that nothing is left to do.
  closeRun?.();
  return code;
}

function progressPrinter(): (finished: number, total: number) => void {
  const { isTTY } = process.stderr;
  let [startedAt, printedAt] = [0, -Infinity];
  return (finished, total) => {
    const now = performance.now();
    if (finished === 0) startedAt = now;
    if (finished === 0 || (!isTTY && finished < total && now - printedAt < PIPED_PROGRESS_MS)) return;
    printedAt = now;
    const seconds = Math.ceil((((now - startedAt) / finished) * (total - finished)) / 1000);
    const line = `${finished} of ${total} rows, ${seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`;
    process.stderr.write(isTTY ? `\r${line}\x1b[K` : `${line}\n`);
  };
}

function show({ content }: Result, json: boolean | undefined): void {
  const [first = '', notices = ''] = content.flatMap((block) =>
    block.type === 'text' ? escapeControls(block.text) : [],
  );
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  if (!first.startsWith('{')) console.error([first, notices].filter(Boolean).join('\n'));
  else console.log(json ? first : describeOutcome(JSON.parse(first)));
}

function describeOutcome({ run, done, failed, unconfirmed, remaining, results, report, stopped }: RunOutcome): string {
  const lines = [
    stopped &&
      `Row ${stopped.row} ${stopped.outcome === 'failed' ? 'failed' : 'is unconfirmed'} at step ${stopped.step}: ${escapeControls(stopped.error ?? '')}`,
    `Run ${run}: ${done} done, ${failed} failed, ${remaining} remaining.`,
    unconfirmed &&
      `${unconfirmed} of the failed rows may have been sent. Check those by hand: they are never run again.`,
    remaining > 0 && 'Give the same command again to go on.',
    `Results: ${results}`,
    `Report: ${report}`,
  ];
  return lines.filter(Boolean).join('\n');
}
