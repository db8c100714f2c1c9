// Goes straight to the lines that hold some text, however long the page is.

import { SEARCH_RANK, searchRank } from '../../elements/search.ts';
import { normalizeForMatch } from '../../elements/text.ts';
import { elementOf } from '../dom/ids.ts';
import { closestItem } from '../dom/items.ts';
import { CONTROLS } from '../dom/roles.ts';
import { isWithin, selfAndAncestors } from '../dom/tree.ts';
import type { PageLine, Scope } from '../protocol.ts';
import { type Entry, lineOf } from './entry.ts';
import { MAX_ITEMS_READ, walkMatching } from './text-prefilter.ts';
import { walk } from './walk.ts';

/** The most lines shown around a match: of its row or card, or of anything else that it is in. */
const MAX_CONTEXT_LINES = { item: 24, other: 8 };
/** A search for a role cannot be prefiltered by text, so it reads this many lines. */
const MAX_LINES = 20_000;

export interface Found {
  /** The matches asked for, each with the lines around it. */
  groups: PageLine[][];
  /** How many there are in all, and how many of them are of whole words. Those come first. */
  count: number;
  whole: number;
  frames: PageLine[];
  /** The page has a virtual grid, which renders only the rows in view. */
  virtual: boolean;
}

export function find(text: string, { within }: Scope, skip: number, chars: number): Found {
  const needle = normalizeForMatch(text);
  const roots = within?.map(elementOf);
  const { entries, unread } =
    CONTROLS.has(needle) || needle === 'heading'
      ? { entries: walk({ roots, maxLines: MAX_LINES }), unread: 0 }
      : walkMatching([needle], {
          roots,
          maxItems: skip + Math.max(MAX_ITEMS_READ, chars / 30),
          goodEnough: SEARCH_RANK.words,
        });
  const ranked = entries.flatMap(({ role, name, value = '', states = [], gap }, at) => {
    const quoted = states.filter((state) => state.includes('"')).map((state) => state.slice(state.indexOf('"')));
    const rank =
      role === needle
        ? SEARCH_RANK.words
        : Math.max(SEARCH_RANK.words, searchRank([name, value, ...quoted].join(' '), needle));
    return gap || rank === Infinity ? [] : { at, rank };
  });
  const hasPhrase = ranked.some(({ rank }) => rank < SEARCH_RANK.anyOrder);
  const hits = ranked.filter(({ rank }) => !hasPhrase || rank < SEARCH_RANK.anyOrder).sort((a, b) => a.rank - b.rank);

  const covered = new Set<number>();
  const matches = hits.flatMap(({ at, rank }) => {
    if (covered.has(at)) return [];
    const range = rangeAround(entries, at).filter((index) => !covered.has(index));
    for (const index of range) covered.add(index);
    return { range, rank };
  });
  const groups: PageLine[][] = [];
  const sent = new Set<number>();
  let spent = 0;
  for (const { range } of matches.slice(skip)) {
    if (spent > chars) break;
    const indexes = [...ancestorLines(entries, range[0] ?? 0).filter((index) => !sent.has(index)), ...range];
    for (const index of indexes) sent.add(index);
    const lines = indexes.flatMap((index) => entries[index] ?? []).map((entry) => lineOf(entry));
    spent += lines.reduce((sum, { name }) => sum + name.length + 3, 0);
    groups.push(lines);
  }
  const frames = entries.filter(({ role }) => role === 'iframe').map((entry) => lineOf(entry));
  const isVirtual = ({ node, role }: Entry) =>
    role?.endsWith('grid') && Number(node.ariaRowCount) > node.querySelectorAll('[role=row],tr').length;
  return {
    virtual: entries.some(isVirtual),
    groups,
    count: matches.length + unread,
    whole: matches.filter(({ rank }) => rank === SEARCH_RANK.words).length,
    frames,
  };
}

/** The lines of the row, card or other small part that holds the line `at`. */
function rangeAround(entries: Entry[], at: number): number[] {
  const node = entries[at]?.node;
  if (!node) return [];
  const linesOf = (container: Element, most: number) => {
    const inside = (index: number) => {
      const entry = entries[index];
      return entry !== undefined && !entry.gap && isWithin(entry.node, container);
    };
    let [first, last] = [at, at];
    while (last - first < most && inside(first - 1)) first--;
    while (last - first < most && inside(last + 1)) last++;
    return last - first < most ? Array.from({ length: last - first + 1 }, (_, index) => first + index) : undefined;
  };
  const item = closestItem(node);
  const ofItem = item && linesOf(item, MAX_CONTEXT_LINES.item);
  if (ofItem) return ofItem;
  let range = [at];
  for (const container of selfAndAncestors(node)) {
    const wider = linesOf(container, MAX_CONTEXT_LINES.other);
    if (!wider) break;
    range = wider;
    if (range.length > 2) break;
  }
  // A term or a heading on its own is explained by what follows it.
  const next = entries[at + 1];
  return range.length === 1 && next && !next.gap && !CONTROLS.has(entries[at]?.role ?? '') ? [at, at + 1] : range;
}

/** The lines that the line `at` is nested in, and the header row of its table. */
function ancestorLines(entries: Entry[], at: number): number[] {
  const over: number[] = [];
  for (let index = at - 1, depth = entries[at]?.depth ?? 0; index >= 0 && depth > 0; index--) {
    const entry = entries[index];
    if (!entry || entry.depth >= depth) continue;
    depth = entry.depth;
    const first = entries[index + 1];
    const isHeader = first?.role === 'row' && first.node.querySelector('th,[role=columnheader]') && first.name;
    if (isHeader && index + 1 !== at && over[0] !== index + 1) over.unshift(index + 1);
    over.unshift(index);
  }
  return over;
}
