import { open, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { codeOf } from './error.ts';

const WINDOWS_TRIES = 20;
const RETRY_MS = 50;

/**
 * Replaces a file atomically: after a crash or power cut it is either the old or the new one. The caller holds its
 * lock.
 */
export async function replaceFile(path: string, text: string): Promise<void> {
  await writeFile(`${path}.new`, text, { mode: 0o600, flush: true });
  await move(`${path}.new`, path);
}

/** Renames, and flushes the rename to disk. */
export async function move(from: string, to: string): Promise<void> {
  // Windows cannot open a folder to flush it; NTFS journals the rename itself.
  if (process.platform === 'win32') return renameWhenFree(from, to, WINDOWS_TRIES);
  await rename(from, to);
  await using folder = await open(dirname(to));
  await folder.sync();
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
