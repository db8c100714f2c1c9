import type { Call } from '../core/call.ts';
import { DeskhandError } from '../core/error.ts';
import { quote } from '../core/text.ts';

/** What a remembered yes is for. A yes in one profile says nothing about another. */
export function siteKey(profile: string, url: URL): string {
  return `site ${profile} ${url.origin}`;
}

/** Stops a call that runs on a remembered yes for one site from acting on another, to which its tab has since gone. */
export function assertSiteGranted({ granted }: Call, profile: string, address: string): void {
  const url = URL.parse(address);
  if (!granted || (url && granted.has(siteKey(profile, url)))) return;
  throw new DeskhandError(
    'refused',
    `The person has not agreed to actions on ${quote(url?.host || 'this page')}.`,
    'Make this step a call of its own, so that they are asked.',
  );
}
