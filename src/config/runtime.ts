import { createRequire } from 'node:module';
import { join } from 'node:path';

/** A file that ships beside the bundle: a model, a worker, a native package. */
export function runtimePath(...parts: string[]): string {
  return join(import.meta.dirname, ...parts);
}

/** Loads a package that cannot be bundled because it holds native code. */
export function loadNative<T>(name: string): T {
  return createRequire(runtimePath('deskhand.cjs'))(name) as T;
}
