// Finds, among the lines of a walk, the element that some text, a field's label or an option's name stands for.
import { quote } from '../../core/text.ts';
import { type Matchable, QUALITY, TextMatcher } from '../../elements/matching.ts';
import { splitRow } from '../../elements/table.ts';
import { normalizeForMatch } from '../../elements/text.ts';
import { explicitName } from '../dom/names.ts';
import { CONTROLS, FIELDS, isRadioGroup } from '../dom/roles.ts';
import { childrenOf, selfAndAncestors } from '../dom/tree.ts';
import { checkedOf } from '../dom/values.ts';
import { Refusal } from '../refusal.ts';
import { type Entry, lineOf } from '../snapshot/entry.ts';
import { walkMatching } from '../snapshot/text-prefilter.ts';
import { bestOf, type Candidate, distanceOf, nearestElements } from './candidates.ts';
import { FORMATTING, piecesOf } from './pieces.ts';
import type { Filters, Matches } from './protocol.ts';

const MAX_OPTIONS_LISTED = 20;
/** Controls whose parts can be clicked one by one. */
const COMPOSITES = new Set(['clickable', 'gridcell', 'listbox', 'combobox']);
/** Up to three bare words. Such text may be a control whose clicks the whole document handles. */
const LIKE_A_LABEL = /^\s*[\p{L}'’]+(?:\s+[\p{L}'’]+){1,2}\s*$/u;

export function controlText(matcher: TextMatcher, name: string, element: Element): Matchable {
  // Splitting into pieces reads styles, so it is done only where the text is present.
  const pieces = () => (matcher.mayMatch(`${name} ${element.textContent}`) ? piecesOf(element) : []);
  return { text: name, isControl: true, pieces };
}

export function byText(entries: Entry[], wanted: string, filters: Filters): Matches {
  const matcher = new TextMatcher(wanted);
  const controls = new Map<Element, { entry: Entry; quality: number }>();
  const candidates: Candidate[] = [];
  const inSentences: Candidate[] = [];

  for (const entry of entries) {
    const { role, name, node } = entry;
    if (!role || !CONTROLS.has(role)) continue;
    const text = controlText(matcher, name, node);
    // A locator of a control with no name has only its role and its container.
    const quality = name === '' && wanted === '' ? QUALITY.exact : matcher.qualityOf(text);
    controls.set(node, { entry, quality });
    candidates.push({ element: node, role, distance: distanceOf(quality, entry, true) });
  }

  const others = entries.filter(({ role = '', name, gap }) => !gap && !CONTROLS.has(role) && matcher.mayMatch(name));
  for (const entry of wanted === '' ? [] : others) {
    for (const { element, text, role } of textsOf(entry, matcher, filters)) {
      const matchable = { text, isControl: entry.role !== 'heading' && LIKE_A_LABEL.test(text) };
      const quality = matcher.qualityOf(matchable);
      if (quality === QUALITY.none) continue;
      const around = selfAndAncestors(element).find((each) => controls.has(each));
      const control = around && controls.get(around);
      if (!control) {
        const candidate = { element, role, distance: distanceOf(quality, entry, false) };
        (quality < QUALITY.words ? candidates : inSentences).push(candidate);
      } else if (quality < QUALITY.words && COMPOSITES.has(control.entry.role ?? '')) {
        const isPart = control.quality >= QUALITY.piece;
        if (isPart) candidates.push({ element, role, distance: distanceOf(QUALITY.piece, entry, true) });
      }
    }
  }
  const hasNearMiss =
    inSentences.length > 0 &&
    controls.values().some(({ entry }) => matcher.isNearMiss({ text: entry.name, isControl: true }));
  const nearMisses = () => [
    ...nearestElements(
      [...controls.values()].map(({ entry }) => entry),
      wanted,
    ),
    ...nearestElements(others, wanted),
  ];
  return bestOf(hasNearMiss ? candidates : [...candidates, ...inSentences], filters, nearMisses);
}

