import { copyFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf, DeskhandError, messageOf } from '../../../core/error.ts';
import { quote } from '../../../core/text.ts';
import type { Cookie, ParsedCookies } from '../cookie.ts';
import { SECONDS_BEFORE_1970 } from '../expiry.ts';
import { Decrypter } from './decrypt.ts';
import { cookieDatabase, type InstalledProfile } from './profiles.ts';

/** A row of Chrome's `cookies` table. Times are microseconds since 1601. */
export interface Row {
  host_key: string;
  name: string;
  value: string;
  encrypted_value: Uint8Array | null;
  path: string;
  expires_utc: bigint;
  last_access_utc: bigint;
  is_secure: bigint;
  is_httponly: bigint;
  samesite: bigint;
  top_frame_site_key?: string;
  has_cross_site_ancestor?: bigint;
}

const SAME_SITE = ['None', 'Lax', 'Strict'] as const;

/** The rows of a profile's cookies. It reads a copy, so the browser's own files stay as they are. */
export async function readRows(profile: InstalledProfile): Promise<Row[]> {
  const original = cookieDatabase(profile);
  if (!original) return [];
  const sqlite = process.getBuiltinModule('node:sqlite');
  if (!sqlite) throw new DeskhandError('unavailable', "Reading a browser's cookies needs Node 22.13 or later.");
  const folder = await mkdtemp(join(tmpdir(), 'deskhand-private-'));
  try {
    await copyFile(original, join(folder, 'Cookies'));
    for (const log of ['-wal', '-journal'])
      await copyFile(original + log, join(folder, `Cookies${log}`)).catch(() => {});
    const database = new sqlite.DatabaseSync(join(folder, 'Cookies'));
    try {
      const statement = database.prepare('SELECT * FROM cookies');
      statement.setReadBigInts(true);
      return statement.all() as unknown as Row[];
    } finally {
      database.close();
    }
  } catch (cause) {
    const remedy = codeOf(cause) === 'EBUSY' ? `Close ${profile.browser.name}, which holds it locked.` : undefined;
    throw new DeskhandError('unavailable', `Cannot read ${quote(original)}: ${messageOf(cause)}.`, remedy, { cause });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Decrypts the rows. Each one that cannot be decrypted adds an entry to `faults`. */
export async function decryptRows(profile: InstalledProfile, rows: Row[], signal: AbortSignal): Promise<ParsedCookies> {
  const decrypter = new Decrypter(profile, signal);
  const result: ParsedCookies = { cookies: [], faults: [] };
  for (const row of rows) {
    const encrypted = Buffer.from(row.encrypted_value ?? []);
    try {
      result.cookies.push(
        toCookie(row, encrypted.length > 0 ? await decrypter.decrypt(encrypted, row.host_key) : row.value),
      );
    } catch (error) {
      result.faults.push(messageOf(error));
    }
  }
  return result;
}

function toCookie(row: Row, value: string): Cookie {
  const topLevelSite = row.top_frame_site_key;
  return {
    name: row.name,
    value,
    domain: row.host_key,
    path: row.path,
    secure: Boolean(row.is_secure),
    httpOnly: Boolean(row.is_httponly),
    sameSite: SAME_SITE[Number(row.samesite)],
    expires: row.expires_utc ? Number(row.expires_utc) / 1e6 - SECONDS_BEFORE_1970 : undefined,
    partitionKey: topLevelSite
      ? { topLevelSite, hasCrossSiteAncestor: Boolean(row.has_cross_site_ancestor) }
      : undefined,
  };
}
