// What a client needs to start this very copy of Deskhand: clients give no shell, and often no PATH or display.
import { cpSync, existsSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { isSea } from 'node:sea';
import manifest from '../../../package.json' with { type: 'json' };
import { homeFolder } from '../../core/settings/home.ts';
import { absolutePath, type Settings } from '../../core/settings/settings.ts';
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
/** With these, the server and the person's commands share one set of profiles. */
const HOME_VARIABLES = ['DESKHAND_HOME', 'XDG_DATA_HOME'];
const PATH_FLAG = /^--(allow-path|home|secrets|models-dir|attach-user-data-dir)$/;
const PROGRAM_FLAG = /^--(browser-path|attach-exe-path)$/;

export function commandLine(settings: Settings, dryRun: boolean): [string, ...string[]] {
  if (isSea()) return [process.execPath];
  // Homebrew removes the versioned folder at its next upgrade, and keeps the link in opt/.
  const node = process.execPath.replace(/\/Cellar\/(node[^/]*)\/[^/]+\//, '/opt/$1/');
  return [node, lasting(realpathSync(runtimePath('deskhand.cjs')), settings, dryRun)];
}

/** npx runs a package from a cache that npm may empty, so that package is copied into Deskhand's home. */
function lasting(script: string, settings: Settings, dryRun: boolean): string {
  const [cached] = /^.*[\\/]_npx[\\/][^\\/]+/.exec(script) ?? [];
  if (!cached || dryRun) return script;
  const copy = join(homeFolder(settings, 'package'), `${manifest.version}-${basename(cached)}`);
  if (!existsSync(copy)) {
    const draft = `${copy}.tmp`;
    rmSync(draft, { recursive: true, force: true });
    cpSync(cached, draft, { recursive: true, verbatimSymlinks: true });
    renameSync(draft, copy);
  }
  return join(copy, relative(cached, script));
}

export function variables(env: NodeJS.ProcessEnv): Record<string, string> {
  const names = [...(process.platform === 'linux' ? DESKTOP_VARIABLES : []), ...HOME_VARIABLES];
  const set = names.flatMap((name) => (env[name] ? [[name, env[name]] as const] : []));
  return Object.fromEntries(set.map(([name, value]) => [name, name === 'DESKHAND_HOME' ? absolutePath(value) : value]));
}

/** The settings of an earlier entry stay, unless they are given again: losing `--read-only` would go unnoticed. */
export function mergeFlags(earlier: string[], argv: string[]): string[] {
  const given = flagsIn(argv).map(([flag, value]) => {
    const isPath = value && (PATH_FLAG.test(flag) || (PROGRAM_FLAG.test(flag) && /[\\/]/.test(value)));
    return [flag, isPath ? absolutePath(value) : value] as const;
  });
  const kept = flagsIn(earlier).filter(([flag]) => !given.some(([again]) => again === flag));
  return [...kept, ...given].flatMap(([flag, value]) => {
    if (value === undefined) return [flag];
    return settingOf(flag)?.kind === 'switch' ? [`${flag}=${value}`] : [flag, value];
  });
}

function flagsIn(argv: string[]): [string, string | undefined][] {
  return argv.flatMap((word, index): [string, string | undefined][] => {
    if (word === '--confirm-write') return [['--confirm', 'token']];
    const [flag = '', inline] = word.split(/=(.*)/s);
    const setting = settingOf(flag);
    return setting ? [[flag, inline ?? (setting.kind === 'switch' ? undefined : argv[index + 1])]] : [];
  });
}
