// Tells apart buttons that read the same, by the part of the page that each is in.
import { clip } from '../../core/text.ts';
import { normalizeWhiteSpace } from '../../elements/text.ts';
import { closestItem } from '../dom/items.ts';
import { explicitName, nameOf } from '../dom/names.ts';
import { roleOf } from '../dom/roles.ts';
import { isWithin, selfAndAncestors, textNodesIn } from '../dom/tree.ts';
import type { Entry } from './entry.ts';

/** More than this many are a list's, and the lines beside each say which it is. */
const MAX_NAMESAKES = 4;
const MAX_REGION_NAME = 40;

export function linkNamesakes(entries: Entry[]): void {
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

/** A name for the part of the page that holds `element` and none of `others`. Undefined in a row or a card. */
export function regionOf(element: Element, others: Element[]): string | undefined {
  const item = closestItem(element);
  const holdsOther = (around: Element) => others.some((other) => isWithin(other, around));
  if (item && !holdsOther(item) && others.every((other) => closestItem(other)?.parentNode === item.parentNode))
    return undefined;
  const own = selfAndAncestors(element)
    .drop(1)
    .filter((around) => !holdsOther(around))
    .toArray();
  const heading = (around: Element) => {
    const first = [...around.querySelectorAll('h1,h2,h3,h4,[role=heading]')].find((each) => each.checkVisibility());
    return first && !isWithin(element, first) ? nameOf(first, 'heading') : undefined;
  };
  const firstText = (around: Element) =>
    textNodesIn(around, 'button,script,style,[role=button]').find(
      ({ data, parentElement }) => /\p{L}/u.test(data) && parentElement?.checkVisibility(),
    )?.data;
  const markup = (around: Element) => around.id || around.classList[0];
  for (const read of [explicitName, heading, roleOf, firstText, markup]) {
    const name = own
      .values()
      .map((around) => normalizeWhiteSpace(read(around) ?? ''))
      .find(Boolean);
    if (name) return clip(name, MAX_REGION_NAME);
  }
  return undefined;
}
