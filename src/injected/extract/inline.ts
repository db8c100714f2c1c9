// Meaning that text gets from CSS: strikethrough, raised digits, spacing and generated content.

const SPACE_PX = 3;
const CURRENCY = /\p{Sc}|(?<!\p{L})(?:kr|zł|Kč|Ft|lei|Fr|CHF|EUR|USD|GBP|SEK|NOK|DKK|PLN)(?!\p{L})/u;
/** How text that styles may add a sign, a currency or a unit to begins, and how it ends. */
const FIGURE = { '::before': /^(?:\p{Sc}|(?:\p{Lu}{3} ?)?\d)/u, '::after': /\d ?\p{Sc}?$/u };
const MEANINGFUL = /[\p{L}\p{N}\p{Sc}%+−–()-]/u;
/** How many wrappers above a figure may carry its sign. */
const MAX_WRAPPERS = 3;

/** A sign, a currency, or a part of an amount. */
const PRICE_PART = /^[-−+]?[\p{Sc}\p{L}]{0,3}\s?[\d.,'’\s–-]*[\p{Sc}\p{L}]{0,3}\*?$|^\/\s?\p{L}{1,9}$/u;
const MAX_PRICE_PARTS = 6;
const MAX_PART_CHARS = 12;
/** Parts that are further apart than this many font sizes are separate figures. */
const MAX_PRICE_GAP = 0.35;

/** Whether an element with a box of its own, such as a flex item, is a part of one price with those beside it. */
function isPricePart(element: Element): boolean {
  const isShort = (each: Element | null) =>
    !each || (!each.firstElementChild && each.textContent.trim().length <= MAX_PART_CHARS);
  if (!isShort(element) || !isShort(element.previousElementSibling) || !isShort(element.nextElementSibling))
    return false;
  const [price, own] = [element.parentElement, element.textContent.trim()];
  if (!own || !PRICE_PART.test(own) || !price || price.children[MAX_PRICE_PARTS]) return false;
  if (element.matches('td,th,li,a,button,[role]')) return false;
  const parts = [...price.childNodes].filter((node) => !(node instanceof Comment) && node.textContent?.trim());
  const texts = parts.map((node) => node.textContent?.trim() ?? '');
  const isPrice =
    parts.length > 1 &&
    texts.every((text) => PRICE_PART.test(text)) &&
    texts.filter((text) => CURRENCY.test(text)).length === 1 &&
    texts.some((text) => /\d/.test(text));
  if (!isPrice) return false;
  const gap = MAX_PRICE_GAP * Number.parseFloat(getComputedStyle(price).fontSize);
  const range = new Range();
  const boxes = parts.map((node) => {
    range.selectNodeContents(node);
    return range.getBoundingClientRect();
  });
  return boxes.every((box, at) => {
    const previous = boxes[at - 1] ?? box;
    const isLevel = box.top < previous.bottom && box.bottom > previous.top;
    return isLevel && Math.max(box.left - previous.right, previous.left - box.right) <= gap;
  });
}

/** How an element's text flows, which is as its `display` says but for the parts of a price. */
export function flowOf(element: Element, { display }: CSSStyleDeclaration): string {
  return (display === 'block' || display === 'inline-block') && isPricePart(element) ? 'inline' : display;
}

export function isStruck(style: CSSStyleDeclaration): boolean {
  return style.textDecorationLine.includes('line-through');
}

export function keepsSpaces(style: CSSStyleDeclaration): boolean {
  const mode = style.whiteSpaceCollapse;
  return mode === 'preserve' || mode === 'break-spaces';
}

/** What keeps an inline element's text from being misread after `before`: an old price as the price, or 10³ as 103. */
export function figureMarksOf(
  element: Element,
  style: CSSStyleDeclaration,
  before: string,
): [string, string] | undefined {
  if (isStruck(style) && element.textContent.trim()) return [' ~~', '~~ '];
  if (!/\d/.test(before.slice(-1))) return undefined;
  const text = element.textContent;
  if (!/^[-−]?\d/.test(text) || !element.parentElement) return undefined;
  const raised = /^(super|top|text-top|[\d.]*[1-9].*)$/.test(style.verticalAlign) || Number.parseFloat(style.top) < 0;
  const isSmallerThan = (other: Element | null) =>
    other && Number.parseFloat(style.fontSize) < 0.85 * Number.parseFloat(getComputedStyle(other).fontSize);
  const smaller = isSmallerThan(element.parentElement) || isSmallerThan(element.previousElementSibling);
  // Digits in boxes of their own are never joined into a larger number.
  if (!raised && !smaller) return style.display === 'inline' || style.display === 'contents' ? undefined : [' ', ''];
  const around = `${before.slice(-16)} ${text} ${element.nextSibling?.textContent?.slice(0, 6) ?? ''}`;
  const isCents = /^\d\d(?!\d)/.test(text) && CURRENCY.test(around);
  if (isCents) return [/\d\.\d{3}$/.test(before.slice(-5)) ? ',' : '.', ''];
  return [raised ? '^' : ' ', ''];
}

/** What goes before and after the text of an inline element, which follows `before`. */
export function marksOf(element: Element, style: CSSStyleDeclaration, flow: string, before: string): [string, string] {
  const marks = figureMarksOf(element, style, before);
  const isBox = flow !== 'inline' && flow !== 'contents';
  if (marks) return isBox ? [marks[0], marks[1] || ' '] : marks;
  if (isBox) return [' ', ' '];
  const tag = element.localName;
  if (tag !== 'span' && tag !== 'label') return ['', ''];
  const spaced = (margin: string, padding: string) =>
    Number.parseFloat(margin) + Number.parseFloat(padding) >= SPACE_PX ? ' ' : '';
  const touchesNext = element.nextSibling !== null && !/^\s/.test(element.nextSibling.nodeValue ?? '');
  return [
    /\S$/.test(before.slice(-1)) ? spaced(style.marginLeft, style.paddingLeft) : '',
    touchesNext ? spaced(style.marginRight, style.paddingRight) : '',
  ];
}

/** Text that a style puts before or after an element's content. */
export function generated(element: Element, pseudo: '::before' | '::after'): string {
  const { content } = getComputedStyle(element, pseudo);
  return /"([^"]*)"$/.exec(content)?.[1]?.replace(/\\[\da-f]+ ?/g, ' ') ?? '';
}

