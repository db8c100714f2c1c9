import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../../cdp/session.ts';

const FILE = 'unsaved-cookies.json';

/** Chrome writes its cookies only now and then. When it has to be killed, they are saved here for its next start. */
export function writeUnsavedCookies(userDataDir: string, cookies: Protocol.Network.Cookie[]): Promise<void> {
  return writeFile(join(userDataDir, FILE), JSON.stringify(cookies), { mode: 0o600 });
}

export async function restoreUnsavedCookies(userDataDir: string, session: CdpSession): Promise<void> {
  const path = join(userDataDir, FILE);
  const cookies = await readFile(path, 'utf8')
    .then((text) => JSON.parse(text) as Protocol.Network.Cookie[])
    .catch(() => undefined);
  if (!cookies) return;
  // What is on disk is older, and may hold a login that was ended since.
  await session.send('Storage.clearCookies');
  // One at a time, since the browser refuses a whole list for one cookie that it no longer accepts.
  await Promise.allSettled(cookies.map((cookie) => session.send('Storage.setCookies', { cookies: [cookie] })));
  await rm(path);
}
