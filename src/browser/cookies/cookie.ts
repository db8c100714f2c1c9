import type { Protocol } from 'devtools-protocol';

/** A cookie from any source, in the form that Chrome takes. */
export interface Cookie {
  name: string;
  value: string;
  /** With a leading dot it covers subdomains; without, that host alone. */
  domain: string;
  path: string;
  secure: boolean;
  httpOnly: boolean;
  sameSite?: Protocol.Network.CookieSameSite;
  /** Seconds since 1970. A cookie without it lasts for the session. */
  expires?: number;
  partitionKey?: Protocol.Network.CookiePartitionKey;
}

/**
 * The cookies of a file or database. `faults` has the position and reason of each unreadable entry, never its value.
 */
export interface ParsedCookies {
  cookies: Cookie[];
  faults: string[];
}

export function hostOfCookie({ domain }: Pick<Cookie, 'domain'>): string {
  return domain.replace(/^\./, '');
}

/** Whether the cookie belongs to `domain` or to one of its subdomains. */
export function isUnder(cookie: Pick<Cookie, 'domain'>, domain: string): boolean {
  return `.${hostOfCookie(cookie)}`.endsWith(`.${domain}`);
}

/** Whether a browser sends the cookie to `host`. */
export function isSentTo(cookie: Pick<Cookie, 'domain'>, host: string): boolean {
  return cookie.domain.startsWith('.') ? `.${host}`.endsWith(cookie.domain) : cookie.domain === host;
}

/** The host in `Example.com`, `.example.com`, `*.example.com` or `https://example.com:8443/login`, if it is one. */
export function readHost(text: string): string | undefined {
  const bare = text.trim().replace(/^([a-z][a-z\d+.-]*:\/\/)?\*?\.?/i, '');
  return URL.parse(`http://${bare}`)?.hostname;
}
