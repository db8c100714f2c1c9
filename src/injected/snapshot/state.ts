// Snapshots of the document, and what has changed since an action began.
import { clip } from '../../core/text.ts';
import { clearCheckedHosts, hasClosedShadowCandidates } from '../dom/closed-shadow-roots.ts';
import { elementOf, existingId, idOf, lastKnownElement } from '../dom/ids.ts';
import { clearListenerCache, invalidateListenersOf } from '../dom/listeners.ts';
import { roleOf } from '../dom/roles.ts';
import { addAncestors, focusedElement, isWithin, selfAndAncestors } from '../dom/tree.ts';
import type { Changes, PageLine } from '../protocol.ts';
import { changesInBackground, mutations } from '../settling/mutations.ts';
import { difference } from './difference.ts';
import { type Entry, lineForElement, lineOf } from './entry.ts';
import { pruneToViewport } from './viewport-pruning.ts';
import { modalDialog, walk } from './walk.ts';

const MOST_CHANGES = 400;
/** When a long list changes throughout, so many of its items are looked at besides those in view. */
const MOST_SIBLINGS = 5;

/** The last walk of the whole document. It serves as "before" for as long as nothing has changed since. */
let latest: { entries: Entry[]; stamp: string } | undefined;
let before: { entries: Entry[]; focused: Element | undefined; title: string; transientText?: string[] } | undefined;
/** The walk that paging reads from. */
let listing: { entries: Entry[]; key: string; most: number } | undefined;

const stamp = () => `${mutations.version} ${scrollX} ${scrollY} ${innerWidth} ${innerHeight}`;

function remember(entries: Entry[]): Entry[] {
  latest = hasClosedShadowCandidates() ? undefined : { entries, stamp: stamp() };
  return entries;
}

/** Values and styles can change with no mutation, so whatever acts on the page says so. */
export function invalidateSnapshots(): void {
  latest = undefined;
  listing = undefined;
}

function withFocus(entries: Entry[], whole: boolean): PageLine[] {
  const focused = focusedElement();
  return entries.map((entry) => {
    const states = entry.role && entry.node === focused ? [...(entry.states ?? []), 'focused'] : entry.states;
    return lineOf({ ...entry, states }, whole);
  });
}

export interface Scope {
  /** The elements to look inside. */
  within?: number[];
  whole?: boolean;
}

/** Asks again about listeners and closed shadow roots, which come and go unseen. */
export function refresh(): void {
  clearListenerCache();
  clearCheckedHosts();
}

/** Enough lines to fill `chars` with what matters most. */
export function snapshot(scope: Scope, chars: number): PageLine[] {
  const roots = scope.within?.map(elementOf);
  const entries = walk({ roots, childFilter: pruneToViewport(chars, [], true) });
  return withFocus(roots || modalDialog() ? entries : remember(entries), false);
}

export interface Listed {
  count: number;
  frames: { at: number; id: number; depth: number }[];
}

/** Prepares at least the first `lines` lines for `read`, and says which of them are frames. */
export function list(scope: Scope, lines: number, fresh: boolean): Listed {
  const key = `${mutations.version} ${scope.within} ${scope.whole}`;
  if (fresh || listing?.key !== key || (listing.most < lines && listing.entries.length >= listing.most)) {
    // Doubling keeps the cost of paging through to the end linear.
    const most = lines * 2;
    listing = { entries: walk({ roots: scope.within?.map(elementOf), whole: scope.whole, most }), key, most };
  }
  const { entries } = listing;
  if (hasClosedShadowCandidates()) listing.key = '';
  const frames = entries.flatMap(({ role, node, depth }, at) =>
    role === 'iframe' ? { at, id: idOf(node), depth } : [],
  );
  return { count: entries.length, frames };
}

export function read(from: number, to: number, chars: number, whole: boolean): PageLine[] {
  const entries: Entry[] = [];
  for (let at = from, spent = 0; at < to && spent <= chars; at++) {
    const entry = listing?.entries[at];
    if (!entry) break;
    entries.push(entry);
    spent += Math.min(entry.name.length, 300) + (entry.role?.length ?? 0) + 3;
  }
  return withFocus(entries, whole);
}

/** What is behind a modal dialog has not gone, so a difference looks there too. */
function walkAll(wanted: Node[]): Entry[] {
  return walk({ roots: [document.documentElement], childFilter: pruneToViewport(0, wanted, false) });
}

export function captureBaseline(): void {
  const entries = latest?.stamp === stamp() ? latest.entries : walkAll([]);
  before = { entries, focused: focusedElement(), title: document.title };
}

