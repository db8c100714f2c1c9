import { DeskhandError } from '../../../core/error.ts';
import type { Settings } from '../../../core/settings/settings.ts';
import { quote } from '../../../core/text.ts';
import { hostMatches } from '../../../policy/hosts.ts';
import { hostOfCookie, isSentTo, isUnder, type ParsedCookies } from '../cookie.ts';
import { decryptRows, type Row, readRows } from './database.ts';
import { type InstalledProfile, installedProfiles } from './profiles.ts';

const USE_A_FILE = 'Export them with a cookie extension and pass the file, or log in with `deskhand profile open`.';

/**
 * Reads a domain's cookies from the user's installed browser. They all come from the profile that used the domain last,
 * because two profiles may be logged in to different accounts.
 */
export async function readInstalledCookies(
  domain: string,
  { allowCookieImport }: Settings,
  signal: AbortSignal,
): Promise<ParsedCookies & { source: string }> {
  if (!hostMatches(domain, allowCookieImport)) {
    throw new DeskhandError(
      'refused',
      `The cookies of ${domain} may not be taken from the person's browser.`,
      `Only the person can allow that, by starting Deskhand with --allow-cookie-import ${domain}.`,
    );
  }
  const isWanted = ({ host_key }: Row) => {
    const cookie = { domain: host_key };
    return (
      (isUnder(cookie, domain) || isSentTo(cookie, domain)) && hostMatches(hostOfCookie(cookie), allowCookieImport)
    );
  };
  const { profiles, refusal } = installedProfiles();
  const read = await Promise.allSettled(
    profiles.map(async (profile) => ({ profile, rows: (await readRows(profile)).filter(isWanted) })),
  );
  const candidates = read.flatMap((each) =>
    each.status === 'fulfilled' && each.value.rows.length > 0 ? [each.value] : [],
  );
  const latest = candidates.sort((a, b) => lastUse(b.rows) - lastUse(a.rows))[0];
  if (!latest)
    throw read.find((each) => each.status === 'rejected')?.reason ?? refusal ?? noCookiesError(domain, profiles);

  const source = describe(latest.profile);
  const found = await decryptRows(latest.profile, latest.rows, signal);
  if (found.cookies.length > 0) return { ...found, source: refusal ? `${source}. ${refusal.message}` : source };
  throw new DeskhandError('unavailable', `${source} holds cookies for ${domain}, but ${found.faults[0]}.`, USE_A_FILE);
}

function lastUse(rows: Row[]): number {
  return rows.reduce((latest, row) => Math.max(latest, Number(row.last_access_utc ?? 0)), 0);
}

function describe({ browser, label }: InstalledProfile): string {
  return `${browser.name} profile ${quote(label)}`;
}

function noCookiesError(domain: string, profiles: InstalledProfile[]): DeskhandError {
  const cause =
    profiles.length === 0
      ? 'No profile of Chrome, Edge, Chromium or Brave was found.'
      : `There are no cookies for ${domain} in ${profiles.map(describe).join(', ')}.`;
  return new DeskhandError('not_found', cause, USE_A_FILE);
}
