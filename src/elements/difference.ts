// The difference between two snapshots of one page or window.
import { clip } from '../core/text.ts';
import { selectLines, type ZonedLine } from './budget.ts';

/** The most characters of changes in one answer. */
export const MAX_CHANGE_CHARS = 5000;
/** What was removed can no longer be used, so a few short lines of it are enough. */
const MAX_REMOVED = { lines: 6, chars: 80 };

/** A value whose first `over` characters are unchanged is cut to `shown`. */
const LONG_VALUE = { over: 400, shown: 60 };

export interface DiffRules<T> {
  /** Equal for two lines that describe the same element: a DOM node, a control's id, a place on the screen. */
  identityOf(line: T): unknown;
  /** Whether the earlier line's ref no longer works, although the line reads the same. */
  hasStaleRef?(before: T, after: T): boolean;
  /** Whether an earlier line was read out of order, so that its position says nothing about a move. */
  isUnordered?(before: T): boolean;
}

interface Item<T> {
  line: T;
  index: number;
  signature: string;
  /** The name of the row that the line is in. */
  row: string | undefined;
}

/** The lines of `after` that appeared (+), changed or moved (~), then those of `before` that were removed (-). */
export function diffLines<T extends ZonedLine>(before: T[], after: T[], rules: DiffRules<T>): T[] {
  const [oldItems, newItems] = [itemsOf(before), itemsOf(after)];
  const origins = pairItems(oldItems, newItems, rules);
  const isOrdered = (old: Item<T>) => !rules.isUnordered?.(old.line);
  const inOrder = longestIncreasing(
    newItems.flatMap((item) => {
      const old = origins.get(item);
      return old && isOrdered(old) ? old.index : [];
    }),
  );
  const markOf = (item: Item<T>): ZonedLine['mark'] => {
    const old = origins.get(item);
    if (!old) return '+';
    if (old.signature !== item.signature || (isOrdered(old) && !inOrder.has(old.index))) return '~';
    return item.line.role && rules.hasStaleRef?.(old.line, item.line) ? '~' : undefined;
  };
  const kept = new Set(origins.values());
  const removed = markedLines(oldItems, (item) => (kept.has(item) ? undefined : '-'));
  const shown = (item: Item<T>) => abridged(item.line, origins.get(item)?.line);
  return [...markedLines(newItems, markOf, shown), ...withoutDescendants(removed)];
}

/** A difference as the text of an answer. `truncated` says that some of what appeared or changed did not fit. */
export function renderDifference<T extends ZonedLine>(
  lines: T[],
  render: (lines: (T | ZonedLine)[]) => string,
): { text: string; truncated: boolean } {
  const removed = lines.filter(({ mark }) => mark === '-');
  const present = selectLines(
    lines.filter(({ mark }) => mark !== '-'),
    MAX_CHANGE_CHARS,
    true,
  );
  const brief = removed
    .slice(0, MAX_REMOVED.lines)
    .map((line) => ({ ...line, name: clip(line.name, MAX_REMOVED.chars) }));
  const more = removed.length > brief.length ? `\n- … ${removed.length - brief.length} more` : '';
  return { text: render([...present.lines, ...brief]) + more, truncated: present.firstMissing !== undefined };
}

function itemsOf<T extends ZonedLine>(lines: T[]): Item<T>[] {
  let row: T | undefined;
  return lines
    .filter(({ gap }) => !gap)
    .map((line, index) => {
      const { role, name, value, states, depth } = line;
      if (role === 'row') row = line;
      else if (row && depth <= row.depth) row = undefined;
      return { line, index, signature: `${role}\0${name}\0${value}\0${states}`, row: row?.name };
    });
}

/** Finds the earlier item of each later one, trying the surest rule first. */
function pairItems<T extends ZonedLine>(before: Item<T>[], after: Item<T>[], rules: DiffRules<T>) {
  const origins = new Map<Item<T>, Item<T>>();
  const unpaired = new Set(before);
  const pair = (keyOf: (item: Item<T>) => unknown, fits: (old: Item<T>, item: Item<T>) => boolean) => {
    const candidates = Map.groupBy(unpaired, keyOf);
    for (const item of after) {
      const list = origins.has(item) ? undefined : candidates.get(keyOf(item));
      const at = list?.findIndex((old) => fits(old, item)) ?? -1;
      const [old] = (at >= 0 && list?.splice(at, 1)) || [];
      if (old && unpaired.delete(old)) origins.set(item, old);
    }
  };
  const identity = ({ line }: Item<T>) => rules.identityOf(line);
  pair(identity, (old, item) => old.signature === item.signature);
  pair(identity, (old, item) => item.line.role !== undefined && old.line.role !== undefined);
  // A part that was rendered again has new elements but the same text.
  pair(
    ({ signature, row }) => `${signature}\0${row}`,
    () => true,
  );
  pair(identity, (old, item) => old.line.role === item.line.role);
  return origins;
}

/** A changed line without what is long and has not changed: its list of options, and most of its value. */
function abridged<T extends ZonedLine>(line: T, old: T | undefined): T {
  // A field that has just been enabled is about to be used.
  if (!old || old.states?.includes('disabled')) return line;
  const states = line.states?.filter((state) => !state.startsWith('options=') || !old.states?.includes(state));
  const { value = '' } = line;
  let same = 0;
  while (same < value.length && value[same] === old.value?.[same]) same++;
  if (same <= LONG_VALUE.over) return { ...line, states };
  // The changed part is not shown by itself: cutting off what comes before it could cut into a secret.
  const place = value === old.value ? [] : [`changed_at=${same}`];
  return { ...line, states: [...(states ?? []), ...place], value: clip(value, LONG_VALUE.shown) };
}

/** The lines that get a mark, indented only under one another. */
function markedLines<T extends ZonedLine>(
  items: Item<T>[],
  markOf: (item: Item<T>) => ZonedLine['mark'],
  shown = (item: Item<T>) => item.line,
): T[] {
  const open: number[] = [];
  return items.flatMap((item) => {
    const { line } = item;
    while ((open.at(-1) ?? -1) >= line.depth) open.pop();
    const mark = markOf(item);
    return mark ? [{ ...shown(item), mark, depth: open.push(line.depth) - 1 }] : [];
  });
}

/** When a dialog, a menu or a row is removed, its content is not listed as well. */
function withoutDescendants<T extends ZonedLine>(removed: T[]): T[] {
  let containerDepth = Infinity;
  return removed.filter(({ depth, name, role = '' }) => {
    if (depth > containerDepth) return false;
    containerDepth = name || /^(menu|listbox|tooltip|dialog|toolbar)$/.test(role) ? depth : Infinity;
    return true;
  });
}

/** A longest increasing subsequence. The lines outside it are the ones that moved. */
function longestIncreasing(values: number[]): Set<number> {
  type Chain = { value: number; previous: Chain | undefined };
  const ends: Chain[] = [];
  for (const value of values) {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle]?.value ?? 0) < value) low = middle + 1;
      else high = middle;
    }
    ends[low] = { value, previous: ends[low - 1] };
  }
  const increasing = new Set<number>();
  for (let chain = ends.at(-1); chain; chain = chain.previous) increasing.add(chain.value);
  return increasing;
}
