import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '../..');
export const DIST = join(ROOT, 'dist');
export const RELEASE = join(ROOT, 'release');

export const TARGETS = ['linux-x64', 'linux-arm64', 'win32-x64', 'win32-arm64', 'darwin-arm64'];
export const HOST = `${process.platform}-${process.arch}`;

export interface PackageJson {
  name: string;
  version: string;
  description?: string;
  license?: string;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  [key: string]: unknown;
}

export function readPackage(folder: string): PackageJson {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}

export function executableName(target: string): string {
  return `deskhand-${target}${target.startsWith('win32') ? '.exe' : ''}`;
}

/** Creates an empty staging folder for one release artefact. */
export function stage(name: string): string {
  const folder = join(RELEASE, '.stage', name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Runs the npm that started this script: on Windows `npm` itself is a batch file, which needs a shell. */
export function npm(cwd: string, ...args: string[]): string {
  const cli = process.env.npm_execpath;
  const [command, ...before] = cli ? [process.execPath, cli] : ['npm'];
  return execFileSync(command as string, [...before, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' });
}
