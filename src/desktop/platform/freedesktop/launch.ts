import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DeskhandError, messageOf } from '../../../core/error.ts';
import { quote } from '../../../core/text.ts';
import type { Application, Launch, Launched } from '../platform.ts';
import { entryForFile } from './associations.ts';
import { type DesktopEntry, readEntries } from './entries.ts';

/** What Firefox, Chromium, Qt and GTK 2 each look for before they give a tree. */
const ACCESSIBILITY_ON = {
  GNOME_ACCESSIBILITY: '1',
  ACCESSIBILITY_ENABLED: '1',
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
  GTK_MODULES: [process.env.GTK_MODULES ?? [], 'gail', 'atk-bridge'].flat().join(':'),
};
/** Our own settings, which may hold a key, and what would turn GTK's tree off or make Electron run as Node. */
const NOT_INHERITED = /^(DESKHAND_.*|NO_AT_BRIDGE|GTK_A11Y|ELECTRON_RUN_AS_NODE)$/;

export async function listApplications(): Promise<Application[]> {
  return (await readEntries()).filter(({ inMenu }) => inMenu);
}

/** Starts the program in a session of its own, with no shell, so that it outlives this process. */
export async function launch({ application, path }: Launch): Promise<Launched> {
  const entries = await readEntries();
  const entry =
    application === undefined ? await entryForFile(path ?? '', entries) : entries.find(({ id }) => id === application);
  if (!entry) {
    const cause = `No installed application is known to open ${quote(basename(path ?? ''))}.`;
    throw new DeskhandError('not_found', cause, 'Name one with app.');
  }
  const [program = '', ...args] = commandOf(entry, path);
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  const env = { ...Object.fromEntries(inherited), ...ACCESSIBILITY_ON };
  const child = spawn(program, args, { cwd: entry.folder ?? homedir(), env, detached: true, stdio: 'ignore' });
  child.unref();
  await once(child, 'spawn').catch((cause) => {
    throw new DeskhandError('failed', `${quote(entry.name)} could not be started: ${messageOf(cause)}.`, undefined, {
      sent: 'no',
    });
  });
  return { processId: child.pid };
}

/** A file's name is only ever a whole argument. Inside a longer one, such as a shell's command, it could become code. */
function commandOf({ command, name }: DesktopEntry, path: string | undefined): string[] {
  const isFile = (word: string) => /^%[fu]$/i.test(word);
  if (path !== undefined && !command.some(isFile)) {
    throw new DeskhandError('bad_argument', `${quote(name)} cannot be given a file.`, 'Launch it without path.');
  }
  return command.flatMap((word) => {
    if (isFile(word)) return path === undefined ? [] : /u/i.test(word) ? pathToFileURL(path).href : path;
    return /^%[^%]$/.test(word) ? [] : word.replace(/%(.)/g, (_, code) => (code === '%' ? '%' : ''));
  });
}
