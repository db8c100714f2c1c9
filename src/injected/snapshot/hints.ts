// For a control whose name says nothing: a word from its markup that suggests what it is for.

import { normalizeWhiteSpace } from '../../elements/text.ts';
import { explicitName, ICON_GLYPHS } from '../dom/names.ts';
import { isEditor } from '../dom/roles.ts';

const ICON_CLASS =
  /(?:^|\s)(?:[\w-]*icon|fa|bi|mdi|lucide|ti|ri|pi)[-_]+(?!root|font|color|size|solid|regular|button|btn)([a-z][\w-]+)/i;
const DEED_CLASS = /(?:^|\s)(\S*?(?:\b|_)(?:close|delete|remove|clear|edit|add|search|next|prev|expand|collapse)\S*)/;

type Reading = (part: Element) => string | null | undefined;

function fromParts(element: Element, ...readings: Reading[]): string | undefined {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT);
  const parts = [element];
  while (parts.length < 6 && walker.nextNode()) parts.push(walker.currentNode as Element);
  for (const read of readings) {
    const found = parts.map(read).find(Boolean);
    if (found) return found;
  }
  return undefined;
}

const attribute =
  (name: string): Reading =>
  (part) =>
    part.getAttribute(name);
const inClass =
  (pattern: RegExp): Reading =>
  (part) =>
    pattern.exec(part.getAttribute('class') ?? '')?.[1];
const ICON = [attribute('data-icon'), inClass(ICON_CLASS)];

export function hintOf(element: Element, name: string): string | undefined {
  // A count or a sign beside an icon.
  if (name)
    return name.length <= 3 && element.firstElementChild && !/\p{L}/u.test(name)
      ? fromParts(element, ...ICON)
      : undefined;
  if (element.matches('[type=checkbox][value],[type=radio][value]') && element.getAttribute('value')) {
    return `${element.getAttribute('name') ?? ''}=${element.getAttribute('value')}`;
  }
  if (element.matches('input,select,textarea,[role=combobox]') || isEditor(element)) {
    const twin: Reading = (part) => (part !== element && part.localName === 'select' ? explicitName(part) : '');
    const inner = fromParts(element, attribute('data-placeholder'), twin);
    const own = element.getAttribute('name') || element.getAttribute('id');
    return inner || own || (isEditor(element) ? element.classList[0] : undefined);
  }
  const address: Reading = (part) =>
    part.getAttribute('href')?.replace(/^#$/, '') || /[^/:;]{1,40}\.\w+$/.exec(part.getAttribute('src') ?? '')?.[0];
  // Of "sort-caret" and "sort-caret-up", the second says more.
  const ownClass = () => [...element.classList].reduce((best, each) => (each.startsWith(best) ? each : best), '');
  return (
    normalizeWhiteSpace(element.textContent.replace(ICON_GLYPHS, '')) ||
    fromParts(element, attribute('data-testid'), ...ICON, attribute('data-direction'), inClass(DEED_CLASS), address) ||
    element.getAttribute('part') ||
    element.getAttribute('id') ||
    ownClass()
  );
}