/** The elements that show a line's text: the smallest that hold what is wanted, or else the line's own. */
function textsOf({ node, name, role }: Entry, matcher: TextMatcher, filters: Filters) {
  const own = { element: node, text: name, role };
  const inner = role && role === filters.role ? [] : innermost(node, matcher);
  if (inner.length === 0) return [own];
  return inner.flatMap((element) => {
    const shown = { element, text: element.textContent, role: element === node ? role : undefined };
    return element === node ? [own, shown] : [shown];
  });
}

function innermost(element: Element, matcher: TextMatcher): Element[] {
  if (!matcher.mayMatch(element.textContent) || !element.checkVisibility()) return [];
  const isPartOfLabel = (child: Element) => child.matches(FORMATTING) && LIKE_A_LABEL.test(element.textContent);
  const inner = childrenOf(element).flatMap((child) =>
    child instanceof Element && !isPartOfLabel(child) ? innermost(child, matcher) : [],
  );
  return inner.length > 0 ? inner : [element];
}

export function byLabel(entries: Entry[], wanted: string, filters: Filters): Matches {
  const matcher = new TextMatcher(wanted);
  const fields: Entry[] = [];
  const candidates = entries.flatMap((entry, at) => {
    const { node, role, name } = entry;
    if (!role || !(FIELDS.has(role) || isRadioGroup(node))) return [];
    // Many forms only put a label beside its field: after a check box, before anything else, or in its row.
    const [previous, next] = [entries[at - 1], entries[at + 1]];
    const neighbour = previous?.role === 'row' || checkedOf(node) === undefined ? previous : next;
    const beside = neighbour && (neighbour.role ?? 'row') === 'row' ? splitRow(neighbour.name).find(Boolean) : '';
    // A custom select is often named by its value.
    const usesBeside = !explicitName(node) || role === 'combobox';
    const fallbacks = [usesBeside ? beside : '', node.getAttribute('placeholder'), node.getAttribute('name')];
    // What a field holds is not its label, so only a name that matches in part is split into pieces.
    const own = matcher.mayMatch(name) ? matcher.qualityOf(controlText(matcher, name, node)) : QUALITY.none;
    const distances = fallbacks.map((text) =>
      text ? distanceOf(matcher.qualityOf({ text, isControl: true }), entry, false) : Infinity,
    );
    fields.push({ ...entry, name: name || beside || '' });
    return { element: node, role, distance: Math.min(distanceOf(own, entry, true), ...distances) };
  });
  return bestOf(candidates, filters, () => nearestElements(fields, wanted));
}

const isFloating = (element: Element) =>
  selfAndAncestors(element).some((around) => /absolute|fixed/.test(getComputedStyle(around).position));

/** The radio button of a group, or the option of the list that a field has opened. */
export function optionFor(field: Element | undefined, text: string): number {
  const matcher = new TextMatcher(text);
  const group = field && isRadioGroup(field) ? field : undefined;
  // Some lists render their options with no role, or as the items of a menu or a tree.
  const isOption = ({ role = '', node }: Entry) =>
    group ? role === 'radio' : role === 'option' || (/^(clickable|menuitem|treeitem)/.test(role) && isFloating(node));
  const options = walkMatching([normalizeForMatch(text)], { roots: group && [group] }).entries.filter(isOption);
  const candidates = options.map(({ name, role, node }) => {
    const quality = matcher.qualityOf(controlText(matcher, name, node));
    // Some selects also render their current value as an option, outside the list that opens.
    const place = (role === 'option' ? 0 : 2) + (isFloating(node) ? 0 : 1);
    return { element: node, distance: quality === QUALITY.none ? Infinity : place * QUALITY.none + quality };
  });
  const { count, lines } = bestOf(candidates, {}, () => []);
  if (count === 1 && lines[0]?.id) return lines[0].id;
  const near = new Set(nearestElements(options, text));
  const nearestFirst = options.toSorted((a, b) => Number(near.has(b.node)) - Number(near.has(a.node)));
  const listed =
    count > 1 ? lines : nearestFirst.slice(0, MAX_OPTIONS_LISTED).map((entry) => lineOf({ ...entry, depth: 0 }));
  const cause = `${count > 1 ? 'Several options match' : 'No option in sight matches'} ${quote(text)}${group ? '' : ', and the list is open'}.`;
  throw new Refusal(count > 1 ? 'ambiguous' : 'not_found', cause, { lines: listed, retryable: count === 0 });
}
