import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The setting "Continue where you left off". */
const CONTINUE = 1;

/** Readies a user-data folder for a start, with automation or without, and gives the environment that goes with it. */
export function readyFolder(userDataDir: string): NodeJS.ProcessEnv {
  const profile = join(userDataDir, 'Default');
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  // Elsewhere Chrome signs this setting, and resets it when another program has changed it.
  if (process.platform === 'linux') keepSessionCookies(join(profile, 'Preferences'));
  // The session is restored for its cookies; its tabs would repeat their requests unasked.
  for (const name of ['Sessions', 'Sessions_Encrypted']) rmSync(join(profile, name), { recursive: true, force: true });
  // Crash reports would otherwise go into the folder of the person's own browser.
  return { BREAKPAD_DUMP_LOCATION: join(userDataDir, 'Crash Reports') };
}

/** When a person closes the last window, only this setting, and not its flag, keeps Chrome from dropping them. */
function keepSessionCookies(file: string): void {
  try {
    const settings = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
    if (settings.session?.restore_on_startup === CONTINUE) return;
    const session = { ...settings.session, restore_on_startup: CONTINUE };
    writeFileSync(`${file}.new`, JSON.stringify({ ...settings, session }), { mode: 0o600 });
    renameSync(`${file}.new`, file);
  } catch {
    // A damaged file is Chrome's to replace.
  }
}
