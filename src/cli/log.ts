import { parseArgs } from 'node:util';
import { DeskhandError } from '../core/error.ts';
import type { Settings } from '../core/settings/settings.ts';
import { readLog } from '../policy/log.ts';

/** `deskhand log [--last N] [--json]`: what the agent wrote, oldest first. */
export function log(args: string[], settings: Settings): void {
  const { values } = parseArgs({
    args,
    options: { last: { type: 'string', default: '100' }, json: { type: 'boolean' } },
  });
  if (!/^[1-9]\d*$/.test(values.last)) {
    throw new DeskhandError('bad_argument', `--last: expected a whole number above 0, got "${values.last}".`);
  }
  const entries = readLog(settings).slice(-Number(values.last));
  if (entries.length === 0) console.error(`No write is recorded in ${settings.home}.`);
  for (const entry of entries) {
    const line = values.json ? JSON.stringify(entry) : [entry.time, entry.tool, entry.outcome, entry.target].join('  ');
    // Page text may hold terminal escape sequences.
    console.log(line.replace(/\p{Cc}/gu, ' '));
  }
}
