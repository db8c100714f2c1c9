// Keeps the last walk of the whole document, so that an action can use it as its baseline without walking again.
import { hasClosedShadowCandidates } from '../dom/closed-shadow-roots.ts';
import { mutations } from '../settling/mutations.ts';
import type { Entry } from './entry.ts';

let cached: { entries: Entry[]; key: string } | undefined;

const currentKey = () => `${mutations.version} ${scrollX} ${scrollY} ${innerWidth} ${innerHeight}`;

/** A walk that may have missed a closed shadow root is not kept. Returns `entries`. */
export function cacheWalk(entries: Entry[]): Entry[] {
  cached = hasClosedShadowCandidates() ? undefined : { entries, key: currentKey() };
  return entries;
}

/** The last walk, unless the document has changed, scrolled or been resized since. */
export function cachedWalk(): Entry[] | undefined {
  return cached?.key === currentKey() ? cached.entries : undefined;
}

export function clearWalkCache(): void {
  cached = undefined;
}
