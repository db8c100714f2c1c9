// Finds the elements that a ref, a selector, some text or a label stands for.
import { quote } from '../../core/text.ts';
import { QUALITY, TextMatcher } from '../../elements/matching.ts';
import { statesWords } from '../../elements/search.ts';
import { normalizeForMatch } from '../../elements/text.ts';
import { elementOf, idOf } from '../dom/ids.ts';
import { clearLabelCache, labelsOf } from '../dom/labels.ts';
import { explicitName, nameOf } from '../dom/names.ts';
import { CONTROLS, FIELDS, roleOf } from '../dom/roles.ts';
import { renderedText } from '../dom/text.ts';
import { childrenOf, queryAll, rootsIn, selfAndAncestors } from '../dom/tree.ts';
import { fieldValueOf, isMasked } from '../dom/values.ts';
import { isVisible } from '../dom/visibility.ts';
import type { PageLine } from '../protocol.ts';
import { Refusal } from '../refusal.ts';
import { type Entry, lineOf } from '../snapshot/entry.ts';
import { MAX_ITEMS_READ, walkMatching } from '../snapshot/text-prefilter.ts';
import { pruneToViewport } from '../snapshot/viewport-pruning.ts';
import { modalDialog, walk } from '../snapshot/walk.ts';
import { bestOf, matchesOf, noMatch } from './candidates.ts';
import { byIndirectLabel, byLabel, byText, controlText } from './matching.ts';
import type { Filters, Matches, Query } from './protocol.ts';

/** Past this many, the rest of a selector's matches are counted without checking that they are visible. */
const MAX_CHECKED = 500;
/** The distance of matches that are all hidden: worse than that of any visible one. */
const HIDDEN = 1000;

export function locate(query: Query): Matches {
  clearLabelCache();
  if ('id' in query) return matchesOf([elementOf(query.id)]);
  if ('selector' in query) return locateBySelector(query, true);
  const wanted = 'text' in query ? query.text : query.label;
  // A locator gives its name as the label of any step that has a value, such as a key for a button.
  const isLabel = 'label' in query && (!query.role || FIELDS.has(query.role));
  const search = isLabel ? byLabel : byText;
  const needles = [wanted, ...(query.within?.trim() ? [query.within] : [])].map(normalizeForMatch);
  const searchIn = (roots?: Element[]) => {
    const { entries, unread } = walkMatching(needles, { roots });
    const found = search(entries, wanted, query);
    return found.count >= MAX_ITEMS_READ ? { ...found, count: found.count + unread } : found;
  };
  const found = searchIn();
  if (found.count > 0) return found;
  const indirect = isLabel && byIndirectLabel(wanted, query);
  if (indirect && indirect.count > 0) return indirect;
  if (!modalDialog()) return found;
  // What is behind a modal dialog is found too, so that the error can name the dialog.
  const behind = searchIn([document.documentElement]);
  return behind.count > 0 ? behind : found;
}

/** With `wholeNames`, as for an action, `holding` must name a control as `text` would. A wait takes any of its words. */
function locateBySelector(query: Filters & { selector: string; holding?: string }, wholeNames: boolean): Matches {
  const { selector, holding, within, role } = query;
  const holders = bySelector(selector).filter((element) => holds(element, holding));
  const matcher = holding && wholeNames ? new TextMatcher(holding) : undefined;
  const all = matcher ? holders.filter((element) => !isOnlyPartOfName(matcher, element)) : holders;
  if (all.length === 0) return noMatch(holders);
  const visible: Element[] = [];
  for (const element of all) if ((visible.length >= MAX_CHECKED && !within) || isShown(element)) visible.push(element);
  const [elements, distance] = visible.length > 0 ? [visible, 0] : [all, HIDDEN];
  if (!within && !role) return matchesOf(elements, distance);
  return bestOf(
    elements.map((element) => ({ element, distance })),
    query,
    () => [],
  );
}

function isOnlyPartOfName(matcher: TextMatcher, element: Element): boolean {
  const role = roleOf(element) ?? '';
  if (!CONTROLS.has(role) || (FIELDS.has(role) && fieldValueOf(element))) return false;
  return matcher.qualityOf(controlText(matcher, nameOf(element, role), element)) === QUALITY.none;
}

/** The ids of a selector's matches, except those inside another match. */
export function everyMatch(selector: string): number[] {
  const found = new Set(bySelector(selector));
  const isOutermost = (element: Element) =>
    !selfAndAncestors(element)
      .drop(1)
      .some((around) => found.has(around));
  return [...found].filter(isOutermost).map(idOf);
}

/** Whether what the query names is in the document, and visible. For waits. */
export function presence(query: Query): { attached: boolean; visible: boolean; lines: PageLine[] } {
  try {
    if ('text' in query && !query.within && !query.role) {
      const needle = normalizeForMatch(query.text);
      const { entries } = walkMatching([needle]);
      const textOf = ({ name, value = '' }: Entry) => normalizeForMatch(`${name.replaceAll(' | ', ' ')} ${value}`);
      const holders = entries.filter((entry) => statesWords(textOf(entry), needle));
      // A phrase may run on over several lines.
      const rest = entries.map(textOf).filter((text) => !text.includes(needle));
      const visible = holders.length > 0 || statesWords(rest.join(' '), needle);
      const lines = holders.slice(0, 3).map((entry) => lineOf({ ...entry, depth: 0 }));
      return { visible, attached: visible || holdsText(needle), lines };
    }
    if ('id' in query) {
      const attached = holds(elementOf(query.id), query.holding);
      return { attached, visible: attached && isShown(elementOf(query.id)), lines: [] };
    }
    const { count, distance, lines } = 'selector' in query ? locateBySelector(query, false) : locate(query);
    return {
      attached: count > 0,
      visible: count > 0 && distance !== HIDDEN,
      lines: lines.slice(0, Math.min(count, 3)),
    };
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
    (each) => each && statesWords(normalizeForMatch(each), normalizeForMatch(text)),
  );
}

function holdsText(needle: string): boolean {
  const hasIt = (node: Node): boolean => {
    const text = normalizeForMatch(node.textContent ?? '');
    if (!text.includes(needle) || node instanceof Comment) return false;
    if (!(node instanceof Element)) return statesWords(text, needle);
    if (node.matches('script,style')) return false;
    const holders = childrenOf(node).filter((child) => normalizeForMatch(child.textContent ?? '').includes(needle));
    return holders.length > 0 ? holders.some(hasIt) : statesWords(text, needle);
  };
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
  // A walk notices possible closed shadow roots; the server then opens them and asks again.
  if (found.length === 0) walk({ childFilter: pruneToViewport(0, [], false) });
  return found;
}
