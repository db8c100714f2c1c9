// The options of the selects, lists and groups that a page draws itself.
import { quote } from '../../../core/text.ts';
import { QUALITY, TextMatcher } from '../../../elements/matching.ts';
import { normalizeForMatch, normalizeWhiteSpace } from '../../../elements/text.ts';
import { ariaOf } from '../../dom/aria.ts';
import { idOf } from '../../dom/ids.ts';
import { explicitName, nameOf } from '../../dom/names.ts';
import { isRadioGroup, roleOf } from '../../dom/roles.ts';
import { closest, focusedElement, isWithin, queryAll, rootsIn, selfAndAncestors } from '../../dom/tree.ts';
import { checkedOf } from '../../dom/values.ts';
import { isVisible } from '../../dom/visibility.ts';
import { Refusal } from '../../refusal.ts';
import { nextFrame } from '../../settling/waits.ts';
import { type Entry, lineOf } from '../../snapshot/entry.ts';
import { walkMatching } from '../../snapshot/text-prefilter.ts';
import { bestOf, nearestElements } from '../../targets/candidates.ts';
import { controlText } from '../../targets/matching.ts';
import { piecesOf } from '../../targets/pieces.ts';
import type { Choice } from '../protocol.ts';
import { keepValue } from './kept-values.ts';
import { splitGroup } from './native.ts';
import { boxOfField, isCheckboxGroup, popupsOf, textsShownBy } from './widgets.ts';

const MAX_OPTIONS_LISTED = 20;
const TEXT_INPUT = 'input:is([type=text],[type=search],:not([type])):read-write:not([inputmode=none])';
const REMOVE_BUTTON = '[aria-label^=remove i],[title^=remove i],[class*=remove i],[class*=close i],[class*=delete i]';
/** Keeps a button that deletes the row around a field from being taken for that of a chip. */
const CHIP_CLASS = /tag|chip|token|multi|choice|select|badge|pill|\bitem\b/i;
const CHOSEN_CLASS = /(?<![a-z]|un-|not-)(selected|checked)\b/;

/** What the field showed before a choice, and the options that were passed over. Neither is a sign of that choice. */
let notTheChoice = new Set<string>();
let shownAtStart: string[] = [];

const isFloating = (element: Element) =>
  selfAndAncestors(element).some((around) => /absolute|fixed/.test(getComputedStyle(around).position));
const isGroup = (field: Element) => isRadioGroup(field) || isCheckboxGroup(field);
const takesSeveral = (option: Element) => closest(option, '[aria-multiselectable=true]') !== undefined;
const isChosen = (option: Element) =>
  (checkedOf(option) ?? (option.querySelector(':checked') !== null || ariaOf(option, 'aria-selected') === 'true')) ===
  true;

export function beginChoosing(field: Element): void {
  shownAtStart = textsShownBy(field);
  notTheChoice = new Set(shownAtStart);
}

/** Some lists render their options with no role, or as links or the items of a menu or a tree. */
function optionsOf(field: Element, text: string): Entry[] {
  const linesIn = (roots?: Element[]) => walkMatching([normalizeForMatch(text)], { roots }).entries;
  if (isGroup(field)) return linesIn([field]).filter(({ role }) => role === 'radio' || role === 'checkbox');
  const popups = popupsOf(field);
  const open = popups.filter(isVisible);
  const own = (open.length > 0 ? linesIn(open) : []).filter(({ role = '' }) =>
    /^(option|clickable|menuitem|treeitem|link|checkbox|gridcell)/.test(role),
  );
  if (own.length > 0) return own;
  return linesIn().filter(({ role = '', node }) =>
    role === 'option'
      ? popups.length === 0 || isFloating(node)
      : /^(clickable|menuitem|treeitem)/.test(role) && isFloating(node),
  );
}

/** A list that is searched marks the typed words in each option, and those are then no label of their own. */
function marksWords(option: Element, matcher: TextMatcher): boolean {
  const isWord = (node: Node | null) => node instanceof Text && /[\p{L}\p{N}]/u.test(node.data);
  return [...option.querySelectorAll('*')].some(
    (part) =>
      matcher.isWhole(part.textContent) &&
      (isWord(part.previousSibling) || isWord(part.nextSibling)) &&
      getComputedStyle(part).display === 'inline',
  );
}

