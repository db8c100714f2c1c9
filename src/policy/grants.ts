// Sites as the places of `--confirm ask`.
import type { Call } from '../core/call.ts';
import { quote } from '../core/text.ts';
import { assertApproved, type Place } from './approval.ts';

/** The origin of a page, which for a `blob:` address is that of its maker. Blank and `data:` pages have none. */
function originOf(address: string | undefined): URL | null {
  return URL.parse(URL.parse(address ?? '')?.origin ?? '');
}

/** One origin in one profile. */
export function sitePlace(profile: string, address: string | undefined): Place {
  const url = originOf(address);
  const key = `site ${profile} ${url?.origin}`;
  const inProfile = profile === 'default' ? '' : ` in the profile ${quote(profile)}`;
  return url
    ? { key, where: `on ${url.host}${inProfile}`, label: url.host + inProfile }
    : { key, where: inProfile.trim() };
}

/** Throws if a step would act on a site other than the one that it was approved for, because its tab has navigated. */
export function assertSiteGranted(call: Call, profile: string, address: string): void {
  assertApproved(call, sitePlace(profile, address).key, quote(originOf(address)?.host ?? 'this page'));
}
