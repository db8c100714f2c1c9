import type { App } from '../../app/app.ts';
import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import type { Browser } from '../browser.ts';
import { type Cookie, hostOfCookie, isSentTo, isUnder, type ParsedCookies, readHost } from './cookie.ts';
import { readCookieFile } from './file.ts';
import { readInstalledCookies } from './installed/domain.ts';
import { deduplicate, setCookies } from './jar.ts';

const MAX_LISTED_FAULTS = 5;
const MAX_LISTED_DOMAINS = 20;

export interface CookieImport extends ParsedCookies {
  source: string;
  /** How many of the source's cookies are for other domains than the one asked for. */
  otherDomains: number;
}

export function readDomain(given: string): string {
  const host = readHost(given);
  if (host) return host;
  throw new DeskhandError(
    'bad_argument',
    `domain: expected a host such as example.com, got ${quote(clip(given, 80))}.`,
  );
}

/** Reads the cookies to import: from `file`, or else from the user's installed browser. */
export async function readImport(
  from: { file?: string; domain?: string },
  app: App,
  call: Call,
): Promise<CookieImport> {
  const domain = from.domain && readDomain(from.domain);
  if (from.file === undefined) {
    if (!domain) throw new DeskhandError('bad_argument', "Give file, or domain to read the person's own browser.");
    return { ...(await readInstalledCookies(domain, app.settings, call.deadline.signal)), otherDomains: 0 };
  }
  const source = await app.files.readable(from.file);
  const { cookies: all, faults } = await readCookieFile(source);
  const cookies = domain ? all.filter((cookie) => isUnder(cookie, domain) || isSentTo(cookie, domain)) : all;
  if (cookies.length === 0) {
    throw new DeskhandError(
      'not_found',
      `${quote(source)} has no cookies for ${domain}, only for ${domainsOf(all).join(', ')}.`,
    );
  }
  return { cookies, faults, source, otherDomains: all.length - cookies.length };
}

/** Sets the cookies and returns the counts. Failures are added to `notices`, without cookie values. */
export async function applyImport(browser: Browser, cookieImport: CookieImport, notices: string[]) {
  const distinct = deduplicate(cookieImport.cookies);
  const unexpired = distinct.filter(({ expires }) => expires === undefined || expires * 1000 > Date.now());
  const refused = new Set(await setCookies(browser, unexpired));
  const faults = [
    ...cookieImport.faults,
    ...refused.values().map(({ name, domain }) => `the browser refused ${quote(clip(name, 60))} for ${domain}`),
  ];
  const named = [...new Set(faults)].slice(0, MAX_LISTED_FAULTS);
  if (faults.length > 0)
    notices.push(`Not imported: ${named.join('; ')}${faults.length > MAX_LISTED_FAULTS ? '; …' : '.'}`);
  return {
    imported: unexpired.length - refused.size,
    expired: distinct.length - unexpired.length,
    invalid: faults.length,
    other_domains: cookieImport.otherDomains,
    domains: domainsOf(unexpired.filter((cookie) => !refused.has(cookie))),
    source: cookieImport.source,
  };
}

function domainsOf(cookies: Cookie[]): string[] {
  const domains = [...new Set(cookies.map(hostOfCookie))].sort();
  return domains.length > MAX_LISTED_DOMAINS ? [...domains.slice(0, MAX_LISTED_DOMAINS), '…'] : domains;
}
