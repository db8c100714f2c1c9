// Finds, among the lines of a walk, the element that some text, a field's label or an option's name stands for.
import { type Matchable, QUALITY, TextMatcher } from '../../elements/matching.ts';
import { splitRow } from '../../elements/table.ts';
import { FIELD, isCheckboxGroup, replacementOf } from '../actions/fields/widgets.ts';
import { closestItem } from '../dom/items.ts';
import { explicitName } from '../dom/names.ts';
import { CONTROLS, FIELDS, isEditor, isRadioGroup } from '../dom/roles.ts';
import { childrenOf, isClobberedForm, queryAll, selfAndAncestors } from '../dom/tree.ts';
import { checkedOf } from '../dom/values.ts';
import { isVisible } from '../dom/visibility.ts';
import { knownRoots } from '../settling/mutations.ts';
import { isRowAmongPeers } from '../snapshot/clickables.ts';
import type { Entry } from '../snapshot/entry.ts';
import { bestOf, type Candidate, distanceOf, nearestElements } from './candidates.ts';
import { FORMATTING, piecesOf } from './pieces.ts';
import type { Filters, Matches } from './protocol.ts';

/** The distance of a field with an indirect label: worse than that of any with its own. */
const INDIRECT = 200;
const GROUP_MEMBERS = `:is(${FIELD},[role=slider],[role=spinbutton],[role=combobox]):not([aria-hidden=true],[aria-hidden=true] *,[hidden]:not([type=file]))`;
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
    const words = role === 'clickable' && quality >= QUALITY.piece ? wordsToClick(node, quality, matcher) : [];
    for (const element of words) candidates.push({ element, distance: distanceOf(QUALITY.piece, entry, true) });
    if (words.length === 0) candidates.push({ element: node, role, distance: distanceOf(quality, entry, true) });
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

/**
 * A box that takes clicks may do something else for each of its parts, so a piece of its text is clicked on its words.
 * A row is also named by a first part that only its markup sets apart.
 */
function wordsToClick(box: Element, quality: number, matcher: TextMatcher): Element[] {
  if (!matcher.mayMatch(box.textContent)) return [];
  const parts = innermost(box, matcher).filter((part) => part !== box && matcher.isWhole(part.textContent));
  const isRow = closestItem(box.firstElementChild ?? box) === box || isRowAmongPeers(box);
  if (quality === QUALITY.piece) return parts;
  const leads = parts.length === 1 && box.textContent.trim().startsWith(parts[0]?.textContent.trim() ?? '');
  return isRow && leads && !LIKE_A_LABEL.test(box.textContent) ? parts : [];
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

const takesValue = (element: Element) =>
  isRadioGroup(element) || isCheckboxGroup(element) || isEditor(element) || element.matches('[type=file]');

/** The fields that have no such name themselves, and are labelled through the native field that they replace or by their group. */
export function byIndirectLabel(wanted: string, filters: Filters): Matches {
  const matcher = new TextMatcher(wanted);
  const candidates = queryAll('select,textarea,input:not([type=hidden])', knownRoots()).flatMap((native) => {
    const replacement = replacementOf(native);
    const fieldset = native.closest('fieldset');
    const legend = fieldset?.querySelector(':scope > legend');
    const isAlone = () => fieldset?.querySelectorAll('[name]:not([type=hidden])').length === 1;
    const names = [
      replacement ? explicitName(native) : '',
      legend && (legend.getAttribute('for') === native.id || isAlone()) ? legend.textContent : '',
    ];
    const quality = Math.min(...names.map((text) => matcher.qualityOf({ text, isControl: true })));
    const element = replacement ?? native;
    return quality < QUALITY.none && element.checkVisibility() ? { element, distance: INDIRECT + quality } : [];
  });
  const inGroups = queryAll('[aria-label],[aria-labelledby]', knownRoots()).flatMap((group) => {
    const quality = isClobberedForm(group)
      ? QUALITY.none
      : matcher.qualityOf({ text: explicitName(group), isControl: true });
    const fields = quality < QUALITY.none && isVisible(group) ? [...group.querySelectorAll(GROUP_MEMBERS)] : [];
    // The parts of a date are filled from the first.
    const isOneField = fields.length === 1 || fields.every(({ role }) => role === 'spinbutton');
    return fields[0] && isOneField ? { element: fields[0], distance: INDIRECT + QUALITY.none + quality } : [];
  });
  return bestOf([...candidates, ...inGroups], filters, () => []);
}

export function byLabel(entries: Entry[], wanted: string, filters: Filters): Matches {
  const matcher = new TextMatcher(wanted);
  const fields: Entry[] = [];
  const candidates = entries.flatMap((entry, at) => {
    const { node, role, name } = entry;
    if (!role || !(FIELDS.has(role) || takesValue(node))) return [];
    // Many forms only put a label beside its field: after a check box, before anything else, or in its row.
    // A select that stands between a row's label and its field, as for an operator, has no better claim to the label.
    const isAfterSelect = entries[at - 1]?.node.localName === 'select' && entries[at - 2]?.role === 'row';
    // Nor has a link to help.
    const isAfterHelp =
      entries[at - 1]?.role === 'link' && entries[at - 1]?.node.previousElementSibling?.localName === 'label';
    const skips = isAfterHelp || (isAfterSelect && node.localName !== 'select');
    const [previous, next] = [entries[at - (skips ? 2 : 1)], entries[at + 1]];
    const neighbour = previous?.role === 'row' || checkedOf(node) === undefined ? previous : next;
    const isLabel = (neighbour?.role ?? 'row') === 'row' || neighbour?.node.localName === 'label';
    const beside = neighbour && isLabel ? splitRow(neighbour.name).find(Boolean) : '';
    // A custom select is often named by its value.
    const usesBeside = !explicitName(node) || role === 'combobox';
    // One with no name often shows its purpose until it has a value.
    const prompt = role === 'combobox' && !name && !node.matches('input,select') ? entry.value : '';
    const fallbacks = [usesBeside ? beside : '', node.getAttribute('placeholder'), node.getAttribute('name'), prompt];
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