/** Call this after scrolling to an element: what the first walk passed over has only come into view, not appeared. */
export function extendBaseline(): void {
  const passedOver = new Set<Node>();
  for (const { gap = 0, node } of before?.entries ?? []) {
    for (let left = gap, at: Element | null = node; at && left > 0; left--, at = at.nextElementSibling)
      passedOver.add(at);
  }
  if (!before || passedOver.size === 0) return;
  const known = new Set(before.entries.flatMap(({ gap, node }) => (gap ? [] : node)));
  const changed = new Set<Element>();
  for (const node of mutations.touched) addAncestors(changed, node);
  const wasThere = (node: Element) => {
    const item = selfAndAncestors(node).find((element) => passedOver.has(element));
    return item !== undefined && !changed.has(item) && !known.has(node);
  };
  const more = walkAll([]).filter(({ gap, node }) => !gap && wasThere(node));
  before.entries = [...before.entries, ...more.map((entry) => ({ ...entry, late: true }))];
}

/** Call this before waiting for a timer, which may take away the only sign of the action. */
export function captureTransientText(): void {
  if (!before || before.transientText || mutations.touched.size === 0) return;
  const known = new Set(['', ...before.entries.map(({ name }) => name)]);
  before.transientText = walkAll([])
    .filter(({ name, zone, node }) => zone !== 'rest' && !known.has(name) && !changesInBackground(node))
    .slice(0, 3)
    .map(({ name }) => clip(name, 200));
}

export function clearBaseline(): void {
  before = undefined;
}

/** Undefined if nothing was marked. A move of the focus is left out when it went to `actedOn`. */
export function changesSinceBaseline(actedOn: number | undefined): Changes | undefined {
  if (!before) return undefined;
  const shown = before.entries.filter(({ gap, node }) => !gap && node.isConnected).map(({ node }) => node);
  invalidateListenersOf(mutations.touched);
  const families = [...Map.groupBy(mutations.touched, (node) => node.parentNode).values()];
  const touched = families.flatMap((nodes) => nodes.slice(0, MOST_SIBLINGS));
  const after = remember(walkAll([...shown, ...touched]));
  const changed = difference(before.entries, after);
  const unseen = after.some(({ gap }) => gap) ? mutations.touched.size - touched.length : 0;
  const restless = restlessLines(after);
  const backgroundChanges = changed.every(({ node }) => restless.has(node)) ? changed.splice(0).slice(0, 3) : [];
  const sent = changed.toSorted((a, b) => urgency(a) - urgency(b)).slice(0, MOST_CHANGES);
  const kept = new Set(sent);
  const lines = changed.filter((entry) => kept.has(entry)).map(changeLine);

  const { title } = document;
  if (title !== before.title)
    lines.unshift({ mark: '~', role: 'title', name: clip(title, 200), depth: 0, zone: 'view' });

  const focused = focusedElement();
  const target = actedOn === undefined ? undefined : lastKnownElement(actedOn);
  const expected = focused && target && (isWithin(focused, target) || isWithin(target, focused));
  if (focused && focused !== before.focused && !expected && roleOf(focused) !== 'iframe') {
    const line = lineForElement(focused);
    const listed = lines.find(({ id, mark }) => id === line.id && mark !== '-');
    if (!listed && line.role !== 'generic')
      lines.push({ ...line, mark: '~', states: [...(line.states ?? []), 'focused'] });
    else if (listed) listed.states = [...(listed.states ?? []), 'focused'];
  }
  return {
    lines,
    omitted: changed.length - sent.length + unseen,
    backgroundChanges: backgroundChanges.map(changeLine),
    transientText: before.transientText ?? [],
    canvas: after.some(({ role, zone }) => role === 'canvas' && zone !== 'rest'),
  };
}

function urgency({ mark, zone }: Entry): number {
  return (zone === 'rest' ? 2 : 0) + (mark === '-' ? 1 : 0);
}

function changeLine(entry: Entry): PageLine {
  if (entry.mark !== '-') return lineOf(entry);
  const { node, states: _states, value: _value, ...line } = entry;
  return { ...line, id: entry.role ? existingId(node) : undefined };
}

/** The elements of the lines that hold something restless. */
function restlessLines(entries: Entry[]): Set<Element> {
  const restless = [...mutations.touched].filter(changesInBackground);
  const owners = new Set(restless.length > 0 ? entries.map(({ node }) => node) : []);
  return new Set(restless.flatMap((node) => selfAndAncestors(node).find((element) => owners.has(element)) ?? []));
}
