import { exec } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';

const INSTALL_MS = 5 * 60_000;

export function isOnPath(command, path = '') {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return path
    .split(delimiter)
    .some((folder) => folder && endings.some((end) => existsSync(join(folder, command + end))));
}

/** Installs the archive inside this plugin, never a package from a registry, and returns the server's script. */
export async function installPinned() {
  const { pinned } = JSON.parse(await readFile(join(import.meta.dirname, 'package.json'), 'utf8'));
  if (!pinned) throw new Error('this copy of the plugin holds no server; make one with `npm run build:release`.');
  const parent = join(process.env.DSH_HOME || join(homedir(), '.dsh'), 'deskhand');
  const folder = join(parent, pinned.sha256.slice(0, 16));
  const script = join(folder, 'node_modules', pinned.name, 'dist', 'deskhand.cjs');
  if (existsSync(script)) return script;

  const archive = await readFile(join(import.meta.dirname, 'server.tgz'));
  if (createHash('sha256').update(archive).digest('hex') !== pinned.sha256) {
    throw new Error('server.tgz is not the archive that the plugin was built with.');
  }
  await mkdir(parent, { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(join(parent, 'draft-'));
  try {
    await writeFile(join(draft, 'server.tgz'), archive);
    await writeFile(join(draft, 'package.json'), '{}');
    // Windows needs a shell for npm, so the command is a constant and the folder is passed apart from it.
    const options = { cwd: draft, timeout: INSTALL_MS, windowsHide: true };
    await promisify(exec)('npm install --ignore-scripts --no-audit --no-fund --prefix . ./server.tgz', options);
    await rename(draft, folder);
  } catch (error) {
    // Another profile may have finished the same install first.
    if (!existsSync(script)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return script;
}
