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
    argumentCount: [0, 0],
    run: async ({ values }, { trash }) =>
      values.json ? JSON.stringify(trash.list(), null, 2) : formatTrash(trash.list()),
  }),
  restore: subcommand({
    options: { id: { type: 'string' } },
    argumentCount: [1, 1],
    async run({ words: [name = ''], values }, { trash }, call) {
      return `Restored ${quote((await trash.restore(name, values.id, call.deadline)).name)}.`;
    },
  }),
  purge: subcommand({
    options: { id: { type: 'string' }, yes: { type: 'boolean' } },
    argumentCount: [0, 1],
    async run({ words: [name], values: { id, yes } }, { trash }, _call, stop) {
      if (name !== undefined) trash.find(name, id);
      const selected = trash.list(name).filter((entry) => id === undefined || entry.id === id.trim());
      const question = `${formatTrash(selected)}\nDestroy these ${selected.length} for good, with their logins? Type yes: `;
      if (selected.length > 0 && !yes && !(await confirmed(question, stop))) {
        throw new DeskhandError('cancelled', 'Nothing was purged.');
      }
      await trash.purge(selected);
      return `Purged ${selected.length}.`;
    },
  }),
};

export function run(given: string[], settings: Settings): Promise<number> {
  return runSubcommand(COMMANDS, USAGE, given, settings);
}

function formatTrash(entries: TrashEntry[]): string {
  if (entries.length === 0) return 'The trash is empty.';
  return table(
    ['NAME', 'ID', 'DELETED'],
    entries.map(({ name, id, deleted_at }) => [name, id, deleted_at]),
  );
}

/** True only for "y" or "yes". The end of input counts as no. */
async function confirmed(question: string, signal: AbortSignal): Promise<boolean> {
  process.stderr.write(question);
  for await (const line of createInterface({ input: process.stdin, signal })) return /^\s*y(es)?\s*$/i.test(line);
  return false;
}
