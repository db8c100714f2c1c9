import { existsSync, mkdtempSync } from 'node:fs';
import { lstat, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { lockHolder, takeLock } from '../core/lock.ts';
import { isOpenInBrowser } from './sources/launch/singleton.ts';

/** The file tools cannot reach a folder with this prefix. */
const PREFIX = 'deskhand-private-';
const LOCK = 'deskhand.lock';

const remove = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 3 });

/** A user-data folder that this process is to remove. If it is killed first, `sweepTemporaryProfiles` does. */
export function temporaryProfile(): { userDataDir: string; remove(): Promise<void> } {
  const userDataDir = mkdtempSync(join(tmpdir(), PREFIX));
  const lock = takeLock(join(userDataDir, LOCK));
  return { userDataDir, remove: () => remove(userDataDir).finally(() => lock[Symbol.dispose]()) };
}

/** Removes this user's temporary profiles whose server and browser have both gone. It never rejects. */
export async function sweepTemporaryProfiles(): Promise<void> {
  const names = await readdir(tmpdir()).catch(() => []);
  const sweep = async (folder: string) => {
    const found = await lstat(folder);
    const isOwn = found.isDirectory() && found.uid === (process.getuid?.() ?? found.uid);
    // Other private folders have the same prefix, and a new profile has its lock before it has `Default`.
    if (!isOwn || !existsSync(join(folder, 'Default')) || lockHolder(join(folder, LOCK))) return;
    if (!(await isOpenInBrowser(folder))) await remove(folder);
  };
  await Promise.allSettled(names.filter((name) => name.startsWith(PREFIX)).map((name) => sweep(join(tmpdir(), name))));
}
