// Tells whether a text or an address is of the same kind as one that was recorded.
import { normalizeForMatch } from '../elements/text.ts';

const WILDCARD = '*';

/** A word with a digit in it is an id, a sum or a time, which differs from row to row. So may the plural after it. */
function shapeOf(text: string): string {
  return normalizeForMatch(text)
    .replace(/\S*\d\S*/g, '#')
    .replace(/(# \p{L}+?)s\b/gu, '$1');
}

export function isSameKindOfText(shown: string, expected: string): boolean {
  // A snapshot cuts a long line short.
  if (shown.endsWith('…') && shown.length > 100) return shapeOf(expected).startsWith(shapeOf(shown.slice(0, -20)));
  return shapeOf(shown) === shapeOf(expected);
}

/** The path, with the route of an application that keeps that after the `#`. */
function segmentsOf(url: URL): string[] {
  const route = /^#!?\/[^?]*/.exec(url.hash)?.[0] ?? '';
  return (url.pathname + route).split('/');
}

const slugOf = (text: string) =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** The address with `*` for each part that has a digit or is made from one of `values`, and its parameters' names. */
export function addressPattern(address: string, values: string[]): string {
  const url = URL.parse(address);
  if (!url?.host) return address.slice(0, 100);
  const slugs = values.map(slugOf).filter(Boolean);
  const varies = (segment: string) => {
    const slug = slugOf(new URLSearchParams(`s=${segment}`).get('s') ?? '');
    return /\d/.test(slug) || slugs.some((each) => slug === each || (each.length > 3 && slug.includes(each)));
  };
  const path = segmentsOf(url).map((segment) => (varies(segment) ? WILDCARD : segment));
  const names = [...new Set(url.searchParams.keys())].filter((name) => !/\d/.test(name)).map(encodeURIComponent);
  const [beforeRoute = '', route] = path.join('/').split('#');
  return url.origin + beforeRoute + (names[0] ? `?${names.join('&')}` : '') + (route === undefined ? '' : `#${route}`);
}

/** A pattern that is only a path matches on any site. */
export function matchesAddress(address: string, pattern: string): boolean {
  const url = URL.parse(address);
  const wanted = url && URL.parse(pattern, url.host ? url.origin : undefined);
  if (!url?.host || !wanted?.host) return address.startsWith(pattern);
  const [segments, wantedSegments] = [segmentsOf(url), segmentsOf(wanted)];
  return (
    url.origin === wanted.origin &&
    segments.length === wantedSegments.length &&
    wantedSegments.every((segment, at) => segment === segments[at] || (segment === WILDCARD && segments[at] !== '')) &&
    wanted.searchParams.keys().every((name) => url.searchParams.has(name))
  );
}
