import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** Clients start the server without a shell, so nothing else expands `~`. */
export function absolutePath(path: string, base = '.'): string {
  return resolve(
    base,
    path.replace(/^~(?=$|[/\\])/, () => homedir()),
  );
}
