import { readFile, stat } from 'node:fs/promises';
import { type ParseError, parse } from 'jsonc-parser';
import { DeskhandError, messageOf } from '../../core/error.ts';
import { quote } from '../../core/text.ts';
import type { ParsedCookies } from './cookie.ts';
import { parseJsonExport } from './json.ts';
import { parseNetscape } from './netscape.ts';

/** Chrome keeps some 3,300 cookies of up to 4 KB. */
const MOST_BYTES = 20_000_000;
const MOST_COOKIES = 50_000;
const FORMATS = 'Export the cookies as cookies.txt (Netscape format) or as JSON, in UTF-8.';

export async function readCookieFile(path: string): Promise<ParsedCookies> {
  if ((await stat(path)).size > MOST_BYTES) {
    throw new DeskhandError('limit', `${quote(path)} is over ${MOST_BYTES / 1e6} MB, the limit for a cookie file.`);
  }
  const bytes = await readFile(path);
  try {
    return parseCookies(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (cause) {
    throw new DeskhandError('bad_argument', `Cannot read cookies from ${quote(path)}: ${messageOf(cause)}.`, FORMATS);
  }
}

/** Throws unless the text holds at least one cookie. No message repeats the text, which may be a credential. */
export function parseCookies(saved: string): ParsedCookies {
  // The fence of a chat's code block, if it was copied from one.
  const text = saved.replace(/^```\w*$/gm, '');
  const found = /^\s*(\{|\/[/*]|\[(?![\da-f:]+\]\s))/i.test(text)
    ? parseJsonExport(parseJson(text))
    : parseNetscape(text);
  if (found.cookies.length === 0) throw new Error(found.faults[0] ?? 'it holds none');
  if (found.cookies.length > MOST_COOKIES) throw new Error(`it holds more than ${MOST_COOKIES}, the limit`);
  return found;
}

/** An export that was trimmed by hand often has a comma too many, or a comment. */
function parseJson(text: string): unknown {
  const faults: ParseError[] = [];
  const data: unknown = parse(text, faults, { allowTrailingComma: true });
  if (faults[0]) throw new Error(`it is not valid JSON at line ${text.slice(0, faults[0].offset).split('\n').length}`);
  return data;
}
