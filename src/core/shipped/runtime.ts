import type { ChildProcess, ForkOptions } from 'node:child_process';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { isSea } from 'node:sea';
import { unpackHome, unpackPackage, unpackPath, unpackUnder } from './unpack.ts';

/** The single executable has no separate Node, so it runs a worker by starting itself with this command. */
export const WORKER_COMMAND = 'run-worker';

/** The path of a file or folder that ships with the bundle, such as a model. The single executable unpacks it first. */
export function runtimePath(...parts: string[]): string {
  return join(isSea() ? unpackPath(parts.join('/')) : import.meta.dirname, ...parts);
}

/**
 * Loads a script that ships with the bundle.
 * @public Imported by the loaders that scripts/build/plugins.ts generates.
 */
export function loadShipped(file: string): unknown {
  const path = runtimePath(file);
  return createRequire(path)(path);
}

/** Loads a package that cannot be bundled because it holds native code. */
export function loadNative<T>(name: string): T {
  return createRequire(join(isSea() ? unpackPackage(name) : import.meta.dirname, 'deskhand.cjs'))(name) as T;
}

/** Runs src/…/NAME.worker.ts in a process of its own, with an IPC channel. */
export function forkWorker(name: string, options: ForkOptions = {}): ChildProcess {
  const { fork } = process.getBuiltinModule('node:child_process');
  const [entry, ...args] = isSea() ? [WORKER_COMMAND, name, unpackHome()] : [runtimePath(`${name}.worker.cjs`)];
  return fork(entry as string, args, { execArgv: [], serialization: 'advanced', ...options });
}

/** The child's side of `forkWorker`. */
export function runWorker([name = '', home = '']: string[]): void {
  unpackUnder(home);
  loadShipped(`${basename(name)}.worker.cjs`);
}
