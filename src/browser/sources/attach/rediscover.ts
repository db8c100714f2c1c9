import { execFile } from 'node:child_process';
import { open, readdir, readFile, realpath } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { promisify } from 'node:util';
import { DeskhandError } from '../../../core/error.ts';
import type { Settings } from '../../../core/settings/settings.ts';
import { powershell } from '../../../core/system-programs.ts';
import { type BrowserName, defaultUserDataDir } from '../launch/find.ts';
import { readPortFile } from './switch.ts';

interface DebuggableBrowser {
  program: string;
  port: number;
  userDataDir: string | undefined;
}

const FAMILIES: [BrowserName, RegExp][] = [
  ['edge', /edge/i],
  ['brave', /brave/i],
  ['chromium', /chromium/i],
  ['chrome', /chrome/i],
];

/** The addresses at which the browser that the settings describe may now be listening. */
export async function* rediscover(settings: Settings): AsyncGenerator<string> {
  const { cdpUrl, attachUserDataDir: folder, attachExePath, attachName } = settings;
  let refusal: unknown;
  const inPortFile = (each: string): string[] => {
    try {
      return [readPortFile(each)?.endpoint ?? []].flat();
    } catch (error) {
      refusal ??= error;
      return [];
    }
  };
  if (folder) yield* inPortFile(folder);
  // A browser that starts again on the same port has a new id in its address.
  const samePort = /^ws(s?:\/\/[^/]+)\/devtools\/browser\//.exec(cdpUrl ?? '')?.[1];
  if (samePort) yield `http${samePort}`;
  if (!folder && !attachExePath && !attachName) return;

  const matches = await matcher(settings);
  const [found, ...others] = (await commandLines()).flatMap(parseCommandLine).filter(matches);
  if (others.some(({ userDataDir }) => userDataDir !== found?.userDataDir)) {
    const cause = 'Several running browsers match the one to attach to.';
    throw new DeskhandError('ambiguous', cause, 'Name its folder with DESKHAND_ATTACH_USER_DATA_DIR.');
  }
  if (found?.port) yield `http://127.0.0.1:${found.port}`;
  else if (found?.userDataDir) yield* inPortFile(found.userDataDir);
  // Debugging that a person turns on at chrome://inspect shows in no command line.
  const family = folder ? undefined : familyOf(attachName ?? '');
  if (family) yield* inPortFile(defaultUserDataDir(family));
  if (refusal) throw refusal;
}

async function matcher({ attachUserDataDir, attachExePath, attachName }: Settings) {
  if (attachUserDataDir) return ({ userDataDir }: DebuggableBrowser) => samePath(userDataDir, attachUserDataDir);
  // On Linux the command is often a script, and the process is the program that it starts.
  if (attachExePath && !(await isScript(attachExePath))) {
    const paths = [attachExePath, await realpath(attachExePath).catch(() => attachExePath)];
    return ({ program }: DebuggableBrowser) => paths.some((path) => samePath(program, path));
  }
  const family = familyOf(attachName ?? basename(attachExePath ?? ''));
  return ({ program }: DebuggableBrowser) => family !== undefined && familyOf(program) === family;
}

function familyOf(text: string): BrowserName | undefined {
  return FAMILIES.find(([, pattern]) => pattern.test(text))?.[0];
}

function samePath(a: string | undefined, b: string): boolean {
  const plain = (path: string) => (process.platform === 'linux' ? resolve(path) : resolve(path).toLowerCase());
  return a !== undefined && plain(a) === plain(b);
}

async function isScript(path: string): Promise<boolean> {
  await using file = await open(path).catch(() => undefined);
  return (await file?.read(Buffer.alloc(2), 0, 2, 0))?.buffer.toString() === '#!';
}

/** Chrome joins its own arguments with spaces, so a value runs up to the next flag or address. */
function parseCommandLine(commandLine: string): DebuggableBrowser[] {
  const line = commandLine.replaceAll('"', '').trim();
  const port = / --remote-debugging-port=(\d+)/.exec(line)?.[1];
  // Helper processes repeat the flag, and a browser on a pipe is one that a program launched for itself.
  if (port === undefined || / --(type=|remote-debugging-pipe)/.test(line)) return [];
  const userDataDir = / --user-data-dir=(.+?)(?= +-| +[a-z-]{2,}:|$)/.exec(line)?.[1];
  return [{ program: line.split(/ +-/, 1).join(), port: Number(port), userDataDir }];
}

async function commandLines(): Promise<string[]> {
  if (process.platform === 'linux') {
    const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
    const lines = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')));
    return lines.map((line) => line.replaceAll('\0', ' '));
  }
  const query = '[Console]::OutputEncoding = [Text.Encoding]::UTF8; (Get-CimInstance Win32_Process).CommandLine';
  const [program, args] =
    process.platform === 'win32'
      ? [powershell(), ['-NoProfile', '-Command', query]]
      : ['/bin/ps', ['-xww', '-o', 'command=']];
  const { stdout } = await promisify(execFile)(program, args, { windowsHide: true, maxBuffer: 2 ** 26 });
  return stdout.split(/\r?\n/);
}