function groupNameOf(option: Element): string {
  const group = closest(option, '[role=group]');
  return group ? explicitName(group) || (group.firstElementChild?.textContent ?? '') : '';
}

function matchOptions(field: Element, text: string, group?: string) {
  const matcher = new TextMatcher(text);
  const options = optionsOf(field, text);
  const candidates = options.map(({ name, role, node }) => {
    const quality = matcher.qualityOf(controlText(matcher, name, node));
    const fits =
      quality < QUALITY.none &&
      !(quality === QUALITY.piece && marksWords(node, matcher)) &&
      (group === undefined || new TextMatcher(group).isWhole(groupNameOf(node)));
    // Some selects also render their current value as an option, outside the list that opens.
    const place = (role === 'option' ? 0 : 2) + (isFloating(node) ? 0 : 1);
    return { element: node, distance: fits ? place * QUALITY.none + quality : Infinity };
  });
  return { options, ...bestOf(candidates, {}, () => []) };
}

/** The one option in sight that `text` names, by its label or as `group > label`. */
export function optionFor(field: Element, text: string): Choice {
  const [group, label] = splitGroup(text) ?? [];
  const plain = matchOptions(field, text);
  const { options, count, lines } = plain.count === 0 && label ? matchOptions(field, label, group) : plain;
  const id = lines[0]?.id;
  const option = count === 1 ? options.find(({ node }) => idOf(node) === id) : undefined;
  if (option && id) {
    const { node, role = '' } = option;
    for (const shown of textsShownBy(field)) notTheChoice.add(shown);
    for (const { name } of options) notTheChoice.add(name);
    const isCommand = role === 'menuitem' || role === 'link';
    // In a list for one choice, `aria-selected` may only mark the highlighted option.
    const tells = isGroup(field) || takesSeveral(node) || (isWithin(node, field) && shownAtStart.includes(option.name));
    return { id, isCommand, isChosen: tells && isChosen(node) };
  }
  if (count > 1) {
    const groups = options.filter(({ node }) => lines.some((line) => line.id === idOf(node)));
    const names = new Set(groups.map(({ node }) => normalizeWhiteSpace(groupNameOf(node))).filter(Boolean));
    const paths = [...names].map((name) => quote(`${name} > ${text}`)).join(', ');
    const remedy = names.size > 1 ? `Give one of ${paths}.` : 'Click one by its ref.';
    throw new Refusal('ambiguous', `Several options match ${quote(text)}.`, { lines, remedy });
  }
  const near = new Set(nearestElements(options, text));
  const nearestFirst = options.toSorted((a, b) => Number(near.has(b.node)) - Number(near.has(a.node)));
  const cause = `No option in sight matches ${quote(text)}${isGroup(field) ? '' : ', and the list is open'}.`;
  throw new Refusal('not_found', cause, {
    lines: nearestFirst.slice(0, MAX_OPTIONS_LISTED).map((entry) => lineOf({ ...entry, depth: 0 })),
    retryable: true,
  });
}

/** The box that filters an open list. It is the field itself, or is in it, or sits above the list. */
export function searchBoxOf(field: Element): Element | undefined {
  if (isGroup(field) || roleOf(field) === 'listbox') return undefined;
  if (field.matches(TEXT_INPUT)) return field;
  const aroundLists = popupsOf(field).flatMap((popup) => [...selfAndAncestors(popup).take(3)]);
  const scopes = [field, ...aroundLists.filter((around) => !isWithin(field, around))];
  const inScope = scopes.flatMap((scope) => queryAll(TEXT_INPUT, rootsIn(scope))).find(isVisible);
  const focused = focusedElement();
  const tookFocus = focused?.matches(TEXT_INPUT) && (isFloating(focused) || isWithin(focused, boxOfField(field)));
  return inScope ?? (tookFocus ? focused : undefined);
}

/** Shows the first or the next page of a list that renders only the options in view. False at its end. */
export async function turnPage(field: Element, first: boolean): Promise<boolean> {
  const option = isGroup(field) ? undefined : optionsOf(field, '').findLast(({ name }) => name)?.node;
  const scrolls = (each: Element) =>
    each.scrollHeight > each.clientHeight + 20 && getComputedStyle(each).overflowY !== 'visible';
  const scroller = option && selfAndAncestors(option).take(6).find(scrolls);
  if (!scroller || (scroller !== field && isWithin(field, scroller))) return false;
  const from = scroller.scrollTop;
  scroller.scrollTo({ top: first ? 0 : from + scroller.clientHeight, behavior: 'instant' });
  await nextFrame().then(nextFrame);
  return first || scroller.scrollTop > from;
}

