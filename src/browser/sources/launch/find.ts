import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { DeskhandError } from '../../../core/error.ts';
import { absolutePath } from '../../../core/settings/absolute-path.ts';
import { localAppData, thisMachine } from '../../../core/settings/default-home.ts';
import type { Settings } from '../../../core/settings/settings.ts';
import { flatpakCommands, isSandboxed } from './sandbox.ts';

export interface InstalledBrowser {
  name: BrowserName;
  executable: string;
}

/** In order of preference. For each system: where the program is, and where it keeps the person's own profiles. */
const KNOWN = {
  chrome: {
    linux: { programs: ['google-chrome-stable', 'google-chrome', '/opt/google/chrome/chrome'], data: 'google-chrome' },
    darwin: { programs: ['Google Chrome'], data: 'Google/Chrome' },
    win32: { programs: ['Google/Chrome/Application/chrome.exe'], data: 'Google/Chrome/User Data' },
  },
  edge: {
    linux: {
      programs: ['microsoft-edge-stable', 'microsoft-edge', '/opt/microsoft/msedge/msedge'],
      data: 'microsoft-edge',
    },
    darwin: { programs: ['Microsoft Edge'], data: 'Microsoft Edge' },
    win32: { programs: ['Microsoft/Edge/Application/msedge.exe'], data: 'Microsoft/Edge/User Data' },
  },
  chromium: {
    linux: { programs: ['chromium', 'chromium-browser'], data: 'chromium' },
    darwin: { programs: ['Chromium'], data: 'Chromium' },
    win32: { programs: ['Chromium/Application/chrome.exe'], data: 'Chromium/User Data' },
  },
  brave: {
    linux: { programs: ['brave-browser', 'brave', '/opt/brave.com/brave/brave'], data: 'BraveSoftware/Brave-Browser' },
    darwin: { programs: ['Brave Browser'], data: 'BraveSoftware/Brave-Browser' },
    win32: {
      programs: ['BraveSoftware/Brave-Browser/Application/brave.exe'],
      data: 'BraveSoftware/Brave-Browser/User Data',
    },
  },
};

export type BrowserName = keyof typeof KNOWN;
const BROWSER_NAMES = Object.keys(KNOWN) as BrowserName[];

const { env, platform } = process;
const SYSTEM = platform === 'darwin' || platform === 'win32' ? platform : 'linux';

const FLATPAK_IDS: Record<BrowserName, string> = {
  chrome: 'com.google.Chrome',
  edge: 'com.microsoft.Edge',
  chromium: 'org.chromium.Chromium',
  brave: 'com.brave.Browser',
};

/** In order of preference. Those from Snap and Flatpak come last, since they cannot read every file. */
export function installedBrowsers(): InstalledBrowser[] {
  const all = BROWSER_NAMES.flatMap((name) => {
    const flatpaks = SYSTEM === 'linux' ? flatpakCommands(FLATPAK_IDS[name]) : [];
    const found = [...KNOWN[name][SYSTEM].programs.flatMap(placesOf), ...flatpaks].filter(isProgram);
    const executable = found.find((each) => !isSandboxed(each)) ?? found[0];
    return executable ? [{ name, executable }] : [];
  });
  return all.sort((a, b) => Number(isSandboxed(a.executable)) - Number(isSandboxed(b.executable)));
}

/** The program to launch: the one that the settings name, or the first that is installed. */
export function findBrowser({ browserPath }: Pick<Settings, 'browserPath'>): string {
  const found = browserPath ? namedProgram(browserPath) : installedBrowsers()[0]?.executable;
  if (found) return found;
  const cause = browserPath
    ? `There is no browser to run at ${browserPath}.`
    : 'No browser was found: looked for Chrome, Edge, Chromium and Brave.';
  throw new DeskhandError('unavailable', cause, 'Install Chrome, or give its program with --browser-path.');
}

/** Where a browser keeps the person's own profiles. */
export function defaultUserDataDir(name: BrowserName): string {
  const base = {
    linux: env.XDG_CONFIG_HOME || join(homedir(), '.config'),
    darwin: join(homedir(), 'Library', 'Application Support'),
    win32: localAppData(thisMachine()),
  };
  return join(base[SYSTEM], KNOWN[name][SYSTEM].data);
}

function namedProgram(given: string): string | undefined {
  const path = given.replace(/^"(.*)"$/, '$1');
  if (!/[/\\]/.test(path)) {
    return (
      placesOf(path).find(isProgram) ?? installedBrowsers().find(({ name }) => name === path.toLowerCase())?.executable
    );
  }
  const absolute = absolutePath(path);
  return [absolute, insideBundle(absolute)].find(isProgram);
}

/** Clients strip most of PATH, so the usual folders are searched whatever it holds. */
function placesOf(program: string): string[] {
  if (program.startsWith('/')) return [program];
  if (SYSTEM === 'darwin') {
    return ['/Applications', join(homedir(), 'Applications')].map((folder) =>
      insideBundle(join(folder, `${program}.app`)),
    );
  }
  const drive = env.SYSTEMDRIVE || 'C:';
  const folders =
    SYSTEM === 'win32'
      ? [env.PROGRAMFILES, `${drive}\\Program Files`, `${drive}\\Program Files (x86)`, localAppData(thisMachine())]
      : [...(env.PATH?.split(delimiter) ?? []), '/usr/bin', '/usr/local/bin', '/snap/bin'];
  return folders.flatMap((folder) => (folder ? [join(folder, program)] : []));
}

function insideBundle(bundle: string): string {
  return join(bundle, 'Contents', 'MacOS', basename(bundle, '.app'));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
