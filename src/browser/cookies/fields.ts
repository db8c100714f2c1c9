import { isIP } from 'node:net';
import { messageOf } from '../../core/error.ts';
import { readSwitch } from '../../core/settings/table.ts';
import { type Cookie, type ParsedCookies, readHost } from './cookie.ts';
import { readExpiry } from './expiry.ts';

/** One entry of an export, with its values as they were written. */
export type Fields = Partial<Record<keyof Cookie | 'hostOnly' | 'session', unknown>>;

const SAME_SITE = new Map<string, Cookie['sameSite']>([
  ['strict', 'Strict'],
  ['lax', 'Lax'],
  ['none', 'None'],
  ['no_restriction', 'None'],
]);

/** Parses each entry separately, so that a bad one is reported and the rest are still imported. */
export function parseEntries(entries: [position: string, fields: () => Fields][]): ParsedCookies {
  const result: ParsedCookies = { cookies: [], faults: [] };
  for (const [position, fields] of entries) {
    try {
      result.cookies.push(toCookie(fields()));
    } catch (error) {
      result.faults.push(`${position}: ${messageOf(error)}`);
    }
  }
  return result;
}

function toCookie(fields: Fields): Cookie {
  const { name, domain } = fields;
  const value = fields.value ?? '';
  if (name === undefined || typeof name === 'object') throw new Error('it has no name');
  if (typeof value === 'object') throw new Error('its value is not text');
  const host = typeof domain === 'string' ? readHost(domain) : undefined;
  if (!host) throw new Error('it has no valid domain');
  const hostOnly = readFlag(fields.hostOnly, 'subdomain') ?? !/^\s*(\w+:\/\/)?\./.test(String(domain));
  const secure = readFlag(fields.secure, 'secure') ?? /^__(Secure|Host)-/.test(String(name));
  const sameSite = SAME_SITE.get(String(fields.sameSite).trim().toLowerCase());
  return {
    name: String(name).trim(),
    value: String(value).trim(),
    domain: hostOnly || isIP(host) || host.startsWith('[') ? host : `.${host}`,
    path: String(fields.path ?? '').trim() || '/',
    secure,
    httpOnly: readFlag(fields.httpOnly, 'httpOnly') ?? false,
    // Firefox exports "none" when SameSite was not set, and Chrome rejects SameSite=None without Secure.
    sameSite: sameSite === 'None' && !secure ? undefined : sameSite,
    expires: readFlag(fields.session, 'session') ? undefined : readExpiry(fields.expires),
    partitionKey: readPartition(fields.partitionKey),
  };
}

export function readFlag(given: unknown, label: string): boolean | undefined {
  const text = String(given ?? '').trim();
  try {
    return text === '' ? undefined : readSwitch(text);
  } catch {
    throw new Error(`its ${label} flag is neither true nor false`);
  }
}

function readPartition(given: unknown): Cookie['partitionKey'] {
  const key: { topLevelSite?: unknown; hasCrossSiteAncestor?: unknown } =
    typeof given === 'object' && given !== null ? given : { topLevelSite: given };
  if (typeof key.topLevelSite !== 'string' || key.topLevelSite === '') return undefined;
  return { topLevelSite: key.topLevelSite, hasCrossSiteAncestor: key.hasCrossSiteAncestor !== false };
}