function generatedText(element: Element, pseudo: '::before' | '::after'): string {
  const text = generated(element, pseudo);
  return MEANINGFUL.test(text) && getComputedStyle(element, pseudo).display !== 'none' ? text : '';
}

/** The words or the sign that styles alone give to an empty element, such as a badge. */
export function generatedWords(element: Element): string {
  if (element.firstChild || !element.hasAttributes()) return '';
  return generatedText(element, '::before') + generatedText(element, '::after');
}

/** An element's tag and attributes, less what only tells it from others like it. Style rules treat a kind alike. */
export function kindOf(element: Element): string {
  let kind = element.localName;
  if (!element.hasAttributes()) return kind;
  for (const name of element.getAttributeNames()) {
    const value = name === 'href' || name === 'title' ? '' : (element.getAttribute(name) ?? '');
    kind += ` ${name}=${name === 'class' || name === 'style' ? value : value.replace(/\d+/g, '0')}`;
  }
  return kind;
}

/** Reading a pseudo-element's style is slow, so one read serves the elements of one kind and place that have none. */
const kindsWithoutAffixes = new Set<string>();

export function clearAffixCache(): void {
  kindsWithoutAffixes.clear();
}

/** What styles put on one side of a figure: those of each element that it is the first, or the last, content of. */
function affixOf(node: Text, pseudo: '::before' | '::after'): string {
  const sibling = pseudo === '::before' ? 'previousSibling' : 'nextSibling';
  const isAtEdge = (each: Node) => {
    const next = each[sibling];
    return !next || (next instanceof Text && !next[sibling] && next.data.trim() === '');
  };
  const wrappers: Element[] = [];
  let at: Node = node;
  while (at.parentElement && wrappers.length < MAX_WRAPPERS && !(at instanceof HTMLTableCellElement) && isAtEdge(at)) {
    wrappers.push(at.parentElement);
    at = at.parentElement;
  }
  if (!(at instanceof Element)) return '';
  const place =
    at instanceof HTMLTableCellElement ? at.cellIndex : `${!at.previousElementSibling} ${!at.nextElementSibling}`;
  const outer = at.parentElement;
  const key = `${pseudo} ${wrappers.map(kindOf)} ${place} ${outer && kindOf(outer)} ${outer?.parentElement?.getAttribute('class')}`;
  if (kindsWithoutAffixes.has(key)) return '';
  const texts = wrappers.map((wrapper) => generatedText(wrapper, pseudo));
  const affix = (pseudo === '::before' ? texts.reverse() : texts).join('');
  if (!affix) kindsWithoutAffixes.add(key);
  return affix;
}

/** A text node's data, with what styles add to a figure at its start or its end. */
export function textOf(node: Text): string {
  const { data } = node;
  const text = data.trim();
  if (!text) return data;
  const before = FIGURE['::before'].test(text) ? affixOf(node, '::before') : '';
  const after = FIGURE['::after'].test(text.slice(-3)) ? affixOf(node, '::after') : '';
  return before || after ? data.replace(text, () => before + text + after) : data;
}
