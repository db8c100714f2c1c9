import { readFile, stat } from 'node:fs/promises';
import { type ParseError, parse } from 'jsonc-parser';
import { DeskhandError, messageOf } from '../../core/error.ts';
import { quote } from '../../core/text.ts';
import type { ParsedCookies } from './cookie.ts';
import { parseJsonExport } from './json.ts';
import { parseNetscape } from './netscape.ts';

/** Well above a full profile: Chrome keeps about 3,300 cookies of up to 4 KB each. */
const MAX_BYTES = 20_000_000;
const MAX_COOKIES = 50_000;
const FORMATS = 'Export the cookies as cookies.txt (Netscape format) or as JSON, in UTF-8.';

export async function readCookieFile(path: string): Promise<ParsedCookies> {
  if ((await stat(path)).size > MAX_BYTES) {
    throw new DeskhandError('limit', `${quote(path)} is over ${MAX_BYTES / 1e6} MB, the limit for a cookie file.`);
  }
  const bytes = await readFile(path);
  try {
    return parseCookies(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (cause) {
    throw new DeskhandError('bad_argument', `Cannot read cookies from ${quote(path)}: ${messageOf(cause)}.`, FORMATS);
  }
}

/** Throws unless the text holds at least one cookie. Errors never quote the text, which may hold credentials. */
export function parseCookies(saved: string): ParsedCookies {
  // Drop Markdown code fences, in case the text was copied from a chat.
  const text = saved.replace(/^```\w*$/gm, '');
  const found = /^\s*(\{|\/[/*]|\[(?![\da-f:]+\]\s))/i.test(text)
    ? parseJsonExport(parseJson(text))
    : parseNetscape(text);
  if (found.cookies.length === 0) throw new Error(found.faults[0] ?? 'it holds none');
  if (found.cookies.length > MAX_COOKIES) throw new Error(`it holds more than ${MAX_COOKIES}, the limit`);
  return found;
}

/** Allows trailing commas and comments, which are common in exports edited by hand. */
function parseJson(text: string): unknown {
  const faults: ParseError[] = [];
  const data: unknown = parse(text, faults, { allowTrailingComma: true });
  if (faults[0]) throw new Error(`it is not valid JSON at line ${text.slice(0, faults[0].offset).split('\n').length}`);
  return data;
}
