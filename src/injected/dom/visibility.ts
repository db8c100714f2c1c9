import { boxOfArea, imageOf } from './image-maps.ts';
import { childrenOf, isWithin, selfAndAncestors } from './tree.ts';

// As in tree.ts, a form's fields may hide these.
const { checkVisibility, getAttribute } = Element.prototype;

/** Whether an element with this style is laid out at all. */
export function isRendered(element: Element, display: string): boolean {
  if (getAttribute.call(element, 'hidden') === 'until-found') return false;
  return display === 'contents' || (display !== 'none' && checkVisibility.call(element));
}

/** A box with no room that cuts off what is in it, as a closed accordion does. */
export function isCollapsed(element: Element, box: DOMRect, style: CSSStyleDeclaration): boolean {
  if (element === document.body || element === document.documentElement) return false;
  return (box.height === 0 && style.overflowY !== 'visible') || (box.width === 0 && style.overflowX !== 'visible');
}

/** Whether an element is placed by something outside `clipper`, which then cannot cut it off. */
export function escapesClip(element: Element, { position }: CSSStyleDeclaration, clipper: Element): boolean {
  const { offsetParent } = element as HTMLElement;
  return (
    position === 'fixed' ||
    (position === 'absolute' && Boolean(offsetParent) && !isWithin(offsetParent as Element, clipper))
  );
}

/** Pages put what no one is to see this far off their edge. */
export const OFFSCREEN_PX = -999;
/** The native select that a drawn one keeps for its form. */
export const BACKING_SELECT = 'select[tabindex="-1"]';
const LIVE = '[aria-live],[role=log],[role=status],[role=alert]';
/** Fields that are often unseen themselves, and are used through what is drawn for them. */
const STAND_INS = '[type=checkbox],[type=radio],[type=file],[type=range],textarea,[role=textbox],[role=combobox]';

/** Laid out, but in such a way that no one can see it or scroll to it. */
export function isVisuallyHidden(element: Element, box: DOMRect, style: CSSStyleDeclaration): boolean {
  const tiny = box.width <= 1.5 && box.height <= 1.5 && box.width > 0;
  // Scaled down to nothing.
  if (box.width + box.height === 0 && (element as HTMLElement).offsetWidth > 0)
    return !element.matches(STAND_INS) && element.getAnimations().length === 0;
  const { position } = style;
  const floats = position === 'absolute' || position === 'fixed';
  if (!tiny && !floats) return false;
  const clear = style.opacity === '0';
  const unseen = tiny || clear || style.clip.startsWith('rect(0px, 0px');
  // The twin that a drawn control keeps for its form, and what is said to screen readers alone.
  if (unseen && (element.ariaHidden === 'true' || element.matches(BACKING_SELECT))) {
    return element.matches('input,select,textarea') || tiny;
  }
  if (element.ariaHidden === 'true' && element.matches('textarea[readonly][tabindex="-1"]')) return true;
  if (tiny && (element.matches(LIVE) || element.firstElementChild?.matches(LIVE))) return true;
  if (!floats || element.matches(STAND_INS)) return false;
  if (clear && style.pointerEvents === 'none') return element.getAnimations().length === 0;
  const outside = box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
  if (!outside || box.width * box.height === 0) return false;
  if (position === 'fixed') return (element as HTMLElement).offsetParent === null;
  return (
    Math.min(Number.parseFloat(style.left), Number.parseFloat(style.top)) <= OFFSCREEN_PX &&
    box.width < -OFFSCREEN_PX &&
    box.height < -OFFSCREEN_PX
  );
}

/** Whether a person could see the element, scrolling if need be. */
export function isVisible(element: Element): boolean {
  const style = getComputedStyle(element);
  if (!isRendered(element, style.display) || style.visibility !== 'visible') return false;
  const floating: [Element, CSSStyleDeclaration][] = [];
  for (const around of selfAndAncestors(element)) {
    const aroundStyle = getComputedStyle(around);
    const boxed = aroundStyle.display !== 'contents' && aroundStyle.display !== 'inline';
    const clips = boxed && isCollapsed(around, around.getBoundingClientRect(), aroundStyle);
    if (clips && !floating.some(([inner, innerStyle]) => escapesClip(inner, innerStyle, around))) return false;
    floating.push([around, aroundStyle]);
  }
  return boxesOf(element).length > 0;
}

/** The boxes that an element draws in: its own or, if it has none with an area, those of its content. */
export function boxesOf(node: Node): DOMRect[] {
  const hasArea = (box: DOMRect) => box.width > 0 && box.height > 0;
  const image = node instanceof HTMLAreaElement && imageOf(node);
  if (image) return [boxOfArea(node as HTMLAreaElement, image)];
  if (node instanceof Element) {
    const own = [...node.getClientRects()].filter(hasArea);
    return own.length > 0 ? own : childrenOf(node).flatMap(boxesOf);
  }
  const range = new Range();
  range.selectNodeContents(node);
  return [...range.getClientRects()].filter(hasArea);
}

export function scrollsAlong(element: Element, axis: 'x' | 'y', style = getComputedStyle(element)): boolean {
  const overflow = axis === 'y' ? style.overflowY : style.overflowX;
  if (overflow !== 'auto' && overflow !== 'scroll') return false;
  return (axis === 'y' ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth) > 1;
}
