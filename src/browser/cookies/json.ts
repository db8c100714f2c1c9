import type { ParsedCookies } from './cookie.ts';
import { type Fields, parseEntries } from './fields.ts';

/** Each field's names, in lower case and letters only. The `raw` ones are Cookie Quick Manager's. */
const NAMES: Record<keyof Fields, string[]> = {
  name: ['name', 'nameraw', 'key'],
  value: ['value', 'contentraw'],
  domain: ['domain', 'host', 'hostraw', 'hostkey', 'url'],
  path: ['path', 'pathraw'],
  secure: ['secure', 'issecure', 'sendforraw'],
  httpOnly: ['httponly', 'ishttponly', 'httponlyraw'],
  hostOnly: ['hostonly', 'thisdomainonlyraw'],
  sameSite: ['samesite', 'samesiteraw'],
  session: ['session', 'issession'],
  expires: ['expirationdate', 'expiresraw', 'expires', 'expiry', 'expiration', 'expiresutc', 'expirydate'],
  partitionKey: ['partitionkey'],
};

/** Reads a list of cookies, an object that holds one as `cookies`, or a single cookie. */
export function parseJsonExport(data: unknown): ParsedCookies {
  const inner = byPlainName(data).get('cookies') ?? data;
  const entries: unknown[] = Array.isArray(inner) ? inner : [inner];
  return parseEntries(entries.map((entry, index) => [`entry ${index + 1}`, () => fieldsOf(entry)]));
}

function fieldsOf(entry: unknown): Fields {
  const given = byPlainName(entry);
  return Object.fromEntries(
    Object.entries(NAMES).map(([field, names]) => [field, names.map((name) => given.get(name)).find(hasTarget)]),
  );
}

function byPlainName(value: unknown): Map<string, unknown> {
  const entries = typeof value === 'object' && value !== null && !Array.isArray(value) ? Object.entries(value) : [];
  return new Map(entries.map(([key, each]) => [key.toLowerCase().replace(/[^a-z]/g, ''), each]));
}

function hasTarget(value: unknown): boolean {
  return value !== undefined && value !== null;
}
