// What an action changed: the difference between a baseline, taken before the action, and the document now.
import { clip } from '../../core/text.ts';
import { existingId, lastKnownElement } from '../dom/ids.ts';
import { invalidateListenersOf } from '../dom/listeners.ts';
import { roleOf } from '../dom/roles.ts';
import { addAncestors, focusedElement, isWithin, selfAndAncestors } from '../dom/tree.ts';
import type { Changes, PageLine } from '../protocol.ts';
import { changesInBackground, mutations } from '../settling/mutations.ts';
import { cachedWalk, cacheWalk } from './cache.ts';
import { difference } from './difference.ts';
import { type Entry, lineForElement, lineOf } from './entry.ts';
import { pruneToViewport } from './viewport-pruning.ts';
import { itemsVisitedFor, walk } from './walk.ts';

const MAX_CHANGES = 400;
/** When a whole long list changes, this many of its items are compared besides those in the viewport. */
const MAX_SIBLINGS = 5;

interface Baseline {
  entries: Entry[];
  /** These are compared even once they are out of view, or what they show would seem to have gone. */
  items: Element[];
  focused: Element | undefined;
  title: string;
  transientText?: string[];
}

let baseline: Baseline | undefined;
/** The document as it was when it was last compared with the baseline. */
let compared: Baseline | undefined;

/** Unlike a snapshot, this includes what is behind a modal dialog, which must not be reported as removed. */
function walkDocument(required: Node[]): Entry[] {
  return walk({ roots: [document.documentElement], childFilter: pruneToViewport(0, required, false) });
}

function baselineOf(entries: Entry[]): Baseline {
  return { entries, items: itemsVisitedFor(entries), focused: focusedElement(), title: document.title };
}

export function captureBaseline(): void {
  baseline = baselineOf(cachedWalk() ?? walkDocument([]));
  compared = undefined;
}

/** Goes on from what was last reported, so that a change which has come since then is not lost. */
export function advanceBaseline(): void {
  if (compared) [baseline, compared] = [compared, undefined];
  else captureBaseline();
}

export function clearBaseline(): void {
  baseline = undefined;
  compared = undefined;
}

/** The elements that the gaps of a walk stand for. */
function prunedElements(entries: Entry[]): Set<Element> {
  const pruned = new Set<Element>();
  for (const { gap = 0, node } of entries) {
    for (let left = gap, at: Element | null = node; at && left > 0; left--, at = at.nextElementSibling) pruned.add(at);
  }
  return pruned;
}

/** Call this after scrolling to an element, so that lines which only scrolled into view are not reported as new. */
export function extendBaseline(): void {
  const pruned = prunedElements(baseline?.entries ?? []);
  if (!baseline || pruned.size === 0) return;
  const known = new Set(baseline.entries.flatMap(({ gap, node }) => (gap ? [] : node)));
  const changed = new Set<Element>();
  for (const node of mutations.touched) addAncestors(changed, node);
  const existedBefore = (node: Element) => {
    const item = selfAndAncestors(node).find((element) => pruned.has(element));
    return item !== undefined && !changed.has(item) && !known.has(node);
  };
  const revealed = walkDocument([]).filter(({ gap, node }) => !gap && existedBefore(node));
  baseline.entries = [...baseline.entries, ...revealed.map((entry) => ({ ...entry, late: true }))];
}

/** Call this before waiting for a timer, which may remove the action's only visible result, such as "Copied!". */
export function captureTransientText(): void {
  if (!baseline || baseline.transientText || mutations.touched.size === 0) return;
  const known = new Set(['', ...baseline.entries.map(({ name }) => name)]);
  baseline.transientText = walkDocument([])
    .filter(({ name, zone, node }) => zone !== 'rest' && !known.has(name) && !changesInBackground(node))
    .slice(0, 3)
    .map(({ name }) => clip(name, 200));
}

/** Undefined if there is no baseline. A focus change is not reported if the focus went to `actedOn`. */
export function changesSinceBaseline(actedOn: number | undefined): Changes | undefined {
  if (!baseline) return undefined;
  const remaining = baseline.entries.filter(({ gap, node }) => !gap && node.isConnected).map(({ node }) => node);
  invalidateListenersOf(mutations.touched);
  const siblingGroups = [...Map.groupBy(mutations.touched, (node) => node.parentNode).values()];
  const sampled = siblingGroups.flatMap((nodes) => nodes.slice(0, MAX_SIBLINGS));
  const after = cacheWalk(walkDocument([...remaining, ...baseline.items, ...sampled]));
  const changed = difference(baseline.entries, after);
  // Listing what a long page's gaps stand for takes time, so it is done only if some change was not sampled.
  const skipped = prunedElements(mutations.touched.size > sampled.length ? after : []);
  const isSkipped = (node: Node) =>
    selfAndAncestors(node).some((element) => skipped.has(element) && element.checkVisibility());
  const notCompared = skipped.size > 0 ? [...mutations.touched].filter(isSkipped).length : 0;
  const noisy = elementsChangingInBackground(after);
  const background = changed.every(({ node }) => noisy.has(node)) ? changed.splice(0).slice(0, 3) : [];
  const reported = new Set(changed.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, MAX_CHANGES));
  const lines = changed.filter((entry) => reported.has(entry)).map(changeLine);

  const { title } = document;
  compared = baselineOf(after);
  if (title !== baseline.title)
    lines.unshift({ mark: '~', role: 'title', name: clip(title, 200), depth: 0, zone: 'view' });
  addFocusChange(lines, baseline.focused, actedOn === undefined ? undefined : lastKnownElement(actedOn));
  return {
    lines,
    omitted: changed.length - reported.size + notCompared,
    backgroundChanges: background.map(changeLine),
    transientText: baseline.transientText ?? [],
    canvas: after.some(({ role, zone }) => role === 'canvas' && zone !== 'rest'),
  };
}

function addFocusChange(lines: PageLine[], previous: Element | undefined, target: Element | undefined): void {
  const focused = focusedElement();
  if (!focused || focused === previous || roleOf(focused) === 'iframe') return;
  if (target && (isWithin(focused, target) || isWithin(target, focused))) return;
  const line = lineForElement(focused);
  const listed = lines.find(({ id, mark }) => id === line.id && mark !== '-');
  if (listed) listed.states = [...(listed.states ?? []), 'focused'];
  else if (line.role !== 'generic') lines.push({ ...line, mark: '~', states: [...(line.states ?? []), 'focused'] });
}

/** Lower ranks are kept first: changes in the viewport before others, and additions before removals. */
function rankOf({ mark, zone }: Entry): number {
  return (zone === 'rest' ? 2 : 0) + (mark === '-' ? 1 : 0);
}

function changeLine(entry: Entry): PageLine {
  if (entry.mark !== '-') return lineOf(entry);
  const { node, states: _states, value: _value, namesakes: _namesakes, ...line } = entry;
  return { ...line, id: entry.role ? existingId(node) : undefined };
}

/** The elements of those lines that contain a node which changes by itself, such as a clock. */
function elementsChangingInBackground(entries: Entry[]): Set<Element> {
  const nodes = [...mutations.touched].filter(changesInBackground);
  const listed = new Set(nodes.length > 0 ? entries.map(({ node }) => node) : []);
  return new Set(nodes.flatMap((node) => selfAndAncestors(node).find((element) => listed.has(element)) ?? []));
}
