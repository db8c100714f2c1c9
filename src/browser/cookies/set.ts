import { DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import type { Browser } from '../browser.ts';
import { type Cookie, hostOfCookie } from './cookie.ts';
import { readDomain } from './import.ts';
import { getCookies, setCookies } from './jar.ts';

export interface SetCookieOptions {
  name: string;
  value: string;
  domain?: string;
  path?: string;
}

/** Sets one cookie, by default for the host of `pageUrl`. One that is already there keeps its flags and its expiry. */
export async function setCookie(
  browser: Browser,
  options: SetCookieOptions,
  pageUrl: string | undefined,
): Promise<Cookie> {
  const { name, path = '/' } = options;
  const host = options.domain === undefined ? URL.parse(pageUrl ?? '')?.hostname : readDomain(options.domain);
  if (!host) throw new DeskhandError('bad_argument', 'No site is open to set the cookie for.', 'Give domain.');
  if (!path.startsWith('/')) {
    throw new DeskhandError('bad_argument', `path: expected it to start with /, got ${quote(clip(path, 80))}.`);
  }
  const value = browser.app.secrets.fill(options.value, { host }).trim();
  const existing = (await getCookies(browser)).find(
    (cookie) => cookie.name === name && hostOfCookie(cookie) === host && cookie.path === path && !cookie.partitionKey,
  );
  const prefixed = /^__(Secure|Host)-/.test(name);
  // As in a Set-Cookie header, an explicit domain includes its subdomains. An IP address has none.
  const withSubdomains = options.domain !== undefined && !name.startsWith('__Host-') && /\.[a-z][^.]*$/.test(host);
  const cookie = {
    name,
    domain: withSubdomains ? `.${host}` : host,
    path,
    secure: prefixed,
    httpOnly: false,
    ...existing,
    value,
  };
  if ((await setCookies(browser, [cookie])).length === 0) return cookie;
  throw new DeskhandError(
    'bad_argument',
    `The browser refused the cookie ${quote(clip(name, 60))} for ${host}.`,
    'A name holds no = or ;, a value no ; or line break, and both together at most 4096 bytes.',
  );
}
