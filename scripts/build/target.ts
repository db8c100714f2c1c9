// Fetches what the single executable needs for a target platform: its Node binary and native packages.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HOST, npm, ROOT, readPackage, stage } from './project.ts';

/** The Node binary for a target. It must be the running version, because the SEA blob's format is version-specific. */
export function nodeFor(target: string): string {
  if (target === HOST) return process.execPath;
  return join(nodePackage(target), 'bin', target.startsWith('win32') ? 'node.exe' : 'node');
}

/** Node's licence: from beside the binary, or else from the Linux npm package, since the Windows ones lack it. */
export function nodeLicence(): string {
  const beside = ['LICENSE', '../LICENSE'].map((name) => join(dirname(process.execPath), name)).find(existsSync);
  return readFileSync(beside ?? join(nodePackage('linux-x64'), 'LICENSE'), 'utf8');
}

function nodePackage(target: string): string {
  const name = `node-${target.replace('win32', 'win').replace('darwin', 'bin-darwin')}`;
  const wanted = `${name}@${process.versions.node}`;
  try {
    // Only --force installs another system's package that is not an optional one.
    return join(install(name, '--force', wanted), 'node_modules', name);
  } catch (cause) {
    throw new Error(`npm could not install ${wanted}. Build ${target} on that system itself.`, { cause });
  }
}

/** A folder whose node_modules holds Deskhand's dependencies for the target, in the versions that are locked. */
export function dependenciesFor(target: string): string {
  if (target === HOST) return ROOT;
  const names = Object.keys(readPackage(ROOT).dependencies ?? {});
  const locked = names.map((name) => `${name}@${readPackage(join(ROOT, 'node_modules', name)).version}`);
  const [os, cpu] = target.split('-');
  return install(`dependencies-${target}`, `--os=${os}`, `--cpu=${cpu}`, '--libc=glibc', ...locked);
}

function install(name: string, ...args: string[]): string {
  const folder = stage(name);
  writeFileSync(join(folder, 'package.json'), '{}');
  npm(folder, 'install', '--ignore-scripts', '--prefer-offline', ...args);
  return folder;
}
