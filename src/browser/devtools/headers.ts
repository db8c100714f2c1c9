import { DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';

export interface Header {
  name: string;
  value: string;
}

const NAME = /^[\w!#$%&'*+.^`|~-]+$/;
/** Chrome fails a request whose headers have been given one of these. */
const BROWSERS_OWN =
  /^(host|content-length|connection|keep-alive|te|trailer|transfer-encoding|upgrade|cookie2?|set-cookie|proxy-.*)$/i;

/** Trims the headers, and refuses one that is malformed. The error leaves out the value, which may be a credential. */
export function readHeaders(given: Header[]): Header[] {
  return given.map((header) => {
    const [name, value] = [header.name.trim(), header.value.trim()];
    if (!NAME.test(name))
      throw new DeskhandError('bad_argument', `headers: ${quote(clip(name, 80))} is not a header's name.`);
    if (/[\r\n\0]/.test(value))
      throw new DeskhandError('bad_argument', `headers: the value of ${name} has a line break.`);
    return { name, value };
  });
}

export function readRequestHeaders(given: Header[]): Header[] {
  const headers = readHeaders(given);
  const refused = headers.find(({ name }) => BROWSERS_OWN.test(name))?.name;
  if (refused === undefined) return headers;
  const remedy = /cookie/i.test(refused) ? 'Use browser_cookies_set.' : undefined;
  throw new DeskhandError('bad_argument', `headers: only the browser can set ${refused}.`, remedy);
}

export function valueOfHeader(headers: Header[], wanted: string): string | undefined {
  return headers.find(({ name }) => name.toLowerCase() === wanted.toLowerCase())?.value;
}

/** `headers`, after those of `defaults` that it does not replace. */
export function withDefaults(headers: Header[], defaults: Record<string, string>): Header[] {
  const kept = Object.entries(defaults).filter(([name]) => valueOfHeader(headers, name) === undefined);
  return [...kept.map(([name, value]) => ({ name, value })), ...headers];
}
