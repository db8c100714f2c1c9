import { childrenOf, lineage } from './tree.ts';

/** Whether an element with this style is laid out at all. */
export function isRendered(element: Element, display: string): boolean {
  return display === 'contents' || (display !== 'none' && element.checkVisibility());
}

/** A box with no room that cuts off what is in it, as a closed accordion does. */
export function isCollapsed(element: Element, box: DOMRect, style: CSSStyleDeclaration): boolean {
  if (element === document.body || element === document.documentElement) return false;
  return (box.height === 0 && style.overflowY !== 'visible') || (box.width === 0 && style.overflowX !== 'visible');
}

/** Whether a person could see the element, scrolling if need be. */
export function isVisible(element: Element): boolean {
  const style = getComputedStyle(element);
  if (!isRendered(element, style.display) || style.visibility !== 'visible') return false;
  for (const around of lineage(element)) {
    const aroundStyle = getComputedStyle(around);
    const boxed = aroundStyle.display !== 'contents' && aroundStyle.display !== 'inline';
    if (boxed && isCollapsed(around, around.getBoundingClientRect(), aroundStyle)) return false;
    if (aroundStyle.position === 'fixed') break;
  }
  return boxesOf(element).length > 0;
}

/** The boxes that an element draws in: its own or, if it has none with an area, those of its content. */
export function boxesOf(node: Node): DOMRect[] {
  const hasArea = (box: DOMRect) => box.width > 0 && box.height > 0;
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
