import { open, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

/** After a kill or a power cut the file is whole, old or new. The caller holds a lock that covers it. */
export async function replaceFile(path: string, text: string): Promise<void> {
  await writeFile(`${path}.new`, text, { mode: 0o600, flush: true });
  await move(`${path}.new`, path);
}

/** A rename that is on the disk when it returns. */
export async function move(from: string, to: string): Promise<void> {
  await rename(from, to);
  // Windows cannot open a folder to flush it; NTFS journals the rename itself.
  if (process.platform === 'win32') return;
  await using folder = await open(dirname(to));
  await folder.sync();
}
