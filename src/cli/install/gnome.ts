import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { DeskhandError, messageOf } from '../../core/error.ts';
import { runtimePath } from '../../core/shipped/runtime.ts';

const UUID = 'windows@deskhand';

/** Copies the GNOME Shell extension into the user's folder, and has the Shell start it at the next login. */
export function installGnomeExtension(): void {
  const [enabled, disabled] = [readList('enabled-extensions'), readList('disabled-extensions')];
  const folder = join(process.env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'gnome-shell/extensions', UUID);
  cpSync(runtimePath('desktops', 'gnome'), folder, { recursive: true });
  // `gnome-extensions enable` refuses an extension that the running Shell has not seen.
  if (!enabled.includes(UUID)) gsettings('set', 'enabled-extensions', JSON.stringify([...enabled, UUID]));
  if (disabled.includes(UUID)) {
    gsettings('set', 'disabled-extensions', JSON.stringify(disabled.filter((each) => each !== UUID)));
  }
  if (!readList('enabled-extensions').includes(UUID)) {
    throw new DeskhandError('failed', 'GNOME did not keep the setting.', 'Run this in a terminal on the desktop.');
  }
  console.log(`Installed the extension in ${folder}. Log out and in again to start it.`);
  if (gsettings('get', 'disable-user-extensions').trim() === 'true') {
    console.log('All extensions are switched off. Switch them on in the Extensions application.');
  }
}

function readList(key: string): string[] {
  return [...gsettings('get', key).matchAll(/'([^']*)'/g)].map(([, name = '']) => name);
}

function gsettings(verb: string, ...rest: string[]): string {
  try {
    return execFileSync('gsettings', [verb, 'org.gnome.shell', ...rest], { encoding: 'utf8', stdio: 'pipe' });
  } catch (cause) {
    throw new DeskhandError('unavailable', `Cannot reach GNOME Shell's settings: ${messageOf(cause).trim()}.`);
  }
}
