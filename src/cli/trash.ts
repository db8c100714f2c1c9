import { createInterface } from 'node:readline';
import { DeskhandError } from '../core/error.ts';
import type { Settings } from '../core/settings/settings.ts';
import { quote } from '../core/text.ts';
import type { TrashEntry } from '../profiles/trash.ts';
import { runSubcommand, subcommand, table } from './subcommands.ts';

export const USAGE = `Usage: deskhand trash COMMAND

  list [--json]
  restore NAME [--id ID]           The newest copy, or that one
  purge [NAME [--id ID]] [--yes]   Destroy all of the trash, or one name's copies, or one. It asks first`;

const COMMANDS = {
  list: subcommand({
    options: { json: { type: 'boolean' } },
    words: [0, 0],
    run: async ({ values }, { trash }) => (values.json ? JSON.stringify(trash.list(), null, 2) : shown(trash.list())),
  }),
  restore: subcommand({
    options: { id: { type: 'string' } },
    words: [1, 1],
    async run({ words: [name = ''], values }, { trash }, call) {
      return `Restored ${quote((await trash.restore(name, values.id, call.deadline)).name)}.`;
    },
  }),
  purge: subcommand({
    options: { id: { type: 'string' }, yes: { type: 'boolean' } },
    words: [0, 1],
    async run({ words: [name], values: { id, yes } }, { trash }, _call, stop) {
      if (name !== undefined) trash.find(name, id);
      const doomed = trash.list(name).filter((entry) => id === undefined || entry.id === id.trim());
      const question = `${shown(doomed)}\nDestroy these ${doomed.length} for good, with their logins? Type yes: `;
      if (doomed.length > 0 && !yes && !(await agrees(question, stop))) {
        throw new DeskhandError('cancelled', 'Nothing was purged.');
      }
      await trash.purge(doomed);
      return `Purged ${doomed.length}.`;
    },
  }),
};

export function run(given: string[], settings: Settings): Promise<number> {
  return runSubcommand(COMMANDS, USAGE, given, settings);
}

function shown(entries: TrashEntry[]): string {
  if (entries.length === 0) return 'The trash is empty.';
  return table(
    ['NAME', 'ID', 'DELETED'],
    entries.map(({ name, id, deleted_at }) => [name, id, deleted_at]),
  );
}

/** Anything but a yes is a no, the end of the input included. */
async function agrees(question: string, signal: AbortSignal): Promise<boolean> {
  process.stderr.write(question);
  for await (const line of createInterface({ input: process.stdin, signal })) return /^\s*y(es)?\s*$/i.test(line);
  return false;
}
