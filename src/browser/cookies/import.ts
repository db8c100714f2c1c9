import type { App } from '../../app/app.ts';
import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import type { Browser } from '../browser.ts';
import { type Cookie, hostOfCookie, isSentTo, isUnder, type ParsedCookies, readHost } from './cookie.ts';
import { readCookieFile } from './file.ts';
import { readInstalledCookies } from './installed/domain.ts';
import { setCookies, withoutRepeats } from './jar.ts';

const FAULTS_NAMED = 5;
const DOMAINS_NAMED = 20;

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

/** The cookies of a file, or without one those of the person's own browser. */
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

/** Puts a cookieImport into a browser and counts the outcome. What went wrong is told in `notices`, without values. */
export async function applyImport(browser: Browser, cookieImport: CookieImport, notices: string[]) {
  const distinct = withoutRepeats(cookieImport.cookies);
  const fresh = distinct.filter(({ expires }) => expires === undefined || expires * 1000 > Date.now());
  const refused = new Set(await setCookies(browser, fresh));
  const faults = [
    ...cookieImport.faults,
    ...refused.values().map(({ name, domain }) => `the browser refused ${quote(clip(name, 60))} for ${domain}`),
  ];
  const named = [...new Set(faults)].slice(0, FAULTS_NAMED);
  if (faults.length > 0) notices.push(`Not imported: ${named.join('; ')}${faults.length > FAULTS_NAMED ? '; …' : '.'}`);
  return {
    imported: fresh.length - refused.size,
    expired: distinct.length - fresh.length,
    invalid: faults.length,
    other_domains: cookieImport.otherDomains,
    domains: domainsOf(fresh.filter((cookie) => !refused.has(cookie))),
    source: cookieImport.source,
  };
}

function domainsOf(cookies: Cookie[]): string[] {
  const domains = [...new Set(cookies.map(hostOfCookie))].sort();
  return domains.length > DOMAINS_NAMED ? [...domains.slice(0, DOMAINS_NAMED), '…'] : domains;
}
