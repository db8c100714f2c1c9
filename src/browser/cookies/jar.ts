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
  await offer(browser, cookies);
  // Chrome also drops cookies without a word: one that is too large, or for a public suffix.
  const kept = new Map((await getCookies(browser)).map((cookie) => [slotOf(cookie), cookie.value]));
  return cookies.filter((cookie) => kept.get(slotOf(cookie)) !== cookie.value);
}

/** Of two cookies for one slot the later counts, as it would in a browser. */
export function withoutRepeats(cookies: Cookie[]): Cookie[] {
  return [...new Map(cookies.map((cookie) => [slotOf(cookie), cookie])).values()];
}

/** Whether a request to `url` carries the cookie, by its domain, path and secure flag. */
export function matchesUrl(cookie: Cookie, { hostname, pathname, protocol }: URL): boolean {
  const secure = protocol === 'https:' || /^(.*\.)?localhost$|^127\.[\d.]+$|^\[::1\]$/.test(hostname);
  const onPath = pathname === cookie.path || pathname.startsWith(cookie.path.replace(/\/?$/, '/'));
  return isSentTo(cookie, hostname) && onPath && (secure || !cookie.secure);
}

/** One invalid cookie makes Chrome refuse a whole list, so a refused list is halved until that one stands alone. */
async function offer(browser: Browser, cookies: Cookie[]): Promise<void> {
  try {
    await browser.session.send('Storage.setCookies', { cookies, browserContextId: browser.contextId });
  } catch (error) {
    if (!(error instanceof CdpError)) throw error;
    const half = cookies.length >> 1;
    if (half > 0) await Promise.all([offer(browser, cookies.slice(0, half)), offer(browser, cookies.slice(half))]);
  }
}

function slotOf(cookie: Cookie): string {
  // A host with no subdomains to speak of, such as localhost, keeps no leading dot.
  const domain = hostOfCookie(cookie).includes('.') ? cookie.domain : hostOfCookie(cookie);
  return JSON.stringify([cookie.name, domain, cookie.path, cookie.partitionKey?.topLevelSite]);
}

function fromProtocol(cookie: Protocol.Network.Cookie): Cookie {
  const { name, value, domain, path, secure, httpOnly, sameSite, partitionKey } = cookie;
  const expires = cookie.session ? undefined : Math.floor(cookie.expires);
  return { name, value, domain, path, secure, httpOnly, sameSite, expires, partitionKey };
}
