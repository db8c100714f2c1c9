// Release 0.1.0 left a profile's cookies in a file of this name when it had to kill the browser.
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../../cdp/session.ts';

const FILE = 'unsaved-cookies.json';
const DATABASES = ['Default/Cookies', 'Default/Network/Cookies'];
/** Copying a home folder gives its files new times, in any order. */
const COPY_MS = 2_000;

export function hasUnsavedCookies(userDataDir: string): boolean {
  return existsSync(join(userDataDir, FILE));
}

/** Call it before the browser starts. If a browser has saved cookies since the file was written, the file is dropped. */
export function readUnsavedCookies(userDataDir: string): Protocol.Network.Cookie[] | undefined {
  if (!hasUnsavedCookies(userDataDir)) return undefined;
  const writtenAt = (file: string) => statSync(join(userDataDir, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  try {
    if (Math.max(...DATABASES.map(writtenAt)) <= writtenAt(FILE) + COPY_MS)
      return [...JSON.parse(readFileSync(join(userDataDir, FILE), 'utf8'))];
  } catch {
    // It was cut short.
  }
  removeUnsavedCookies(userDataDir);
  return undefined;
}

export async function restoreCookies(session: CdpSession, cookies: Protocol.Network.Cookie[]): Promise<void> {
  // What is on disk is older, and may hold a login that was ended since.
  await session.send('Storage.clearCookies');
  // One at a time, since the browser refuses a whole list for one cookie that it no longer accepts.
  await Promise.allSettled(cookies.map((cookie) => session.send('Storage.setCookies', { cookies: [cookie] })));
}

export function removeUnsavedCookies(userDataDir: string): void {
  rmSync(join(userDataDir, FILE), { force: true });
}