/** Whether the field shows `text` whole, as a chip or as one of a list with commas. */
export function showsChoice(field: Element, text: string): boolean {
  const matcher = new TextMatcher(text);
  return textsShownBy(field).some((shown) => [shown, ...shown.split(/, /)].some((part) => matcher.isWhole(part)));
}

/** Whether the click on an option has made it the field's value. A field may show a code or a count in its place. */
export function tookChoice(field: Element, option: Element | undefined, text: string): boolean {
  if (!field.isConnected) return true;
  const isListed = option?.isConnected && isVisible(option);
  if (isGroup(field) || roleOf(field) === 'listbox' || (isListed && takesSeveral(option))) {
    const current = isListed ? option : matchOptions(field, text).options.find(({ name }) => name === text)?.node;
    return current !== undefined && (isChosen(current) || CHOSEN_CLASS.test(`${current.classList}`));
  }
  const labels = [text, ...(option ? [nameOf(option, 'option'), ...piecesOf(option).slice(0, 1)] : [])];
  const shown =
    labels.find((label) => showsChoice(field, label)) ?? textsShownBy(field).find((each) => !notTheChoice.has(each));
  if (shown !== undefined && showsChoice(field, text)) {
    const isValue = field instanceof HTMLInputElement && field.value !== '';
    keepValue(field, isValue ? { text: field.value } : { text, drawn: true });
  }
  return shown !== undefined;
}

/** Something to click that takes away a choice which is not among `values`. A chip with no button needs a key too. */
export function unwantedChoice(field: Element, values: string[]): { id: number; needsKey: boolean } | undefined {
  const matchers = values.map((value) => new TextMatcher(splitGroup(value)?.[1] ?? value));
  const isWanted = (name: string, element: Element) =>
    matchers.some((matcher) => matcher.qualityOf(controlText(matcher, name, element)) < QUALITY.none);
  const chosen = optionsOf(field, '').find(
    ({ node, name }) => (isGroup(field) || takesSeveral(node)) && isChosen(node) && !isWanted(name, node),
  );
  const box = boxOfField(field);
  const removesChip = (button: Element) => {
    const chip = selfAndAncestors(button)
      .take(3)
      .find((around) => /[\p{L}\d]/u.test(around.textContent));
    if (!chip || chip === button || isWithin(field, chip) || closest(chip, '[role=listbox]')) return false;
    const text = normalizeWhiteSpace(chip.textContent.replace('×', ''));
    const isChip = CHIP_CLASS.test(`${chip.classList} ${button.classList}`) || button.ariaLabel?.endsWith(` ${text}`);
    return isChip && isVisible(button) && !isWanted(text, chip);
  };
  const unwanted =
    chosen?.node ?? (isGroup(field) ? undefined : [...box.querySelectorAll(REMOVE_BUTTON)].find(removesChip));
  if (unwanted) return { id: idOf(unwanted), needsKey: false };
  // A chip looks like those of the wanted values.
  const shown = new Set(isGroup(field) || roleOf(field) === 'listbox' ? [] : textsShownBy(field));
  const chips = [...box.querySelectorAll('[class]')].filter(
    (each) =>
      shown.has(normalizeWhiteSpace(each.textContent)) && !closest(each, '[role=listbox]') && !isWithin(field, each),
  );
  const kinds = chips.filter((chip) => isWanted(chip.textContent, chip)).map(({ classList }) => classList[0]);
  const chip = chips.find((each) => !isWanted(each.textContent, each) && kinds.includes(each.classList[0]));
  return chip && { id: idOf(chip), needsKey: true };
}

/** Whether the list that a field opens is showing. A group or a list box has none to open. */
export function listState(field: Element): 'open' | 'closed' | 'fixed' {
  if (isGroup(field) || roleOf(field) === 'listbox') return 'fixed';
  return field.isConnected && (closest(field, '[role=combobox]') ?? field).ariaExpanded === 'true' ? 'open' : 'closed';
}
