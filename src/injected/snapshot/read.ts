// Snapshots of the document: either the most useful lines, or all lines a page at a time.
import { clearCheckedHosts, hasClosedShadowCandidates } from '../dom/closed-shadow-roots.ts';
import { elementOf, idOf } from '../dom/ids.ts';
import { clearListenerCache } from '../dom/listeners.ts';
import { focusedElement } from '../dom/tree.ts';
import type { PageLine, Scope } from '../protocol.ts';
import { mutations } from '../settling/mutations.ts';
import { cacheWalk, clearWalkCache } from './cache.ts';
import { type Entry, lineOf, MAX_LENGTH } from './entry.ts';
import { pruneToViewport } from './viewport-pruning.ts';
import { modalDialog, walk } from './walk.ts';

/** The walk that `readLines` pages through. */
let paged: { entries: Entry[]; key: string; maxLines: number } | undefined;

/** Call this on every action: values and styles can change without a DOM mutation. */
export function invalidateSnapshots(): void {
  clearWalkCache();
  paged = undefined;
}

/** Makes the next walk check again for listeners and closed shadow roots, which are added without a DOM mutation. */
export function clearElementCaches(): void {
  clearListenerCache();
  clearCheckedHosts();
}

/** The first `chars` characters of lines, the lines in the viewport, and the page's outline. */
export function snapshot(scope: Scope, chars: number): PageLine[] {
  const roots = scope.within?.map(elementOf);
  const entries = walk({ roots, childFilter: pruneToViewport(chars, [], true) });
  return toLines(roots || modalDialog() ? entries : cacheWalk(entries), false);
}

export interface PreparedLines {
  count: number;
  /** The lines that are iframes. `at` is the line's index. */
  frames: { at: number; id: number; depth: number }[];
}

/** Prepares at least the first `minLines` lines for `readLines`. */
export function prepareLines(scope: Scope, minLines: number, fresh: boolean): PreparedLines {
  const key = `${mutations.version} ${scope.within} ${scope.whole}`;
  if (fresh || paged?.key !== key || (paged.maxLines < minLines && paged.entries.length >= paged.maxLines)) {
    // Doubling keeps the cost of paging through to the end linear.
    const maxLines = minLines * 2;
    const entries = walk({ roots: scope.within?.map(elementOf), whole: scope.whole, maxLines });
    paged = { entries, key, maxLines };
  }
  const { entries } = paged;
  if (hasClosedShadowCandidates()) paged.key = '';
  const frames = entries.flatMap(({ role, node, depth }, at) =>
    role === 'iframe' ? { at, id: idOf(node), depth } : [],
  );
  return { count: entries.length, frames };
}

/** The prepared lines from `from` up to `to`, stopping once they fill about `chars` characters. */
export function readLines(from: number, to: number, chars: number, whole: boolean): PageLine[] {
  const entries: Entry[] = [];
  for (let at = from, used = 0; at < to && used <= chars; at++) {
    const entry = paged?.entries[at];
    if (!entry) break;
    entries.push(entry);
    used += Math.min(entry.name.length, MAX_LENGTH.name) + (entry.role?.length ?? 0) + 3;
  }
  return toLines(entries, whole);
}

function toLines(entries: Entry[], whole: boolean): PageLine[] {
  const focused = focusedElement();
  return entries.map((entry) => {
    const states = entry.role && entry.node === focused ? [...(entry.states ?? []), 'focused'] : entry.states;
    return lineOf({ ...entry, states }, whole);
  });
}
