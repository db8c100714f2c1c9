import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readPackage } from './project.ts';

/** A package as `from` would load it, and all that it depends on, as far as they are installed: name to folder. */
export function withDependencies(name: string, from: string, found = new Map<string, string>()): Map<string, string> {
  const folder = locate(name, from);
  if (!folder || found.has(name)) return found;
  found.set(name, folder);
  const { dependencies, optionalDependencies } = readPackage(folder);
  for (const each of Object.keys({ ...dependencies, ...optionalDependencies })) {
    // npm installs sharp for musl beside sharp for glibc when the lockfile does not tell them apart.
    if (!/musl|wasm32/.test(each)) withDependencies(each, folder, found);
  }
  return found;
}

function locate(name: string, from: string): string | undefined {
  const folder = join(from, 'node_modules', name);
  if (existsSync(join(folder, 'package.json'))) return folder;
  return dirname(from) === from ? undefined : locate(name, dirname(from));
}
