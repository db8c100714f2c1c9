// A walk that skips the items of a long list in which some text cannot be found.
import { SEARCH_RANK, searchRank } from '../../elements/search.ts';
import { normalizeForMatch } from '../../elements/text.ts';
import { nameOf } from '../dom/names.ts';
import { queryAll, rootsIn, selfAndAncestors } from '../dom/tree.ts';
import { fieldValueOf } from '../dom/values.ts';
import type { Entry } from './entry.ts';
import { type ChildFilter, LONG_LIST } from './viewport-pruning.ts';
import { walk } from './walk.ts';

/** The most items of one list that are read for one text, the closest matches first. */
export const MAX_ITEMS_READ = 300;
const NAME_ATTRIBUTES = ['aria-label', 'title', 'alt', 'placeholder'];

export interface PrefilterOptions {
  roots?: Element[];
  maxItems?: number;
  /** Matches of this rank or better count as equal, and keep their order. */
  goodEnough?: number;
}

/**
 * Of a long list, walks the items that may hold any of `needles`, which have been through `normalizeForMatch`.
 * `unread` counts the items that hold the first needle but were too many to read.
 */
export function walkMatching(needles: string[], options: PrefilterOptions = {}): { entries: Entry[]; unread: number } {
  const pickers = needles.map((needle) => itemPicker(needle, options));
  let unread = 0;
  const childFilter: ChildFilter = (children) => {
    if (children.length <= LONG_LIST) return undefined;
    const picks = pickers.map((pick) => pick(children));
    unread += picks[0]?.unread ?? 0;
    const items = picks.flatMap((pick) => pick.items);
    // The first may be a table's header, and a heading or a term is explained by what follows it.
    const follower = ({ localName, nextElementSibling: next }: Element) =>
      next?.localName === localName ? null : next;
    const kept = new Set([children[0], ...items, ...items.map(follower)]);
    return (child) => kept.has(child);
  };
  return { entries: walk({ roots: options.roots, childFilter }), unread };
}

/** Makes the function that picks, from the items of a list, those that may hold `needle`. */
function itemPicker(needle: string, { roots, maxItems = MAX_ITEMS_READ, goodEnough = 0 }: PrefilterOptions) {
  const words = needle.match(/[\p{L}\p{N}]+/gu) ?? [needle];
  const holds = (text: string) => {
    const normalized = /[^\s -~]/.test(text) ? normalizeForMatch(text) : text.toLowerCase();
    return words.every((word) => normalized.includes(word));
  };
  const rankOf = (text: string) => (holds(text) ? Math.min(SEARCH_RANK.anyOrder, searchRank(text, needle)) : Infinity);
  let indirect: Map<Element, number> | undefined;
  return (children: Element[]): { items: Element[]; unread: number } => {
    indirect ??= indirectMatches(roots ?? [document], words, rankOf);
    const ranks = indirect;
    const items = children.filter((child) => ranks.has(child) || holds(child.textContent));
    if (items.length <= maxItems) return { items, unread: 0 };
    const ranked = items
      .filter((item) => item.checkVisibility() || getComputedStyle(item).display === 'contents')
      .map((item) => {
        const best = bestRankIn(item, rankOf, ranks.get(item) ?? SEARCH_RANK.anyOrder, goodEnough);
        return { item, rank: Math.max(goodEnough, best) };
      })
      .sort((a, b) => a.rank - b.rank);
    return {
      items: ranked.slice(0, maxItems).map(({ item }) => item),
      unread: ranked.slice(maxItems).filter(({ rank }) => rank < SEARCH_RANK.anyOrder).length,
    };
  };
}

function bestRankIn(element: Element, rankOf: (text: string) => number, known: number, goodEnough: number): number {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let best = known;
  while (best > goodEnough && walker.nextNode()) best = Math.min(best, rankOf((walker.currentNode as Text).data));
  // A phrase may be spread over several text nodes, as in `Order <b>17</b>`.
  return best < SEARCH_RANK.anyOrder ? best : Math.min(best, rankOf(element.textContent));
}

/** The ranks of the elements that match by an attribute, a value, a label or a shadow root, and of their ancestors. */
function indirectMatches(scopes: (Document | Element)[], words: string[], rankOf: (text: string) => number) {
  const ranks = new Map<Element, number>();
  const record = (element: Element, rank: number) => {
    for (const around of rank < Infinity ? selfAndAncestors(element) : []) {
      if ((ranks.get(around) ?? Infinity) <= rank) return;
      ranks.set(around, rank);
    }
  };
  const roots = scopes.flatMap(rootsIn);
  for (const root of roots) if (root instanceof ShadowRoot) record(root.host, rankOf(root.textContent ?? ''));
  // An attribute selector is much faster than a script, but ignores case only in ASCII.
  const word = words.findLast((each) => /^[a-z\d]+$/.test(each));
  const named = NAME_ATTRIBUTES.map((name) => (word ? `[${name}*="${word}" i]` : `[${name}]`));
  const selector = `${named},iframe,frame,object,label[for],[aria-labelledby],input,textarea,select`;
  for (const element of queryAll(selector, roots)) {
    if (element.matches('iframe,frame,object')) record(element, 0);
    else if (element instanceof HTMLLabelElement) record(element.control ?? element, rankOf(element.textContent));
    else {
      const referenced = element.hasAttribute('aria-labelledby') && nameOf(element, undefined);
      const value = fieldValueOf(element) ?? element.getAttribute('value');
      for (const text of [referenced, value, ...NAME_ATTRIBUTES.map((name) => element.getAttribute(name))]) {
        if (text) record(element, rankOf(text));
      }
    }
  }
  return ranks;
}
