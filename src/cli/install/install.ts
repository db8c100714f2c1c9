import { statSync } from 'node:fs';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { DeskhandError, messageOf } from '../../core/error.ts';
import { absolutePath } from '../../core/settings/absolute-path.ts';
import { thisMachine } from '../../core/settings/default-home.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { isTable } from '../is-table.ts';
import { CLIENTS, type Client } from './clients.ts';
import { ConfigFile } from './config-file.ts';
import { commandLine, entryEnvironment, mergeFlags } from './entry.ts';
import { installSkill } from './skill.ts';

const NAME = 'deskhand';

export const USAGE = `Usage: deskhand install ${Object.keys(CLIENTS).join('|')} [SETTING…]
       deskhand install skill   Writes a SKILL.md that teaches a coding agent the shell commands

Adds Deskhand to that client's configuration, keeps the rest of the file, and leaves a backup beside it.
Settings given here go into the entry. Those already there stay, unless given again.
With gnome in place of a client, it adds the GNOME Shell extension that moves and activates windows.
  --allow-path FOLDER   A folder whose files tools may read and write (repeatable)
  --print               Only show the entry
  --config FILE         Edit this file, such as a project's, in place of the client's own`;

type Entry = { type?: string; command: string; args: string[]; env?: Record<string, string> };

export async function run(words: string[], settings: Settings, argv: string[]): Promise<void> {
  const options = { print: { type: 'boolean' }, config: { type: 'string' } } as const;
  const { values, positionals } = parseArgs({ args: words, options, allowPositionals: true });
  const name = positionals.join(' ').toLowerCase();
  if (name === 'skill') return installSkill(settings, values);
  if (name === 'gnome') return (await import('./gnome.ts')).installGnomeExtension();
  const client = Object.hasOwn(CLIENTS, name) ? CLIENTS[name] : undefined;
  if (!client) {
    const cause = name ? `Unknown client: ${name}` : 'Name the client.';
    throw new DeskhandError('bad_argument', cause, `Choose one of ${Object.keys(CLIENTS).join(', ')}.`);
  }
  const missing = settings.allowPath.find((folder) => !statSync(folder, { throwIfNoEntry: false }));
  if (missing) throw new DeskhandError('not_found', `--allow-path: there is no folder ${missing}.`);

  const path = values.config ? absolutePath(values.config) : client.file(thisMachine());
  const [command, ...script] = commandLine(settings, values.print === true);
  const env = entryEnvironment(process.env);
  const buildEntry = (existing: string[]): Entry => ({
    ...(client.needsType && { type: 'stdio' }),
    command,
    args: [...script, ...mergeFlags(existing, argv)],
    ...(Object.keys(env).length > 0 && { env }),
  });
  if (values.print) {
    console.error(`For ${path}:`);
    return console.log(client.format.set('', [client.section, NAME], buildEntry([])).trimEnd());
  }

  const file = await ConfigFile.open(path);
  const text = withEntry(client, file, buildEntry);
  if (text === file.text) return console.log(`${path} is up to date.`);
  const backup = await file.save(text);
  console.log(`Added Deskhand to ${path}.`);
  if (backup) console.log(`The earlier file is ${backup}.`);
  if (process.platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY) {
    console.log('DISPLAY is not set here. For the desktop tools, run this again from a terminal on the desktop.');
  }
  console.log(`Restart ${client.title}. If something does not work, run: deskhand doctor`);
}

function withEntry({ format, section }: Client, file: ConfigFile, buildEntry: (existing: string[]) => Entry): string {
  const entryIn = (text: string) => tableAt(format.read(text), [section, NAME]);
  try {
    const existing = entryIn(file.text);
    const entry = buildEntry(Array.isArray(existing?.args) ? existing.args.map(String) : []);
    const { env = {}, ...fields } = entry;
    // Edit an existing entry key by key, to keep its comments and any keys that the user added.
    const changes = existing
      ? [
          ...Object.entries(fields).map(([key, value]) => ({ at: [key], value, was: existing[key] })),
          ...Object.entries(env).map(([key, value]) => ({
            at: ['env', key],
            value,
            was: tableAt(existing, ['env'])?.[key],
          })),
        ].filter(({ value, was }) => !isDeepStrictEqual(value, was))
      : [{ at: [], value: entry }];
    const text = changes.reduce(
      (edited, { at, value }) => format.set(edited, [section, NAME, ...at], value),
      file.text,
    );
    const written = entryIn(text);
    if (written?.command !== entry.command || !isDeepStrictEqual(written.args, entry.args)) {
      throw new Error(`"${section}" or "${NAME}" is there twice`);
    }
    return text;
  } catch (cause) {
    const remedy = 'Nothing was changed. Correct the file, or add by hand the entry that --print shows.';
    throw new DeskhandError('failed', `Cannot edit ${file.path}: ${messageOf(cause)}.`, remedy, { cause });
  }
}

function tableAt(value: unknown, path: string[], name = 'the file'): Record<string, unknown> | undefined {
  if (value === undefined) return undefined;
  if (!isTable(value)) throw new Error(`${name} does not hold keys and values`);
  const [key, ...rest] = path;
  return key === undefined ? value : tableAt(value[key], rest, `"${key}"`);
}
