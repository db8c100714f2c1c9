// The command, flags and environment of a client's entry. Clients start it with no shell, and often no PATH or DISPLAY.
import { cpSync, existsSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { isSea } from 'node:sea';
import manifest from '../../../package.json' with { type: 'json' };
import { absolutePath } from '../../core/settings/absolute-path.ts';
import { homeFolder } from '../../core/settings/home.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { runtimePath } from '../../core/shipped/runtime.ts';
import { settingOf } from '../flags.ts';

const DESKTOP_VARIABLES = [
  'DISPLAY',
  'XAUTHORITY',
  'WAYLAND_DISPLAY',
  'DBUS_SESSION_BUS_ADDRESS',
  'XDG_RUNTIME_DIR',
  'XDG_SESSION_TYPE',
  'XDG_CURRENT_DESKTOP',
];
/** Copied into the entry so that the server uses the same home folder as the user's terminal. */
const HOME_VARIABLES = ['DESKHAND_HOME', 'XDG_DATA_HOME'];
const PATH_FLAG = /^--(allow-path|home|secrets|models-dir|attach-user-data-dir)$/;
const PROGRAM_FLAG = /^--(browser-path|attach-exe-path)$/;

export function commandLine(settings: Settings, dryRun: boolean): [string, ...string[]] {
  if (isSea()) return [process.execPath];
  // Homebrew removes the versioned folder at its next upgrade, and keeps the link in opt/.
  const node = process.execPath.replace(/\/Cellar\/(node[^/]*)\/[^/]+\//, '/opt/$1/');
  return [node, outsideNpxCache(realpathSync(runtimePath('deskhand.cjs')), settings, dryRun)];
}

/** npx runs a package from a cache that npm may empty, so that package is copied into Deskhand's home. */
function outsideNpxCache(script: string, settings: Settings, dryRun: boolean): string {
  const [cached] = /^.*[\\/]_npx[\\/][^\\/]+/.exec(script) ?? [];
  if (!cached || dryRun) return script;
  const copy = join(homeFolder(settings, 'package'), `${manifest.version}-${basename(cached)}`);
  if (!existsSync(copy)) {
    const tempFolder = `${copy}.tmp`;
    rmSync(tempFolder, { recursive: true, force: true });
    cpSync(cached, tempFolder, { recursive: true, verbatimSymlinks: true });
    renameSync(tempFolder, copy);
  }
  return join(copy, relative(cached, script));
}

export function entryEnvironment(env: NodeJS.ProcessEnv): Record<string, string> {
  const names = [...(process.platform === 'linux' ? DESKTOP_VARIABLES : []), ...HOME_VARIABLES];
  const set = names.flatMap((name) => (env[name] ? [[name, env[name]] as const] : []));
  return Object.fromEntries(set.map(([name, value]) => [name, name === 'DESKHAND_HOME' ? absolutePath(value) : value]));
}

/**
 * Keeps an existing entry's flags unless they are given again, so that `--read-only` is never dropped silently, and
 * its `serve` with the folders after it.
 */
export function mergeFlags(existing: string[], argv: string[]): string[] {
  const given = flagsIn(argv).map(([flag, value]) => {
    const isPath = value && (PATH_FLAG.test(flag) || (PROGRAM_FLAG.test(flag) && /[\\/]/.test(value)));
    return [flag, isPath ? absolutePath(value) : value] as const;
  });
  const kept = flagsIn(existing).filter(([flag]) => !given.some(([again]) => again === flag));
  const flags = [...kept, ...given].flatMap(([flag, value]) => {
    if (value === undefined) return [flag];
    return settingOf(flag)?.kind === 'switch' ? [`${flag}=${value}`] : [flag, value];
  });
  return [...serveWords(existing), ...flags];
}

function serveWords(args: string[]): string[] {
  const isValue = (index: number) => (settingOf(args[index - 1] ?? '')?.kind ?? 'switch') !== 'switch';
  const words = args.filter((word, index) => !word.startsWith('-') && !isValue(index));
  return words.includes('serve') ? words.slice(words.indexOf('serve')) : [];
}

function flagsIn(argv: string[]): [string, string | undefined][] {
  return argv.flatMap((word, index): [string, string | undefined][] => {
    if (word === '--confirm-write') return [['--confirm', 'token']];
    const [flag = '', inline] = word.split(/=(.*)/s);
    const setting = settingOf(flag);
    return setting ? [[flag, inline ?? (setting.kind === 'switch' ? undefined : argv[index + 1])]] : [];
  });
}
