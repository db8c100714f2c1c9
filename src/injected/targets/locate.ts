// Finds the elements that a ref, a selector, some text or a label stands for.
import { quote } from '../../core/text.ts';
import { normalizeForMatch } from '../../elements/text.ts';
import { elementOf, idOf } from '../dom/ids.ts';
import { clearLabelCache, labelsOf } from '../dom/labels.ts';
import { explicitName } from '../dom/names.ts';
import { renderedText } from '../dom/text.ts';
import { childrenOf, queryAll, rootsIn, selfAndAncestors } from '../dom/tree.ts';
import { fieldValueOf, isMasked } from '../dom/values.ts';
import { isVisible } from '../dom/visibility.ts';
import type { PageLine } from '../protocol.ts';
import { Refusal } from '../refusal.ts';
import { type Entry, lineOf } from '../snapshot/entry.ts';
import { closeness, MOST_READ, walkFor } from '../snapshot/text-prefilter.ts';
import { pruneToViewport } from '../snapshot/viewport-pruning.ts';
import { modalDialog, walk } from '../snapshot/walk.ts';
import { byLabel, byText, matches } from './matching.ts';
import type { Matches, Query } from './protocol.ts';

/** Past this many, the rest of a selector's matches are counted without being looked at. */
const MOST_EXAMINED = 500;
/** The distance of matches that no one can see. */
const HIDDEN = 1;

export function locate(query: Query): Matches {
  clearLabelCache();
  if ('id' in query) return matches([elementOf(query.id)]);
  if (!('selector' in query)) {
    const [search, needle] =
      'text' in query ? [byText, normalizeForMatch(query.text)] : [byLabel, normalizeForMatch(query.label)];
    const searchIn = (roots?: Element[]) => {
      const { entries, unread } = walkFor(needle, { roots });
      const found = search(entries, needle);
      return found.count >= MOST_READ ? { ...found, count: found.count + unread } : found;
    };
    const found = searchIn();
    // What is behind a dialog is found too, so that the error can name the dialog.
    return found.count === 0 && modalDialog() ? searchIn([document.documentElement]) : found;
  }
  const all = bySelector(query.selector).filter((element) => holds(element, query.holding));
  const visible: Element[] = [];
  for (const element of all) if (visible.length >= MOST_EXAMINED || isShown(element)) visible.push(element);
  return visible.length > 0 ? matches(visible) : matches(all, HIDDEN);
}

/** Every match, but for those inside another. */
export function everyMatch(selector: string): number[] {
  const found = new Set(bySelector(selector));
  const isOutermost = (element: Element) =>
    !selfAndAncestors(element)
      .drop(1)
      .some((around) => found.has(around));
  return [...found].filter(isOutermost).map(idOf);
}

/** As `locate`, for an element that is gone or hidden too. */
export function presence(query: Query): { attached: boolean; visible: boolean; lines: PageLine[] } {
  try {
    if ('text' in query) {
      const needle = normalizeForMatch(query.text);
      const { entries } = walkFor(needle);
      const textOf = ({ name, value = '' }: Entry) => normalizeForMatch(`${name.replaceAll(' | ', ' ')} ${value}`);
      const visible = entries.map(textOf).join(' ').includes(needle);
      const lines = entries
        .filter((entry) => textOf(entry).includes(needle))
        .slice(0, 3)
        .map((entry) => lineOf({ ...entry, depth: 0 }));
      return { visible, attached: visible || holdsText(needle), lines };
    }
    if ('id' in query) {
      const attached = holds(elementOf(query.id), query.holding);
      return { attached, visible: attached && isShown(elementOf(query.id)), lines: [] };
    }
    const { count, distance, lines } = locate(query);
    return { attached: count > 0, visible: count > 0 && distance !== HIDDEN, lines: lines.slice(0, 3) };
  } catch (error) {
    if (error instanceof Refusal && error.data.code === 'stale_ref')
      return { attached: false, visible: false, lines: [] };
    throw error;
  }
}

function holds(element: Element, text: string | undefined): boolean {
  if (!text) return true;
  const value = isMasked(element) ? '' : fieldValueOf(element);
  return [renderedText(element), explicitName(element), value].some(
    (each) => each && closeness(each, normalizeForMatch(text)) < 2,
  );
}

function holdsText(needle: string): boolean {
  const inWords = (element: Element) =>
    !element.matches('script,style') && normalizeForMatch(element.textContent).includes(needle);
  const hasIt = (element: Element): boolean =>
    inWords(element) &&
    (!element.querySelector('script,style') ||
      childrenOf(element).some((child) =>
        child instanceof Element ? hasIt(child) : normalizeForMatch(child.nodeValue ?? '').includes(needle),
      ));
  return hasIt(document.documentElement);
}

function isShown(element: Element): boolean {
  return isVisible(element) || (element.matches('[type=checkbox],[type=radio]') && labelsOf(element).some(isVisible));
}

function bySelector(selector: string): Element[] {
  try {
    document.createDocumentFragment().querySelector(selector);
  } catch {
    throw new Refusal('bad_argument', `${quote(selector)} is not a CSS selector.`, {
      remedy: 'Give CSS or a ref; to go by what an element says, use text.',
    });
  }
  const found = queryAll(selector, rootsIn(document));
  // A walk brings to light the closed shadow roots, and then the server asks again.
  if (found.length === 0) walk({ childFilter: pruneToViewport(0, [], false) });
  return found;
}
