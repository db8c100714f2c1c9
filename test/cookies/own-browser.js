import { mkdirSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { scratch, startServer } from '../harness/client.js';

/** A home folder whose Chromium has been used: a real browser visits the addresses and seals its cookies. */
export async function usedHome(addresses, script = '0') {
  const server = await startServer({ args: ['--tools', 'browser'] });
  for (const url of addresses) await server.ok('browser_navigate', { url });
  await server.ok('browser_evaluate', { script });
  await server.ok('browser_close');
  await server.close();
  const home = scratch();
  mkdirSync(join(home, '.config'));
  renameSync(join(server.home, 'default-profile'), join(home, '.config/chromium'));
  return home;
}

/** Puts a value sealed in another way in place of every cookie's. */
export function reseal(home, sealed) {
  const database = new DatabaseSync(join(home, '.config/chromium/Default/Cookies'));
  database.prepare('UPDATE cookies SET encrypted_value = ?').run(sealed);
  database.close();
}

/** Every file under a folder with its content and time, to show that none changed. */
export function contentsOf(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => [path, statSync(path).mtimeMs, readFileSync(path)]);
}
