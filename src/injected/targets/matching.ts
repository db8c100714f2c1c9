// Chooses among a walk's lines the elements that some words stand for.
import { quote } from '../../core/text.ts';
import { normalizeForMatch } from '../../elements/text.ts';
import { explicitName } from '../dom/names.ts';
import { CONTROLS, FIELDS, isRadioGroup } from '../dom/roles.ts';
import { childrenOf, isWithin, selfAndAncestors } from '../dom/tree.ts';
import { checkedOf } from '../dom/values.ts';
import { Refusal } from '../refusal.ts';
import { type Entry, lineForElement, lineOf } from '../snapshot/entry.ts';
import { stripLabelMarks } from '../snapshot/simplify.ts';
import { closeness, walkFor } from '../snapshot/text-prefilter.ts';
import type { Matches } from './protocol.ts';

const MOST_LISTED = 10;
/** From this rank on, text matches only inside a word or out of order, which is too loose to act on. */
const NO_MATCH = 20;
/** From this rank on, text matches only some of the words. */
const SOME_WORDS = 10;

export function matches(elements: Element[], distance = 0): Matches {
  const lines = elements.slice(0, MOST_LISTED).map((element) => lineForElement(element, elements.length > 1));
  return { lines, count: elements.length, distance };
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

export function byText(entries: Entry[], needle: string): Matches {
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
    if (!normalizeForMatch(name).includes(needle)) return [];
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
  if (!normalizeForMatch(element.textContent).includes(needle) || !element.checkVisibility()) return [];
  const inner = childrenOf(element).flatMap((child) => (child instanceof Element ? innermost(child, needle) : []));
  return inner.length > 0 ? inner : [element];
}

export function byLabel(entries: Entry[], needle: string): Matches {
  const wanted = stripLabelMarks(needle) || needle;
  const candidates = entries.flatMap((entry, at) => {
    if (!FIELDS.has(entry.role ?? '') && !(entry.role && isRadioGroup(entry.node))) return [];
    const { node } = entry;
    const rankAs = (text: string | null | undefined) =>
      text ? rankOf(stripLabelMarks(text), wanted, entry, false) : NO_MATCH;
    // Many forms only put a label beside its field: after a box that is ticked, before anything else, or in its row.
    const [previous, next] = [entries[at - 1], entries[at + 1]];
    const beside = previous?.role === 'row' || checkedOf(node) === undefined ? previous : next;
    const words = beside && (!beside.role || beside.role === 'row') ? beside.name.split(' | ').find(Boolean) : '';
    // A drawn select is often named by its value.
    const counts = !explicitName(node) || (entry.role === 'combobox' && rankAs(words) < SOME_WORDS);
    const others = [counts ? words : '', node.getAttribute('placeholder'), node.getAttribute('name')];
    return {
      element: node,
      rank: Math.min(rankOf(stripLabelMarks(entry.name), wanted, entry, true), ...others.map(rankAs)),
    };
  });
  return best(candidates);
}

const isFloating = (element: Element) =>
  selfAndAncestors(element).some((around) => /absolute|fixed/.test(getComputedStyle(around).position));

/** The radio button of a group, or the option of the list that a field has opened. */
export function optionFor(field: Element | undefined, text: string): number {
  const needle = normalizeForMatch(text);
  const group = field && isRadioGroup(field) ? field : undefined;
  // Some lists draw their options with no role, or as the items of a menu or a tree.
  const isOption = ({ role = '', node }: Entry) =>
    group ? role === 'radio' : role === 'option' || (/^(clickable|menuitem|treeitem)/.test(role) && isFloating(node));
  const options = walkFor(needle, { roots: group && [group] }).entries.filter(isOption);
  // Some selects draw their present value as an option too, outside the list that opens.
  const rank = ({ name, role, node }: Entry) =>
    closeness(name, needle) * 15 + (role === 'option' ? 0 : 2) + (isFloating(node) ? 0 : 1);
  const { count, lines } = best(options.map((entry) => ({ element: entry.node, rank: rank(entry) })));
  if (count === 1 && lines[0]?.id) return lines[0].id;
  const listed = count > 1 ? lines : options.slice(0, 20).map((entry) => lineOf({ ...entry, depth: 0 }));
  const cause = `${count > 1 ? 'Several options match' : 'No option in sight matches'} ${quote(text)}${group ? '' : ', and the list is open'}.`;
  throw new Refusal(count > 1 ? 'ambiguous' : 'not_found', cause, { lines: listed, retryable: count === 0 });
}
