import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { DeskhandError } from '../../../core/error.ts';
import { unreadableFolder } from '../../protected-folder.ts';

/**
 * A Chromium-based browser: its user-data folder on each system, and the name of its key in the Keychain and the
 * keyring.
 */
export interface BrowserBrand {
  name: 'chrome' | 'edge' | 'chromium' | 'brave';
  linux: string[];
  darwin: string;
  win32: string;
  keychain: string;
  keyring: string;
}

/** A profile of one of the user's installed browsers. */
export interface InstalledProfile {
  browser: BrowserBrand;
  userDataDir: string;
  /** `Default`, `Profile 1`. */
  directory: string;
  /** The name shown in the browser's profile menu. */
  label: string;
}

const BRANDS: BrowserBrand[] = [
  {
    name: 'chrome',
    linux: ['google-chrome', '~/.var/app/com.google.Chrome/config/google-chrome'],
    darwin: 'Google/Chrome',
    win32: 'Google/Chrome',
    keychain: 'Chrome',
    keyring: 'chrome',
  },
  {
    name: 'edge',
    linux: ['microsoft-edge'],
    darwin: 'Microsoft Edge',
    win32: 'Microsoft/Edge',
    keychain: 'Microsoft Edge',
    keyring: 'chromium',
  },
  {
    name: 'chromium',
    linux: ['chromium', '~/snap/chromium/common/chromium', '~/.var/app/org.chromium.Chromium/config/chromium'],
    darwin: 'Chromium',
    win32: 'Chromium',
    keychain: 'Chromium',
    keyring: 'chromium',
  },
  {
    name: 'brave',
    linux: ['BraveSoftware/Brave-Browser'],
    darwin: 'BraveSoftware/Brave-Browser',
    win32: 'BraveSoftware/Brave-Browser',
    keychain: 'Brave',
    keyring: 'brave',
  },
];

/** `refusal` is set if a browser's folder may not be read. The other browsers' profiles are listed all the same. */
export function installedProfiles(): { profiles: InstalledProfile[]; refusal?: DeskhandError } {
  let refusal: DeskhandError | undefined;
  const profiles = BRANDS.flatMap((browser) =>
    userDataDirs(browser).flatMap((folder) => {
      try {
        return profilesIn(folder, browser);
      } catch (error) {
        if (!(error instanceof DeskhandError)) throw error;
        refusal ??= error;
        return [];
      }
    }),
  );
  return { profiles, refusal };
}

/** The profiles in a user-data folder. A folder in an unknown location is assumed to be Chrome's. */
export function profilesIn(userDataDir: string, browser = brandAt(userDataDir)): InstalledProfile[] {
  if (!existsSync(userDataDir)) return [];
  const names = localState(userDataDir).profile?.info_cache;
  return namesIn(userDataDir)
    .filter((directory) => !/^(System|Guest) Profile$/.test(directory))
    .map((directory) => ({ browser, userDataDir, directory, label: names?.[directory]?.name ?? directory }))
    .filter((profile) => cookieDatabase(profile) || existsSync(join(userDataDir, profile.directory, 'Preferences')));
}

export function cookieDatabase({ userDataDir, directory }: InstalledProfile): string | undefined {
  return ['Network/Cookies', 'Cookies'].map((file) => join(userDataDir, directory, file)).find(existsSync);
}

interface LocalState {
  profile?: { info_cache?: Record<string, { name?: string }> };
  os_crypt?: { encrypted_key?: string };
}

/** Reads the `Local State` file. If that fails, the profiles are listed by their folder names. */
export function localState(userDataDir: string): LocalState {
  try {
    return Object(JSON.parse(readFileSync(join(userDataDir, 'Local State'), 'utf8')));
  } catch {
    return {};
  }
}

function namesIn(userDataDir: string): string[] {
  try {
    return readdirSync(userDataDir);
  } catch (error) {
    throw unreadableFolder(userDataDir, error) ?? error;
  }
}

function brandAt(userDataDir: string): BrowserBrand {
  return BRANDS.find((brand) => userDataDirs(brand).includes(userDataDir)) ?? (BRANDS[0] as BrowserBrand);
}

function userDataDirs({ linux, darwin, win32 }: BrowserBrand): string[] {
  const { LOCALAPPDATA, XDG_CONFIG_HOME } = process.env;
  if (process.platform === 'win32') return [join(LOCALAPPDATA || join(homedir(), 'AppData/Local'), win32, 'User Data')];
  if (process.platform === 'darwin') return [join(homedir(), 'Library/Application Support', darwin)];
  const config = XDG_CONFIG_HOME || join(homedir(), '.config');
  return linux.map((path) => (path.startsWith('~') ? join(homedir(), path.slice(1)) : join(config, path)));
}
