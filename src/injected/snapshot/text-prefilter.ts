// A walk that reads, of a long list, only the items in which some text may be found.

import { normalizeForMatch } from '../../elements/text.ts';
import { nameOf } from '../dom/names.ts';
import { queryAll, rootsIn, selfAndAncestors } from '../dom/tree.ts';
import { fieldValueOf } from '../dom/values.ts';
import type { Entry } from './entry.ts';
import { type ChildFilter, LONG_LIST } from './viewport-pruning.ts';
import { walk } from './walk.ts';

/** So many of a list's items are read, the closest first. */
export const MOST_READ = 300;
const NAMING = ['aria-label', 'title', 'alt', 'placeholder'];
/** In a script that is written without spaces, a word may end anywhere. */
const WITHIN_A_WORD = /^(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Hang}])[\p{L}\p{N}]){2}$/u;

export interface Sieving {
  roots?: Element[];
  most?: number;
  /** Matches that are closer than this count as equal, and keep their order. */
  closest?: number;
}

/** `unread` counts the items that hold the text but were too many to read. */
export function walkFor(needle: string, sieving: Sieving = {}): { entries: Entry[]; unread: number } {
  const { roots, most = MOST_READ, closest = 0 } = sieving;
  const words = needle.match(/[\p{L}\p{N}]+/gu) ?? [needle];
  const holds = (text: string) => {
    const folded = /[^\s -~]/.test(text) ? normalizeForMatch(text) : text.toLowerCase();
    return words.every((word) => folded.includes(word));
  };
  const rankOf = (text: string) => (holds(text) ? Math.min(3, closeness(text, needle)) : Infinity);
  let hidden: Map<Element, number> | undefined;
  let unread = 0;
  const childFilter: ChildFilter = (children) => {
    if (children.length <= LONG_LIST) return undefined;
    hidden ??= beyondText(roots ?? [document], words, rankOf);
    const ranks = hidden;
    let holding = children.filter((child) => ranks.has(child) || holds(child.textContent));
    if (holding.length > most) {
      const ranked = holding
        .filter((child) => child.checkVisibility() || getComputedStyle(child).display === 'contents')
        .map((child) => ({ child, rank: Math.max(closest, bestIn(child, rankOf, ranks.get(child) ?? 3, closest)) }))
        .sort((a, b) => a.rank - b.rank);
      unread += ranked.slice(most).filter(({ rank }) => rank < 3).length;
      holding = ranked.slice(0, most).map(({ child }) => child);
    }
    // The first may be a table's header, and a heading or a term is explained by what follows it.
    const follower = ({ localName, nextElementSibling: next }: Element) =>
      next?.localName === localName ? null : next;
    const kept = new Set([children[0], ...holding, ...holding.map(follower)]);
    return (child) => kept.has(child);
  };
  return { entries: walk({ roots, childFilter }), unread };
}

function bestIn(element: Element, rankOf: (text: string) => number, known: number, enough: number): number {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let best = known;
  while (best > enough && walker.nextNode()) best = Math.min(best, rankOf((walker.currentNode as Text).data));
  return best;
}

/** The way to whatever matches although its text content does not, with how closely. */
function beyondText(scopes: (Document | Element)[], words: string[], rankOf: (text: string) => number) {
  const ranks = new Map<Element, number>();
  const note = (element: Element, rank: number) => {
    for (const around of rank < Infinity ? selfAndAncestors(element) : []) {
      if ((ranks.get(around) ?? Infinity) <= rank) return;
      ranks.set(around, rank);
    }
  };
  const roots = scopes.flatMap(rootsIn);
  for (const root of roots) if (root instanceof ShadowRoot) note(root.host, rankOf(root.textContent ?? ''));
  // The browser is far quicker at passing over attributes, but knows of case in ASCII alone.
  const word = words.findLast((each) => /^[a-z\d]+$/.test(each));
  const named = NAMING.map((name) => (word ? `[${name}*="${word}" i]` : `[${name}]`));
  for (const element of queryAll(
    `${named},iframe,frame,object,label[for],[aria-labelledby],input,textarea,select`,
    roots,
  )) {
    if (element.matches('iframe,frame,object')) note(element, 0);
    else if (element instanceof HTMLLabelElement) note(element.control ?? element, rankOf(element.textContent));
    else {
      const referenced = element.hasAttribute('aria-labelledby') && nameOf(element, undefined);
      const value = fieldValueOf(element) ?? element.getAttribute('value');
      for (const text of [referenced, value, ...NAMING.map((name) => element.getAttribute(name))]) {
        if (text) note(element, rankOf(text));
      }
    }
  }
  return ranks;
}

/** 0 for the whole of `text`, 1 for whole words of it, 2 for any part, 3 for its words in any order. */
export function closeness(text: string, needle: string): number {
  const folded = normalizeForMatch(text);
  if (folded === needle) return 0;
  const splitsAWord = (at: number) => at > 0 && WITHIN_A_WORD.test(folded.slice(at - 1, at + 1));
  const startsAWord = (word: string) => {
    let at = folded.indexOf(word);
    while (splitsAWord(at)) at = folded.indexOf(word, at + 1);
    return at >= 0;
  };
  let best = needle.split(' ').every(startsAWord) ? 3 : Infinity;
  for (let at = folded.indexOf(needle); at >= 0 && best > 1; at = folded.indexOf(needle, at + 1)) {
    best = splitsAWord(at) || splitsAWord(at + needle.length) ? 2 : 1;
  }
  return best;
}
