// Meaning that inline text gets from CSS: strikethrough, superscripts, spacing and generated content.

const STRIKETHROUGH = new Set(['s', 'del', 'strike']);
const SPACE_PX = 3;

/** What goes before and after the text of an inline element, which follows `before`. */
export function marksOf(element: Element, style: CSSStyleDeclaration, before: string): [string, string] {
  const tag = element.localName;
  // An old price must not pass for the price, nor 10³ for 103.
  if (STRIKETHROUGH.has(tag) && element.textContent.trim()) return [' ~~', '~~ '];
  if (tag === 'sup' && /\d$/.test(before) && /^[-−]?\d/.test(element.textContent)) return ['^', ''];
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
  return /"([^"]*)"$/.exec(getComputedStyle(element, pseudo).content)?.[1] ?? '';
}

/** The words that styles alone give to an empty element, such as a badge. */
export function generatedWords(element: Element): string {
  if (element.firstChild || !element.hasAttributes()) return '';
  const text = generated(element, '::before') + generated(element, '::after');
  return /[\p{L}\p{N}]/u.test(text) ? text : '';
}
