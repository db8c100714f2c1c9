// From the elements that a query might mean to its answer: the best matches, or else the near misses.
import { QUALITY } from '../../elements/matching.ts';
import { nearestItems } from '../../elements/search.ts';
import { isWithin } from '../dom/tree.ts';
import { type Entry, lineForElement } from '../snapshot/entry.ts';
import { elementsWithin, locatorOf, shareContainer } from './containers.ts';
import type { Filters, Matches } from './protocol.ts';

const MAX_LISTED = 10;
/** Each of these outweighs all that follow it, and the last outweighs any difference in quality. */
const PENALTY = { someWords: 80, outsideDialog: 40, secondChoice: 20 };

export interface Candidate {
  element: Element;
  /** Lower is better. */
  distance: number;
  /** Its role in the snapshot, where that is known. */
  role?: string;
}

/** A whole name beats some words; then an open dialog beats the page; then a first choice, such as a control, the rest. */
export function distanceOf(quality: number, { zone }: Entry, isFirstChoice: boolean): number {
  if (quality === QUALITY.none) return Infinity;
  return (
    (quality >= QUALITY.words ? PENALTY.someWords : 0) +
    (zone === 'dialog' ? 0 : PENALTY.outsideDialog) +
    (isFirstChoice ? 0 : PENALTY.secondChoice) +
    quality
  );
}

export function matchesOf(elements: Element[], distance = 0): Matches {
  const lines = elements.slice(0, MAX_LISTED).map((element) => lineForElement(element, elements.length > 1));
  const [only] = elements.length === 1 ? elements : [];
  return { lines, count: elements.length, distance, locator: only && locatorOf(only, lines[0]?.role ?? 'generic') };
}

export function noMatch(nearMisses: Element[]): Matches {
  const lines = [...new Set(nearMisses)].slice(0, MAX_LISTED).map((element) => lineForElement(element, true));
  return { lines, count: 0, distance: 0 };
}

export function nearestElements(entries: Entry[], wanted: string): Element[] {
  const named = entries.map(({ name, node }) => ({ text: name, node }));
  return nearestItems(named, wanted).map(({ node }) => node);
}

/** The closest candidates that pass the filters. Those that fail only a filter are the nearest misses. */
export function bestOf(candidates: Candidate[], { role, within }: Filters, nearMisses: () => Element[]): Matches {
  const matching = candidates.filter(({ distance }) => distance < Infinity);
  const ofRole = matching.filter((each) => !role || (each.role ?? lineForElement(each.element).role) === role);
  const passingOf = (some: Candidate[]) => {
    const inside = new Set(
      elementsWithin(
        some.map(({ element }) => element),
        within,
      ),
    );
    return some.filter(({ element }) => inside.has(element));
  };
  const nearest = passingOf(ofRole);
  // In one card or panel, a whole name beats a piece of a name, even if that stands nearer to the `within` text.
  const [first] = within ? nearest : [];
  const isBetter = ({ element, distance }: Candidate) =>
    first && distance < first.distance && shareContainer(element, first.element);
  const passing = [...nearest, ...passingOf(ofRole.filter(isBetter))];
  if (passing.length === 0) return noMatch(matching.length > 0 ? matching.map(({ element }) => element) : nearMisses());
  const least = passing.reduce((low, { distance }) => Math.min(low, distance), Infinity);
  const best = [...new Set(passing.filter(({ distance }) => distance === least).map(({ element }) => element))];
  // A link inside a menu item of the same name is one thing to click.
  const containsAnother = (outer: Element) => best.some((inner) => inner !== outer && isWithin(inner, outer));
  return matchesOf(best.length > MAX_LISTED ? best : best.filter((element) => !containsAnother(element)), least);
}
