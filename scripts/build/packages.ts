import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readPackage } from './project.ts';

/** Maps a package of `project`, and each of its installed transitive dependencies, to its folder. */
export function withDependencies(project: string, name: string): Map<string, string> {
  const found = new Map<string, string>();
  const add = (each: string, parents: string[]) => {
    const folder = parents.map((parent) => join(parent, 'node_modules', each)).find(existsSync);
    // npm installs sharp for musl beside sharp for glibc when the lockfile does not tell them apart.
    if (!folder || found.has(each) || /musl|wasm32/.test(each)) return;
    found.set(each, folder);
    const { dependencies, optionalDependencies } = readPackage(folder);
    for (const next of Object.keys({ ...dependencies, ...optionalDependencies })) add(next, [folder, ...parents]);
  };
  add(name, [project]);
  return found;
}
