import { randomUUID } from 'node:crypto';
import { chmod, open, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { codeOf } from './error.ts';

const WINDOWS_TRIES = 20;
const RETRY_MS = 50;

/**
 * Writes a file atomically: after a crash, a power cut or a full disk it is either the old or the new one. A file that
 * is replaced keeps its permissions.
 */
export function replaceFile(path: string, data: string | Uint8Array): Promise<void> {
  return withDraft(path, data, async (draft) => {
    const earlier = await stat(path).catch(() => undefined);
    if (earlier) await chmod(draft, earlier.mode);
    await move(draft, path);
  });
}

/** Like `replaceFile`, but throws EEXIST if there is a file already. */
export function createFile(path: string, data: string | Uint8Array): Promise<void> {
  return withDraft(path, data, (draft) => moveToNew(draft, path));
}

/** Writes the data to a hidden file beside `path`, and removes that unless `finish` has moved it. */
async function withDraft(path: string, data: string | Uint8Array, finish: (draft: string) => Promise<void>) {
  const draft = join(dirname(path), `.deskhand-${randomUUID()}.tmp`);
  try {
    await writeFile(draft, data, { flag: 'wx', mode: 0o600, flush: true });
    await finish(draft);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw error;
  }
}

/** Like `move`, but throws EEXIST if the name is taken. A hard link would do that in one step, but FAT has none. */
export async function moveToNew(from: string, to: string): Promise<void> {
  await (await open(to, 'wx', 0o600)).close();
  await move(from, to).catch(async (error: unknown) => {
    await rm(to, { force: true });
    throw error;
  });
}

/** Renames, and flushes the rename to disk. */
export async function move(from: string, to: string): Promise<void> {
  // Windows cannot open a folder to flush it; NTFS journals the rename itself.
  if (process.platform === 'win32') return renameWhenFree(from, to, WINDOWS_TRIES);
  await rename(from, to);
  try {
    await using folder = await open(dirname(to));
    await folder.sync();
  } catch {
    // The rename has happened. Some network and virtual file systems cannot flush a folder.
  }
}

/** Retries: Windows refuses a rename while a reader or a virus scanner has the file open. */
async function renameWhenFree(from: string, to: string, tries: number): Promise<void> {
  try {
    await rename(from, to);
  } catch (error) {
    if (tries <= 1 || !/^(EPERM|EBUSY|EACCES)$/.test(codeOf(error) ?? '')) throw error;
    await pause(RETRY_MS);
    await renameWhenFree(from, to, tries - 1);
  }
}
