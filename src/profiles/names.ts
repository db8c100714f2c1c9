import { createHash } from 'node:crypto';
import { DeskhandError } from '../core/error.ts';
import { clip, quote } from '../core/text.ts';

const MAX_LENGTH = 120;
/** Keeps folder names short: Chrome nests its files deeply, and Windows limits a path to 260 characters. */
const MAX_KEY_BYTES = 60;

const RULES: [RegExp, string][] = [
  [/^$/, 'it is empty'],
  [new RegExp(`^.{${MAX_LENGTH + 1}}`, 'su'), `it is longer than ${MAX_LENGTH} characters`],
  [/^\./, 'it starts with a dot'],
  [/[/\\:*?"<>|%#]/, 'it holds one of / \\ : * ? " < > | % #'],
  [/[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]/u, 'it holds a control character'],
  [/^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i, 'it is the name of a Windows device'],
];

/** Validates a name, trims it and normalises it to NFC, since systems encode accents differently. */
export function readName(given: string): string {
  const name = given.trim().normalize('NFC');
  const reason = RULES.find(([pattern]) => pattern.test(name))?.[1];
  if (reason) throw new DeskhandError('bad_argument', `${quote(clip(name, 130))} cannot name a profile: ${reason}.`);
  return name;
}

/** The folder name of a profile. Names that differ only in case share one, so the file system keeps them unique. */
export function keyOf(given: string): string {
  // Case folding: going through upper case makes ß equal to ss, and ς equal to σ.
  const folded = readName(given).toLowerCase().toUpperCase().toLowerCase().normalize('NFC');
  // Windows drops a dot at the end.
  if (Buffer.byteLength(folded) <= MAX_KEY_BYTES && !folded.endsWith('.')) return folded;
  const start = [...folded].slice(0, 10).join('');
  return `${start}%${createHash('sha256').update(folded).digest('hex').slice(0, 16)}`;
}
