// Browsers from Snap and Flatpak, which can write only where their sandbox lets them.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, relative } from 'node:path';
import { DeskhandError } from '../../../core/error.ts';
import type { Settings } from '../../../core/settings/settings.ts';

const MAX_WRAPPER_BYTES = 20_000;
const FLATPAK_EXPORT = /\/flatpak\/exports\/bin\/([^/]+)$/;

/** Where Flatpak puts the command of the application with this id. */
export function flatpakCommands(id: string): string[] {
  const user = process.env.XDG_DATA_HOME || join(homedir(), '.local/share');
  return [user, '/var/lib'].map((folder) => join(folder, 'flatpak/exports/bin', id));
}

export function isSandboxed(executable: string): boolean {
  return FLATPAK_EXPORT.test(executable) || snapName(executable) !== undefined;
}

/** The program and arguments that start the browser with access to its profile. */
export function browserCommand(
  { executable, userDataDir }: { executable: string; userDataDir: string },
  args: string[],
  { home, allowPath }: Pick<Settings, 'home' | 'allowPath'>,
): [string, string[]] {
  requireSnapAccess(executable, userDataDir);
  const id = FLATPAK_EXPORT.exec(executable)?.[1];
  if (!id) return [executable, args];
  const escaped = (folder: string) => folder.replace(/[\\:]/g, '\\$&');
  const written = [userDataDir, join(home, 'downloads')].map((folder) => `${escaped(folder)}:create`);
  const read = [join(home, 'output'), ...allowPath].map((folder) => `${escaped(folder)}:ro`);
  return ['flatpak', ['run', ...[...read, ...written].map((each) => `--filesystem=${each}`), id, ...args]];
}

/** A snap cannot open the hidden folders at the top of the person's home, such as `~/.local`. */
export function requireSnapAccess(executable: string, folder: string): void {
  const snap = snapName(executable);
  if (!snap || !/^\.[^.]/.test(relative(homedir(), folder))) return;
  throw new DeskhandError(
    'unavailable',
    `${executable} is a snap, and its sandbox keeps it out of the hidden folder ${folder}.`,
    `Install Chrome from its .deb or .rpm package, or start Deskhand with --home ${join(homedir(), 'snap', snap, 'common/deskhand')}.`,
  );
}

/** A snap's command is a link to `snap`. Ubuntu's `chromium-browser` is a script that runs such a link. */
function snapName(executable: string): string | undefined {
  if (process.platform !== 'linux' || !existsSync(executable)) return undefined;
  if (basename(realpathSync(executable)) === 'snap') return basename(executable);
  if (statSync(executable).size > MAX_WRAPPER_BYTES) return undefined;
  return /^\s*exec \/snap\/bin\/([\w-]+)/m.exec(readFileSync(executable, 'utf8'))?.[1];
}
