import { createHash } from 'node:crypto';
import { DeskhandError } from '../core/error.ts';
import { clip, quote } from '../core/text.ts';

const MOST_CHARACTERS = 120;
/** Chrome's own files lie deep under a profile's folder, and Windows ends a path at 260 characters. */
const MOST_KEY_BYTES = 60;

const RULES: [RegExp, string][] = [
  [/^$/, 'it is empty'],
  [new RegExp(`^.{${MOST_CHARACTERS + 1}}`, 'su'), `it is longer than ${MOST_CHARACTERS} characters`],
  [/^\./, 'it starts with a dot'],
  [/[/\\:*?"<>|%#]/, 'it holds one of / \\ : * ? " < > | % #'],
  [/[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]/u, 'it holds a control character'],
  [/^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i, 'it is the name of a Windows device'],
];

/** The name as it is kept: trimmed, and with accents composed, since systems type them differently. */
export function readName(given: string): string {
  const name = given.trim().normalize('NFC');
  const fault = RULES.find(([pattern]) => pattern.test(name))?.[1];
  if (fault) throw new DeskhandError('bad_argument', `${quote(clip(name, 130))} cannot name a profile: ${fault}.`);
  return name;
}

/** The folder name of a profile. Names that differ only in case share one, so the file system keeps them unique. */
export function keyOf(given: string): string {
  // Through upper case and back, so that ß meets SS and ς meets σ.
  const folded = readName(given).toLowerCase().toUpperCase().toLowerCase().normalize('NFC');
  // Windows drops a dot at the end.
  if (Buffer.byteLength(folded) <= MOST_KEY_BYTES && !folded.endsWith('.')) return folded;
  const start = [...folded].slice(0, 10).join('');
  return `${start}%${createHash('sha256').update(folded).digest('hex').slice(0, 16)}`;
}
