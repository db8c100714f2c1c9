// Tells apart buttons that read the same, by the part of the page that each is in.
import { clip } from '../../../core/text.ts';
import type { Line } from '../../../elements/line.ts';
import { normalizeWhiteSpace } from '../../../elements/text.ts';
import { closestItem } from '../../dom/items.ts';
import { explicitName, nameOf } from '../../dom/names.ts';
import { roleOf } from '../../dom/roles.ts';
import { isWithin, selfAndAncestors, textNodesIn } from '../../dom/tree.ts';

/** More than this many are a list's, and the lines beside each say which it is. */
const MAX_NAMESAKES = 4;
const MAX_REGION_NAME = 40;

export function linkNamesakes(entries: (Line & { node: Element; namesakes?: Element[] })[]): void {
  const buttons = entries.filter(({ role, name }) => role === 'button' && /\p{L}/u.test(name));
  for (const group of Map.groupBy(buttons, ({ name }) => name).values()) {
    if (group.length < 2 || group.length > MAX_NAMESAKES) continue;
    for (const entry of group) entry.namesakes = group.filter((other) => other !== entry).map(({ node }) => node);
  }
  // Of a whole toolbar that the page has twice, the first button says where it is.
  for (let from = 0, to = 0; from < entries.length; from = ++to) {
    while (entries[to]?.role === 'button' && (entries[to]?.namesakes || to > from)) to++;
    if (to - from > MAX_NAMESAKES) for (const entry of entries.slice(from + 1, to)) entry.namesakes = undefined;
  }
}

function headingIn(around: Element, button: Element): string | undefined {
  const first = [...around.querySelectorAll('h1,h2,h3,h4,[role=heading]')].find((each) => each.checkVisibility());
  return first && !isWithin(button, first) ? nameOf(first, 'heading') : undefined;
}

function firstTextIn(around: Element): string | undefined {
  const texts = textNodesIn(around, 'button,select,script,style,[role=button]');
  return texts.find(({ data, parentElement }) => /\p{L}/u.test(data) && parentElement?.checkVisibility())?.data;
}

/** The ways to name a part of the page, best first. */
const NAME_SOURCES: ((around: Element, button: Element) => string | undefined)[] = [
  // A component often has the same label as the button inside it.
  (around, button) => (explicitName(around) === explicitName(button) ? '' : explicitName(around)),
  headingIn,
  roleOf,
  firstTextIn,
  (around) => around.id || around.getAttribute('class') || '',
];

/** A name for the part of the page that holds `element` and none of `others`. Undefined among the rows of one list. */
export function regionOf(element: Element, others: Element[]): string | undefined {
  const item = closestItem(element);
  const isSibling = (other: Element | undefined) => other !== item && other?.parentNode === item?.parentNode;
  if (item && others.map(closestItem).every(isSibling)) return undefined;
  const all = [element, ...others];
  const regions = all.map((button) =>
    selfAndAncestors(button)
      .drop(1)
      .filter((around) => !all.some((other) => other !== button && isWithin(other, around)))
      .toArray(),
  );
  for (const read of NAME_SOURCES) {
    const [name, ...otherNames] = regions.map((arounds, at) =>
      arounds
        .values()
        .map((around) => normalizeWhiteSpace(read(around, all[at] as Element) ?? ''))
        .find(Boolean),
    );
    if (name && !otherNames.includes(name)) return clip(name, MAX_REGION_NAME);
  }
  return undefined;
}
