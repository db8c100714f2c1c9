// Finds the elements that a ref, a selector, some text or a label stands for.
import { quote } from '../../snapshot/line.ts';
import { bareLabel } from './distill.ts';
import { type Entry, lineFor, lineOf } from './entry.ts';
import { elementOf, idOf } from './ids.ts';
import { forgetLabels, labelsOf } from './labels.ts';
import { statedName } from './names.ts';
import type { Matches, PageLine, Query } from './protocol.ts';
import { Refusal } from './refusal.ts';
import { CONTROLS, FIELDS } from './roles.ts';
import { closeness, MOST_READ, walkFor } from './sieve.ts';
import { aroundView } from './thinning.ts';
import { childrenOf, fold, isWithin, lineage, queryAll, rootsIn } from './tree.ts';
import { checkedOf } from './values.ts';
import { isVisible } from './visibility.ts';
import { modalDialog, walk } from './walk.ts';

const MOST_LISTED = 10;
/** Past this many, the rest of a selector's matches are counted without being looked at. */
const MOST_EXAMINED = 500;
/** The distance of matches that no one can see. */
const HIDDEN = 1;
/** From this rank on, text matches only inside a word or out of order, which is too loose to act on. */
const NO_MATCH = 20;

export function locate(query: Query): Matches {
  forgetLabels();
  if ('id' in query) return matches([elementOf(query.id)]);
  if (!('selector' in query)) {
    const [search, needle] = 'text' in query ? [byText, fold(query.text)] : [byLabel, fold(query.label)];
    const searchIn = (roots?: Element[]) => {
      const { entries, unread } = walkFor(needle, { roots });
      const found = search(entries, needle);
      return found.count >= MOST_READ ? { ...found, count: found.count + unread } : found;
    };
    const found = searchIn();
    // What is behind a dialog is found too, so that the error can name the dialog.
    return found.count === 0 && modalDialog() ? searchIn([document.documentElement]) : found;
  }
  const all = bySelector(query.selector);
  const visible: Element[] = [];
  for (const element of all) if (visible.length >= MOST_EXAMINED || isShown(element)) visible.push(element);
  return visible.length > 0 ? matches(visible) : matches(all, HIDDEN);
}

/** Every match, but for those inside another. */
export function everyMatch(selector: string): number[] {
  const found = new Set(bySelector(selector));
  const isOutermost = (element: Element) =>
    !lineage(element)
      .drop(1)
      .some((around) => found.has(around));
  return [...found].filter(isOutermost).map(idOf);
}

/** As `locate`, for an element that is gone or hidden too. */
export function presence(query: Query): { attached: boolean; visible: boolean; lines: PageLine[] } {
  try {
    if ('text' in query) {
      const needle = fold(query.text);
      const { entries } = walkFor(needle);
      const textOf = ({ name, value = '' }: Entry) => fold(`${name.replaceAll(' | ', ' ')} ${value}`);
      const visible = entries.map(textOf).join(' ').includes(needle);
      const lines = entries
        .filter((entry) => textOf(entry).includes(needle))
        .slice(0, 3)
        .map((entry) => lineOf({ ...entry, depth: 0 }));
      return { visible, attached: visible || holdsText(needle), lines };
    }
    if ('id' in query) return { attached: true, visible: isShown(elementOf(query.id)), lines: [] };
    const { count, distance, lines } = locate(query);
    return { attached: count > 0, visible: count > 0 && distance !== HIDDEN, lines: lines.slice(0, 3) };
  } catch (error) {
    if (error instanceof Refusal && error.data.code === 'stale_ref')
      return { attached: false, visible: false, lines: [] };
    throw error;
  }
}

function holdsText(needle: string): boolean {
  const inWords = (element: Element) => !element.matches('script,style') && fold(element.textContent).includes(needle);
  const holds = (element: Element): boolean =>
    inWords(element) &&
    (!element.querySelector('script,style') ||
      childrenOf(element).some((child) =>
        child instanceof Element ? holds(child) : fold(child.nodeValue ?? '').includes(needle),
      ));
  return holds(document.documentElement);
}

