import type { Call } from '../core/call.ts';
import { DeskhandError } from '../core/error.ts';
import { quote } from '../core/text.ts';

/** The key of an "always allow" grant: one origin in one profile. */
export function siteKey(profile: string, url: URL): string {
  return `site ${profile} ${url.origin}`;
}

/**
 * Throws if a call that was allowed by a grant for one site would now act on another, because its tab has navigated.
 */
export function assertSiteGranted({ granted }: Call, profile: string, address: string): void {
  const url = URL.parse(address);
  if (!granted || (url && granted.has(siteKey(profile, url)))) return;
  throw new DeskhandError(
    'refused',
    `The person has not agreed to actions on ${quote(url?.host || 'this page')}.`,
    'Make this step a call of its own, so that they are asked.',
  );
}
