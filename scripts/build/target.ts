// What the single executable needs of the system that it is for: Node, and the native packages.
import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HOST, npm, ROOT, readPackage, stage } from './project.ts';

export function nodeFor(target: string): { binary: string; licence: string } {
  const beside = ['LICENSE', '../LICENSE'].map((name) => join(dirname(process.execPath), name)).find(existsSync);
  if (target === HOST && beside) return { binary: process.execPath, licence: beside };
  // The blob's format belongs to one version of Node, so the target's must be the one that runs this script.
  const name = `node-${target.replace('win32', 'win').replace('darwin', 'bin-darwin')}`;
  const folder = join(install('node', target, [`${name}@${process.versions.node}`]), 'node_modules', name);
  return {
    binary: join(folder, 'bin', target.startsWith('win32') ? 'node.exe' : 'node'),
    licence: join(folder, 'LICENSE'),
  };
}

/** A folder whose node_modules holds Deskhand's dependencies for the target, in the versions that are locked. */
export function dependenciesFor(target: string): string {
  if (target === HOST) return ROOT;
  const names = Object.keys(readPackage(ROOT).dependencies ?? {});
  const locked = names.map((name) => `${name}@${readPackage(join(ROOT, 'node_modules', name)).version}`);
  return install('dependencies', target, locked);
}

function install(what: string, target: string, packages: string[]): string {
  const folder = stage(`${what}-${target}`);
  const [os, cpu] = target.split('-');
  writeFileSync(join(folder, 'package.json'), '{}');
  // Only --force installs a package for another system that is not an optional one.
  const system = what === 'node' ? ['--force'] : [`--os=${os}`, `--cpu=${cpu}`, '--libc=glibc'];
  npm(folder, 'install', '--ignore-scripts', '--prefer-offline', ...system, ...packages);
  return folder;
}
