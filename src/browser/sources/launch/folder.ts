import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The setting "Continue where you left off". */
const CONTINUE = 1;

/** Prepares a user-data folder for a launch, with or without automation, and returns the environment variables for it. */
export function prepareUserDataDir(userDataDir: string): NodeJS.ProcessEnv {
  const profile = join(userDataDir, 'Default');
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  // Elsewhere Chrome signs this setting, and resets it when another program has changed it.
  if (process.platform === 'linux') keepSessionCookies(join(profile, 'Preferences'));
  // Session restore is on only to keep session cookies. Restored tabs would repeat their requests.
  for (const name of ['Sessions', 'Sessions_Encrypted']) rmSync(join(profile, name), { recursive: true, force: true });
  // Crash reports would otherwise go into the folder of the person's own browser.
  return { BREAKPAD_DUMP_LOCATION: join(userDataDir, 'Crash Reports') };
}

/** When the user closes the last window, Chrome keeps session cookies only with this preference; the flag is not enough. */
function keepSessionCookies(file: string): void {
  try {
    const settings = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
    if (settings.session?.restore_on_startup === CONTINUE) return;
    const session = { ...settings.session, restore_on_startup: CONTINUE };
    writeFileSync(`${file}.new`, JSON.stringify({ ...settings, session }), { mode: 0o600 });
    renameSync(`${file}.new`, file);
  } catch {
    // Chrome replaces a damaged file itself.
  }
}
