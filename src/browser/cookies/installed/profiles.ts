import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** A browser of the Chrome family, and the names under which each system keeps its data and its key. */
export interface Family {
  name: 'chrome' | 'edge' | 'chromium' | 'brave';
  linux: string[];
  darwin: string;
  win32: string;
  keychain: string;
  keyring: string;
}

/** One profile of a browser that the person uses. */
export interface InstalledProfile {
  browser: Family;
  userDataDir: string;
  /** `Default`, `Profile 1`. */
  directory: string;
  /** What the browser's own menu calls it. */
  label: string;
}

const FAMILIES: Family[] = [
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

export function installedProfiles(): InstalledProfile[] {
  return FAMILIES.flatMap((browser) => userDataDirs(browser).flatMap((folder) => profilesIn(folder, browser)));
}

/** The profiles in a user-data folder. One that lies in no usual place is taken for Chrome's. */
export function profilesIn(userDataDir: string, browser = familyAt(userDataDir)): InstalledProfile[] {
  if (!existsSync(userDataDir)) return [];
  const names = localState(userDataDir).profile?.info_cache;
  return readdirSync(userDataDir)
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

/** What a browser keeps for all its profiles. Without it they are still usable, under their folders' names. */
export function localState(userDataDir: string): LocalState {
  try {
    return Object(JSON.parse(readFileSync(join(userDataDir, 'Local State'), 'utf8')));
  } catch {
    return {};
  }
}

function familyAt(userDataDir: string): Family {
  return FAMILIES.find((family) => userDataDirs(family).includes(userDataDir)) ?? (FAMILIES[0] as Family);
}

function userDataDirs({ linux, darwin, win32 }: Family): string[] {
  const { LOCALAPPDATA, XDG_CONFIG_HOME } = process.env;
  if (process.platform === 'win32') return [join(LOCALAPPDATA || join(homedir(), 'AppData/Local'), win32, 'User Data')];
  if (process.platform === 'darwin') return [join(homedir(), 'Library/Application Support', darwin)];
  const config = XDG_CONFIG_HOME || join(homedir(), '.config');
  return linux.map((path) => (path.startsWith('~') ? join(homedir(), path.slice(1)) : join(config, path)));
}
