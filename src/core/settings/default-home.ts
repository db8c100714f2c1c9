import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export interface Machine {
  platform: NodeJS.Platform;
  /** The person's home folder. */
  home: string;
  env: NodeJS.ProcessEnv;
}

/** What Deskhand unpacks or downloads by itself. A folder with nothing else holds none of the person's data. */
const CACHES = ['runtime', 'package', 'models'];
const UNSANDBOXED_BROWSERS = ['/opt/google/chrome', '/opt/microsoft/msedge', '/opt/brave.com', '/usr/lib/chromium'];

export function thisMachine(env = process.env): Machine {
  return { platform: process.platform, home: homedir(), env };
}

/** Deskhand's home where no setting names one: the one that already holds data, or else the place for a new one. */
export function defaultHome(machine: Machine): string {
  const homes = possibleHomes(machine);
  const [usual, ...others] = homes;
  const [used = usual, overlay] = homes.filter(holdsData);
  if (machine.platform === 'win32') return overlay && isRedirectedTo(used, overlay) ? overlay : used;
  // Ubuntu's Chromium is a snap, which cannot write under ~/.local.
  const hasOnlySnap = () => existsSync('/snap/bin/chromium') && !UNSANDBOXED_BROWSERS.some((path) => existsSync(path));
  return others[0] && !holdsData(used) && hasOnlySnap() ? others[0] : used;
}

/** Every place where a default home can be, with the usual one first. */
export function possibleHomes(machine: Machine): [string, ...string[]] {
  const { platform, home, env } = machine;
  if (platform === 'darwin') return [join(home, 'Library', 'Application Support', 'deskhand')];
  if (platform !== 'win32') {
    const data = env.XDG_DATA_HOME || join(home, '.local', 'share');
    return [join(data, 'deskhand'), join(home, 'snap', 'chromium', 'common', 'deskhand')];
  }
  // Not under AppData, which an MSIX package redirects for every process that it starts. Version 0.1 put it there.
  const redirected = claudePackageCaches(machine).map((cache) => join(cache, 'Local', 'deskhand'));
  return [join(home, '.deskhand'), join(localAppData(machine), 'deskhand'), ...redirected];
}

/** The folders into which Windows redirects what Claude Desktop's MSIX package, and its servers, write to AppData. */
export function claudePackageCaches(machine: Machine): string[] {
  if (machine.platform !== 'win32') return [];
  const packages = join(localAppData(machine), 'Packages');
  return namesIn(packages)
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => join(packages, name, 'LocalCache'));
}

export function localAppData({ home, env }: Machine): string {
  return env.LOCALAPPDATA || join(home, 'AppData', 'Local');
}

function holdsData(folder: string): boolean {
  return namesIn(folder).some((name) => !CACHES.includes(name));
}

/** Inside a package, AppData shows the package's private folder merged with the real one. True if it adds no data. */
function isRedirectedTo(folder: string, overlay: string): boolean {
  const [one, other] = [folder, overlay].map((each) => statSync(each, { bigint: true }).ino);
  const isInOverlay = (part: string) =>
    namesIn(join(folder, part)).every((name) => CACHES.includes(name) || existsSync(join(overlay, part, name)));
  return one === other && ['.', 'profiles', 'trash'].every(isInOverlay);
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
