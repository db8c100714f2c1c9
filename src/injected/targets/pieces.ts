// Splits what a control shows into the pieces that a person sees as separate: a label, a badge, a shortcut hint.
import { normalizeWhiteSpace } from '../../elements/text.ts';
import { labelsOf } from '../dom/labels.ts';
import { childrenOf } from '../dom/tree.ts';

/** These style a part of a phrase and never start a new piece: `Delete <b>all</b>` is one. */
export const FORMATTING = 'b,strong,i,em,u,mark';
const ALWAYS_APART = 'br,kbd,small,sup,svg,img,[aria-hidden=true]';
const NOT_SHOWN = 'script,style,select,textarea,title';

/** The pieces of a control's own content and of its labels. */
export function piecesOf(control: Element): string[] {
  return [control, ...labelsOf(control), ...(control.ariaLabelledByElements ?? [])]
    .flatMap((source) => (source.matches(NOT_SHOWN) ? [] : textOf(source).split('\0')))
    .map(normalizeWhiteSpace)
    .filter(Boolean);
}

/** With a NUL character between pieces. */
function textOf(element: Element): string {
  const outer = getComputedStyle(element);
  let text = '';
  for (const child of childrenOf(element)) {
    if (child instanceof Text) text += child.data;
    if (!(child instanceof Element) || child.matches(NOT_SHOWN)) continue;
    const style = getComputedStyle(child);
    if (style.display === 'none' || style.visibility !== 'visible') continue;
    text += standsApart(child, style, outer) ? `\0${textOf(child)}\0` : textOf(child);
  }
  return text;
}

function standsApart(element: Element, style: CSSStyleDeclaration, outer: CSSStyleDeclaration): boolean {
  if (element.matches(ALWAYS_APART)) return true;
  // An icon font draws the words of an <i> as a picture.
  if (style.fontFamily !== outer.fontFamily) return true;
  if (element.matches(FORMATTING)) return outer.flexDirection === 'column' || style.position === 'absolute';
  if (style.display === 'contents') return false;
  const isCount = /^\s*\(?\d+\+?\)?\s*$/.test(element.textContent) && !element.nextSibling?.textContent?.trim();
  return (
    isCount ||
    style.display !== 'inline' ||
    style.fontSize !== outer.fontSize ||
    style.backgroundColor !== 'rgba(0, 0, 0, 0)' ||
    Number.parseFloat(style.marginLeft) > 0 ||
    Number.parseFloat(style.marginRight) > 0
  );
}
