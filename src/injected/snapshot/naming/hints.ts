// Hints for a control with no useful name: a word from its markup that suggests what it is for.

import { normalizeWhiteSpace } from '../../../elements/text.ts';
import { explicitName, ICON_GLYPHS } from '../../dom/names.ts';
import { isEditor } from '../../dom/roles.ts';

const ICON_CLASS =
  /(?:^|\s)(?:[\w-]*icon|fa|bi|mdi|lucide|ti|ri|pi)[-_]+(?!root|font|color|size|solid|regular|button|btn)([a-z][\w-]+)/i;
const ACTION_CLASS = /(?:^|\s)(\S*?(?:\b|_)(?:close|delete|remove|clear|edit|add|search|next|prev|expand|collapse)\S*)/;

type HintSource = (part: Element) => string | null | undefined;

/** Tries each source in turn on the element and its first five descendants. */
function firstHint(element: Element, ...sources: HintSource[]): string | undefined {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT);
  const parts = [element];
  while (parts.length < 6 && walker.nextNode()) parts.push(walker.currentNode as Element);
  for (const read of sources) {
    const found = parts.map(read).find(Boolean);
    if (found) return found;
  }
  return undefined;
}

const attribute =
  (name: string): HintSource =>
  (part) =>
    part.getAttribute(name);
const inClass =
  (pattern: RegExp): HintSource =>
  (part) =>
    pattern.exec(part.getAttribute('class') ?? '')?.[1];
const ICON_SOURCES = [attribute('data-icon'), inClass(ICON_CLASS)];

/** The name of the icon that an element shows, from the icon's markup. */
export function iconNameOf(element: Element): string | undefined {
  return firstHint(element, ...ICON_SOURCES);
}

export function hintOf(element: Element, name: string): string | undefined {
  // A name that is only a count or a symbol beside an icon.
  if (name)
    return name.length <= 3 && element.firstElementChild && !/\p{L}/u.test(name) ? iconNameOf(element) : undefined;
  if (element.matches('[type=checkbox][value],[type=radio][value]') && element.getAttribute('value')) {
    return `${element.getAttribute('name') ?? ''}=${element.getAttribute('value')}`;
  }
  if (element.matches('input,select,textarea,[role=combobox]') || isEditor(element)) {
    const backingSelect: HintSource = (part) =>
      part !== element && part.localName === 'select' ? explicitName(part) : '';
    const inner = firstHint(element, attribute('data-placeholder'), backingSelect);
    const own = element.getAttribute('name') || element.getAttribute('id');
    return inner || own || (isEditor(element) ? element.classList[0] : undefined);
  }
  const url: HintSource = (part) =>
    part.getAttribute('href')?.replace(/^#$/, '') || /[^/:;]{1,40}\.\w+$/.exec(part.getAttribute('src') ?? '')?.[0];
  // Of "sort-caret" and "sort-caret-up", the second says more.
  const ownClass = () => [...element.classList].reduce((best, each) => (each.startsWith(best) ? each : best), '');
  return (
    (element.role !== 'menu' && normalizeWhiteSpace(element.textContent.replace(ICON_GLYPHS, ''))) ||
    firstHint(
      element,
      attribute('data-testid'),
      ...ICON_SOURCES,
      attribute('data-direction'),
      inClass(ACTION_CLASS),
      url,
    ) ||
    element.getAttribute('part') ||
    // An id that ends in a serial number says less than a class.
    (/\d\d$/.test(element.getAttribute('id') ?? '') && ownClass()) ||
    element.getAttribute('id') ||
    ownClass()
  );
}
