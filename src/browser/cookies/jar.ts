import type { Protocol } from 'devtools-protocol';
import type { Browser } from '../browser.ts';
import { CdpError } from '../cdp/transport.ts';
import { type Cookie, hostOfCookie, isSentTo } from './cookie.ts';

/** Every cookie of a browser's profile. */
export async function getCookies({ session, contextId }: Browser): Promise<Cookie[]> {
  const { cookies } = await session.send('Storage.getCookies', { browserContextId: contextId });
  return cookies.filter(({ partitionKeyOpaque }) => !partitionKeyOpaque).map(fromProtocol);
}

/** Sets the cookies, and returns those that the browser did not keep. */
export async function setCookies(browser: Browser, cookies: Cookie[]): Promise<Cookie[]> {
  await setValidCookies(browser, cookies);
  // Read them back: Chrome silently drops a cookie that is too large or is set for a public suffix.
  const kept = new Map((await getCookies(browser)).map((cookie) => [cookieKey(cookie), cookie.value]));
  return cookies.filter((cookie) => kept.get(cookieKey(cookie)) !== cookie.value);
}

/** Keeps the last of the cookies with the same name, domain, path and partition, as a browser would. */
export function deduplicate(cookies: Cookie[]): Cookie[] {
  return [...new Map(cookies.map((cookie) => [cookieKey(cookie), cookie])).values()];
}

/** Whether a request to `url` carries the cookie, by its domain, path and secure flag. */
export function matchesUrl(cookie: Cookie, { hostname, pathname, protocol }: URL): boolean {
  const secure = protocol === 'https:' || /^(.*\.)?localhost$|^127\.[\d.]+$|^\[::1\]$/.test(hostname);
  const onPath = pathname === cookie.path || pathname.startsWith(cookie.path.replace(/\/?$/, '/'));
  return isSentTo(cookie, hostname) && onPath && (secure || !cookie.secure);
}

/** One invalid cookie makes Chrome reject the whole list, so bisect a rejected list to set the valid ones. */
async function setValidCookies(browser: Browser, cookies: Cookie[]): Promise<void> {
  try {
    await browser.session.send('Storage.setCookies', { cookies, browserContextId: browser.contextId });
  } catch (error) {
    if (!(error instanceof CdpError)) throw error;
    const half = cookies.length >> 1;
    if (half > 0)
      await Promise.all([
        setValidCookies(browser, cookies.slice(0, half)),
        setValidCookies(browser, cookies.slice(half)),
      ]);
  }
}

function cookieKey(cookie: Cookie): string {
  // Chrome stores a single-label host, such as localhost, without the leading dot.
  const domain = hostOfCookie(cookie).includes('.') ? cookie.domain : hostOfCookie(cookie);
  return JSON.stringify([cookie.name, domain, cookie.path, cookie.partitionKey?.topLevelSite]);
}

function fromProtocol(cookie: Protocol.Network.Cookie): Cookie {
  const { name, value, domain, path, secure, httpOnly, sameSite, partitionKey } = cookie;
  const expires = cookie.session ? undefined : Math.floor(cookie.expires);
  return { name, value, domain, path, secure, httpOnly, sameSite, expires, partitionKey };
}
