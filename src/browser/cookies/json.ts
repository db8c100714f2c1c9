import type { ParsedCookies } from './cookie.ts';
import { type Fields, parseEntries } from './fields.ts';

/**
 * The names that exporters use for each field, in lower case and letters only. Those ending in `raw` are Cookie Quick
 * Manager's.
 */
const FIELD_ALIASES: Record<keyof Fields, string[]> = {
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

/** Accepts an array of cookies, an object with a `cookies` array, or a single cookie. */
export function parseJsonExport(data: unknown): ParsedCookies {
  const inner = withNormalisedKeys(data).get('cookies') ?? data;
  const entries: unknown[] = Array.isArray(inner) ? inner : [inner];
  return parseEntries(entries.map((entry, index) => [`entry ${index + 1}`, () => fieldsOf(entry)]));
}

function fieldsOf(entry: unknown): Fields {
  const given = withNormalisedKeys(entry);
  return Object.fromEntries(
    Object.entries(FIELD_ALIASES).map(([field, names]) => [
      field,
      names.map((name) => given.get(name)).find(hasTarget),
    ]),
  );
}

function withNormalisedKeys(value: unknown): Map<string, unknown> {
  const entries = typeof value === 'object' && value !== null && !Array.isArray(value) ? Object.entries(value) : [];
  return new Map(entries.map(([key, each]) => [key.toLowerCase().replace(/[^a-z]/g, ''), each]));
}

function hasTarget(value: unknown): boolean {
  return value !== undefined && value !== null;
}
