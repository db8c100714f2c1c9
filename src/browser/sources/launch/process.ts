import { type ChildProcess, spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { DeskhandError } from '../../../core/error.ts';
import type { Settings } from '../../../core/settings/settings.ts';
import { StreamChannel } from '../../cdp/channel.ts';
import { findBrowser } from './find.ts';
import { automationFlags, joinFeatureLists, profileFlags } from './flags.ts';
import { prepareUserDataDir } from './folder.ts';
import { killBrowser } from './kill.ts';
import { browserCommand } from './sandbox.ts';

const STDERR_KEPT = 8_000;

export interface LaunchOptions {
  userDataDir: string;
  executable?: string;
  flags?: string[];
  env?: NodeJS.ProcessEnv;
  headless?: boolean;
  spawned?(pid: number): void;
}

/** Deskhand's own settings can hold API keys, so the browser does not inherit them. */
export function browserEnvironment(): NodeJS.ProcessEnv {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(DESKHAND|NUPHUS)_/.test(name)));
  // Clients strip the locale, and without one Chrome on Linux loses every file name that is not ASCII.
  const unicode = process.platform !== 'linux' || /utf-?8/i.test(env.LC_ALL || env.LC_CTYPE || env.LANG || '');
  return unicode ? env : { ...env, [env.LC_ALL ? 'LC_ALL' : 'LC_CTYPE']: 'C.UTF-8' };
}

/** The variables from which Chrome on Linux takes its proxy. Empty if they name none. */
export function proxyVariables(): string[] {
  const set = Object.entries(process.env).filter(([name, value]) => value && /^(https?|all|no)_proxy$/i.test(name));
  const pairs = [...new Set(set.map(([name, value]) => `${name.toLowerCase()}=${value}`))].sort();
  return pairs.every((pair) => pair.startsWith('no_')) ? [] : pairs;
}

export function hasDisplay(env: NodeJS.ProcessEnv): boolean {
  return process.platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

/** A browser that we started. It ends by itself when its pipe closes, so it cannot outlive whoever holds that. */
export class BrowserProcess {
  readonly pipes: StreamChannel;
  readonly headless: boolean;
  readonly exited: Promise<void>;
  readonly #child: ChildProcess;
  readonly #executable: string;
  #stderr = '';

  constructor(settings: Settings, options: LaunchOptions) {
    const { userDataDir } = options;
    const env = { ...browserEnvironment(), ...prepareUserDataDir(userDataDir), ...options.env };
    const headless = options.headless ?? settings.headless ?? !hasDisplay(env);
    this.headless = headless;
    const flags = [...profileFlags(userDataDir), ...automationFlags(headless), ...(options.flags ?? [])];
    if (!headless && !env.DISPLAY && env.WAYLAND_DISPLAY) flags.push('--ozone-platform=wayland');
    this.#executable = options.executable ?? findBrowser(settings);
    const args = [...joinFeatureLists(flags), 'about:blank'];
    const child = spawn(...browserCommand({ executable: this.#executable, userDataDir }, args, settings), {
      env,
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
      // In its own process group it can be killed with its child processes, and the terminal's Ctrl+C does not reach it.
      // On Windows this keeps it out of Node's job object, which would kill it with the server before it had saved.
      detached: true,
    });
    this.#child = child;
    if (child.pid !== undefined) options.spawned?.(child.pid);
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
    });
    this.exited = new Promise((resolve) => {
      child.once('exit', () => resolve());
      child.on('error', (error) => {
        this.#stderr += error.message;
        resolve();
      });
    });
    this.pipes = new StreamChannel(child.stdio[3] as Writable, child.stdio[4] as Readable);
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** Waits up to `ms` for it to exit, then kills its process group. */
  async end(ms: number): Promise<void> {
    const { pid } = this;
    if (pid === undefined) return this.exited;
    const timer = setTimeout(killBrowser, ms, pid);
    await this.exited;
    clearTimeout(timer);
    killBrowser(pid);
  }

  /** Why it did not start, with the end of its stderr. */
  failure(): DeskhandError {
    const lines = this.#stderr
      .split('\n')
      .filter((line) => line.trim() && !/dbus|^#\d+ |^ {2}\w+: [\da-f]{16}/i.test(line));
    const { exitCode, signalCode } = this.#child;
    const output = lines.slice(-8).join('\n').slice(-1500) || 'It gave no reason.';
    if (/SingletonLock: (Permission denied|Read-only)/.test(this.#stderr)) {
      const cause = `The browser ${this.#executable} may not write to its profile's folder:\n${output}`;
      return new DeskhandError('unavailable', cause, 'Choose a folder that it can write to with --home.');
    }
    // 21 is Chrome's "profile in use"; 0 means that it handed over to the browser that has the profile open.
    if (exitCode === 21 || /ProcessSingleton|existing browser session/.test(this.#stderr)) {
      return new DeskhandError(
        'in_use',
        `The profile is open in another browser.\n${output}`,
        'Close that browser first.',
      );
    }
    const remedy = /X server|\$DISPLAY|platform failed/.test(output)
      ? 'Give the server a working DISPLAY and XAUTHORITY, or start it with --headless.'
      : 'Check that it starts by hand, or name another with --browser-path.';
    const exit = signalCode ?? `exit code ${exitCode}`;
    return new DeskhandError(
      'unavailable',
      `The browser ${this.#executable} did not start (${exit}):\n${output}`,
      remedy,
    );
  }
}