/** The option of a list that the page has opened. */
export function optionFor(text: string): number {
  const needle = fold(text);
  const { entries } = walkFor(needle);
  const floats = (element: Element) => /absolute|fixed/.test(getComputedStyle(element).position);
  const marked = entries.filter(({ role }) => role === 'option');
  // Some lists draw their options with no role, or as the items of a menu or a tree.
  const isDrawn = ({ role = '', node }: Entry) =>
    /^(clickable|menuitem|treeitem)/.test(role) && lineage(node).some(floats);
  const rank = ({ name, role }: Entry) => closeness(name, needle) * 15 + (role === 'option' ? 0 : 1);
  const options = [...marked, ...entries.filter(isDrawn)];
  const { count, lines } = best(options.map((entry) => ({ element: entry.node, rank: rank(entry) })));
  if (count === 1 && lines[0]?.id) return lines[0].id;
  const listed = count > 1 ? lines : options.slice(0, 20).map((entry) => lineOf({ ...entry, depth: 0 }));
  const cause = `The list is open, and ${count > 1 ? 'several options match' : 'no option in sight matches'} ${quote(text)}.`;
  throw new Refusal(count > 1 ? 'ambiguous' : 'not_found', cause, { lines: listed, passing: count === 0 });
}

function matches(elements: Element[], distance = 0): Matches {
  const lines = elements.slice(0, MOST_LISTED).map((element) => lineFor(element, elements.length > 1));
  return { lines, count: elements.length, distance };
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
  if (found.length === 0) walk({ thinning: aroundView(0, [], false) });
  return found;
}

/** Those with the lowest rank, if it is one that counts. */
function best(candidates: { element: Element; rank: number }[]): Matches {
  const least = candidates.reduce((low, { rank }) => Math.min(low, rank), NO_MATCH);
  const elements = [
    ...new Set(candidates.filter(({ rank }) => rank === least && rank < NO_MATCH).map(({ element }) => element)),
  ];
  // A link in a menu item of the same name is one thing to click.
  const holdsAnother = (outer: Element) => elements.some((inner) => inner !== outer && isWithin(inner, outer));
  return matches(
    elements.length > MOST_LISTED ? elements : elements.filter((element) => !holdsAnother(element)),
    least,
  );
}

/** The closest match wins; between equals, one in an open dialog, and then a control over plain text. */
function rankOf(text: string, needle: string, { zone }: Entry, isControl: boolean): number {
  return closeness(text, needle) * 10 + (zone === 'dialog' ? 0 : 2) + (isControl ? 0 : 1);
}

function byText(entries: Entry[], needle: string): Matches {
  const candidates = entries.flatMap((entry) => {
    const { role, name, node } = entry;
    if (entry.gap) return [];
    if (role && CONTROLS.has(role)) {
      // A control can be named one thing and show another.
      const shown = node.matches('input,select,textarea') ? name : node.textContent;
      return {
        element: node,
        rank: Math.min(rankOf(name, needle, entry, true), rankOf(shown, needle, entry, true) + 0.5),
      };
    }
    if (!fold(name).includes(needle)) return [];
    const inner = innermost(node, needle).map((element) => ({ element, text: element.textContent }));
    return (inner.length > 0 ? inner : [{ element: node, text: name }]).map(({ element, text }) => ({
      element,
      rank: Math.min(
        rankOf(text, needle, entry, false),
        element === node ? rankOf(name, needle, entry, false) : NO_MATCH,
      ),
    }));
  });
  return best(candidates);
}

function innermost(element: Element, needle: string): Element[] {
  if (!fold(element.textContent).includes(needle) || !element.checkVisibility()) return [];
  const inner = childrenOf(element).flatMap((child) => (child instanceof Element ? innermost(child, needle) : []));
  return inner.length > 0 ? inner : [element];
}

function byLabel(entries: Entry[], needle: string): Matches {
  const wanted = bareLabel(needle) || needle;
  const candidates = entries.flatMap((entry, at) => {
    if (!FIELDS.has(entry.role ?? '')) return [];
    const rank = rankOf(bareLabel(entry.name), wanted, entry, true);
    // Many forms only put a label beside its field: after a box that is ticked, before anything else.
    const beside = entries[checkedOf(entry.node) === undefined ? at - 1 : at + 1];
    const isLabel =
      beside &&
      !beside.role &&
      (!statedName(entry.node) || (entry.role === 'combobox' && fold(bareLabel(beside.name)) === wanted));
    const besideRank = isLabel ? rankOf(bareLabel(beside.name), wanted, entry, false) : Infinity;
    return { element: entry.node, rank: Math.min(rank, besideRank) };
  });
  return best(candidates);
}
