// Reads the secrets file with Node's own parser. That never fails: it cuts a value at a quote or a `#`, and skips what
// it does not understand. Half a password can lock an account, so each entry is checked against what it gave.
import { readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { DeskhandError, messageOf } from '../core/error.ts';

export interface Entry {
  value: string;
  line: number;
}

export const NAME = String.raw`[\p{L}_][\p{L}\p{N}_.-]*`;

/** One line, or the lines of a value whose quotes hold line breaks. */
const STATEMENT = /(?:[^\n#=]+=[ \t]*(?:"[^"]*"|'[^']*'|`[^`]*`))?[^\n]*\n/g;
const ASSIGNMENT = new RegExp(String.raw`^(?:export[ \t]+)?(${NAME})[ \t]*=[ \t]*(.*)$`, 'su');
export const LIST = /_(HOSTS|APPS)$/;
const USE_QUOTES = 'Put it in a kind of quotes that it does not hold: \', " or `';

export function readSecretsFile(file: string): Map<string, Entry> {
  try {
    return parseSecrets(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)));
  } catch (cause) {
    const remedy = '--secrets takes a UTF-8 file of NAME=value lines.';
    throw new DeskhandError('bad_argument', `Cannot read the secrets file ${file}: ${messageOf(cause)}.`, remedy);
  }
}

/** An error names the line, and never holds a value. */
export function parseSecrets(text: string): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  let line = 1;
  for (const [statement] of `${text.replace(/\r\n?/g, '\n')}\n`.matchAll(STATEMENT)) {
    const trimmed = statement.trim();
    if (trimmed !== '' && !trimmed.startsWith('#')) {
      const [, name, written = ''] = ASSIGNMENT.exec(trimmed) ?? [];
      if (name === undefined) throw new Error(`line ${line} is not of the form NAME=value`);
      const value = parseEnv(`VALUE=${written}`).VALUE ?? '';
      const fault = faultIn(written, value, name);
      if (fault) throw new Error(`line ${line}: ${fault}`);
      const earlier = entries.get(name);
      if (earlier && earlier.value !== value)
        throw new Error(`line ${line}: ${name} has another value on line ${earlier.line}`);
      entries.set(name, { value, line });
    }
    line += statement.split('\n').length - 1;
  }
  return entries;
}

/** Why `value` may not be all that the person meant by what they wrote. */
function faultIn(text: string, value: string, name: string): string | undefined {
  const subject = `the value of ${name}`;
  const [quote] = /^["'`]/.exec(text) ?? [];
  if (quote) {
    const end = text.indexOf(quote, 1);
    if (end < 0) return `${subject} has no closing ${quote}. ${USE_QUOTES}`;
    const rest = text.slice(end + 1);
    // Straight after the quote, or with another quote to come, a # is more likely a part of the value.
    if (rest !== '' && (!/^[ \t]+#/.test(rest) || rest.endsWith(quote)))
      return `${subject} would be cut short at a ${quote} inside it. ${USE_QUOTES}`;
    if (value === text.slice(1, end)) return undefined;
    return `${subject} holds \\n, which between double quotes would become a line break. Use single quotes, and a real line break if you mean one`;
  }
  if (/^[“”„‘’].*[“”‘’]$/.test(value)) return `${subject} is in curly quotes, which would be typed too. ${USE_QUOTES}`;
  const endsInComment = /^[ \t]+#/.test(text.slice(value.length));
  if (value === text || (endsInComment && (LIST.test(name) || !/\s/.test(value)))) return undefined;
  return `the # in ${name} may be a comment or a part of the value, so quote the value`;
}
