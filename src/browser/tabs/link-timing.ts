// A link that is opened with the middle button or a modifier key gets a tab with no `openerId`. Only its timing shows
// which page it came from.
import type { Protocol } from 'devtools-protocol';

/** A tab that opens this soon after a link asked for one is taken to be that link's. */
export const LINK_MS = 3_000;

/** A blank tab or a browser page did not come from a link. */
export function mayBeLinkTab({ url }: Protocol.Target.TargetInfo): boolean {
  return !/^(about|chrome|edge|brave):/.test(url);
}
