import type { ParsedCookies } from './cookie.ts';
import { type Fields, parseEntries, readFlag } from './fields.ts';

const HTTP_ONLY = /^#HttpOnly_/i;
const TABBED = /^([^\t]+)\t([^\t]+)\t([^\t]*)\t([^\t]*)\t([^\t]*)\t([^\t]*)(?:\t(.*))?$/s;
/** Pasting through a chat or an editor turns the tabs into spaces. */
const SPACED = /^(\S+)\s+(true|false)\s+(\S+)\s+(true|false)\s+(\S+)\s+(\S+)(?:\s+(.*))?$/is;

/** Reads cookies.txt, the format of curl, wget and most exporting extensions. */
export function parseNetscape(text: string): ParsedCookies {
  return parseEntries(
    text.split(/\r\n?|\n/).flatMap((whole, index) => {
      const line = unquoted(whole).trimStart();
      const isCookie = line !== '' && (!line.startsWith('#') || HTTP_ONLY.test(line));
      return isCookie ? [[`line ${index + 1}`, () => fieldsOf(line)]] : [];
    }),
  );
}

/** Removes the quotes that a spreadsheet puts around every field. In other lines, quotes are part of the value. */
function unquoted(line: string): string {
  if (!line.startsWith('"')) return line;
  const bare = (field: string) => /^"(.*)"$/s.exec(field)?.[1]?.replaceAll('""', '"') ?? field;
  return line.split('\t').map(bare).join('\t');
}

function fieldsOf(line: string): Fields {
  const bare = line.replace(HTTP_ONLY, '');
  const match = TABBED.exec(bare) ?? SPACED.exec(bare);
  if (!match) throw new Error('expected 7 fields with tabs between them');
  const [, domain = '', subdomains, path, secure, expires, name, value] = match;
  // Some exporters mark a domain cookie with the flag and others with a leading dot, so accept either.
  const hostOnly = !(readFlag(subdomains, 'subdomain') || domain.startsWith('.'));
  return { domain, hostOnly, path, secure, expires, name, value, httpOnly: bare !== line };
}
