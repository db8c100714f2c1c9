// The difference between two walks of one document.

import { existingId, isRecycled } from '../dom/ids.ts';
import type { Entry } from './entry.ts';

function signatureOf({ role, name, value, states }: Entry): string {
  return `${role}\0${name}\0${value}\0${states}`;
}

/** `row` is the name of the row that a line is in. */
function itemsOf(entries: Entry[]) {
  let row: Entry | undefined;
  return entries
    .filter(({ gap }) => !gap)
    .map((entry, index) => {
      if (entry.role === 'row') row = entry;
      else if (row && entry.depth <= row.depth) row = undefined;
      return { entry, index, signature: signatureOf(entry), row: row?.name };
    });
}

/** The lines of `after` that appeared, changed or moved, then those of `before` that are gone, each with its mark. */
export function difference(allBefore: Entry[], allAfter: Entry[]): Entry[] {
  const [before, after] = [itemsOf(allBefore), itemsOf(allAfter)];
  type Item = (typeof before)[number];
  const origins = new Map<Item, Item>();
  const left = new Set(before);
  const pair = (keyOf: (item: Item) => unknown, fits: (old: Item, item: Item) => boolean) => {
    const candidates = Map.groupBy(left, keyOf);
    for (const item of after) {
      const list = origins.has(item) ? undefined : candidates.get(keyOf(item));
      const at = list?.findIndex((old) => fits(old, item)) ?? -1;
      const [old] = (at >= 0 && list?.splice(at, 1)) || [];
      if (old && left.delete(old)) origins.set(item, old);
    }
  };
  const nodeOf = ({ entry }: Item) => entry.node;
  pair(nodeOf, (old, item) => old.signature === item.signature);
  pair(nodeOf, (old, item) => item.entry.role !== undefined && old.entry.role !== undefined);
  // What was drawn again with new elements reads as it did.
  pair(
    ({ signature, row }) => `${signature}\0${row}`,
    () => true,
  );
  pair(nodeOf, (old, item) => old.entry.role === item.entry.role);

  const inOrder = longestRising(
    [...after].flatMap((item) => (origins.get(item)?.entry.late ? [] : (origins.get(item)?.index ?? []))),
  );
  const markOf = (item: Item): Entry['mark'] => {
    const old = origins.get(item);
    if (!old) return '+';
    if (old.signature !== item.signature || !(old.entry.late || inOrder.has(old.index))) return '~';
    if (!item.entry.role) return undefined;
    // The line reads the same, but the ref that was given for it is dead.
    const renewed = old.entry.node === item.entry.node ? isRecycled(old.entry.node) : existingId(old.entry.node);
    return renewed ? '~' : undefined;
  };
  const present = after.map((item) => ({ ...item.entry, mark: markOf(item) }));
  const gone = before.map((item) => ({ ...item.entry, mark: left.has(item) ? ('-' as const) : undefined }));
  return [...markedOnly(present), ...withoutParts(markedOnly(gone))];
}

/** That a dialog, a menu or a row has gone says enough about what was in it. */
function withoutParts(gone: Entry[]): Entry[] {
  let whole = Infinity;
  return gone.filter(({ depth, name, role = '' }) => {
    if (depth > whole) return false;
    whole = name || /^(menu|listbox|tooltip|dialog)$/.test(role) ? depth : Infinity;
    return true;
  });
}

/** The marked lines, indented only under one another. */
function markedOnly(entries: Entry[]): Entry[] {
  const open: number[] = [];
  return entries.flatMap((entry) => {
    while ((open.at(-1) ?? -1) >= entry.depth) open.pop();
    if (!entry.mark) return [];
    return { ...entry, depth: open.push(entry.depth) - 1 };
  });
}

/** A longest rising subsequence: what lies outside it has moved. */
function longestRising(values: number[]): Set<number> {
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
  const rising = new Set<number>();
  for (let chain = ends.at(-1); chain; chain = chain.previous) rising.add(chain.value);
  return rising;
}
