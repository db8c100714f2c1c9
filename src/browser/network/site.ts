import { loadShipped } from '../../core/shipped/runtime.ts';
import type getDomain from './public-suffixes.ts';

let domainOf: typeof getDomain | undefined;

/** Whether two URLs have the same registrable domain. As in Chrome, `a.github.io` and `b.github.io` are two sites. */
export function isSameSite(one: string, other: string): boolean {
  const [first = '', second = ''] = [one, other].map((url) => URL.parse(url)?.hostname);
  if (first === second) return true;
  // Most pairs differ in their last two labels, and need no look at the list.
  if (lastTwoLabels(first) !== lastTwoLabels(second)) return false;
  return siteOf(first) === siteOf(second);
}

function lastTwoLabels(hostname: string): string {
  return hostname.split('.').slice(-2).join('.');
}

/** An IP address, or a name that is itself a public suffix, is its own site. */
function siteOf(hostname: string): string {
  domainOf ??= (loadShipped('public-suffixes.lib.cjs') as { default: typeof getDomain }).default;
  return domainOf(hostname, { allowPrivateDomains: true }) ?? hostname;
}
