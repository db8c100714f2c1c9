import { boxOfArea, imageOf } from './image-maps.ts';
import { childrenOf, isWithin, selfAndAncestors } from './tree.ts';

// From the prototype, because a form's fields can shadow them (DOM clobbering).
const { checkVisibility, closest, getAttribute } = Element.prototype;

/** Whether an element with this style is laid out at all. */
export function isRendered(element: Element, display: string): boolean {
  if (getAttribute.call(element, 'hidden') === 'until-found') return false;
  return display === 'contents' || (display !== 'none' && (checkVisibility.call(element) || isInShownCanvas(element)));
}

/** The elements inside a canvas have no boxes. They stand for what it draws. */
function isInShownCanvas(element: Element): boolean {
  return closest.call(element, 'canvas')?.checkVisibility() ?? false;
}

/** Bare words in a canvas are only for browsers that cannot draw one. */
export function hasFallbackContent(canvas: Element): boolean {
  return canvas.querySelector('table,ul,ol,dl,button,input,[role],[aria-label]') !== null;
}

/** A box with no width or height that clips its content, as a closed accordion does. */
export function isCollapsed(element: Element, box: DOMRect, style: CSSStyleDeclaration): boolean {
  if (element === document.body || element === document.documentElement) return false;
  return (box.height === 0 && style.overflowY !== 'visible') || (box.width === 0 && style.overflowX !== 'visible');
}

/** Whether an element's containing block is outside `clipper`, which therefore does not clip it. */
export function escapesClip(element: Element, { position }: CSSStyleDeclaration, clipper: Element): boolean {
  const { offsetParent } = element as HTMLElement;
  return (
    position === 'fixed' ||
    (position === 'absolute' && Boolean(offsetParent) && !isWithin(offsetParent as Element, clipper))
  );
}

/** Pages hide an element by positioning it at least this far off the top or left edge. */
export const OFFSCREEN_PX = -999;
/** The hidden native select that a custom dropdown keeps for form submission. */
export const BACKING_SELECT = 'select[tabindex="-1"]';
const INTERACTIVE = 'a,button,input,label,textarea,[role],[tabindex],[onclick],[contenteditable]';
const LIVE_REGION = '[aria-live],[role=log],[role=status],[role=alert]';
/** Fields that are often invisible themselves, and are operated through a styled replacement. */
const OFTEN_HIDDEN_FIELDS =
  '[type=checkbox],[type=radio],[type=file],[type=range],textarea,[role=textbox],[role=combobox]';

/** Whether the element is laid out but cannot be seen or scrolled to: tiny, transparent or off screen. */
export function isVisuallyHidden(element: Element, box: DOMRect, style: CSSStyleDeclaration): boolean {
  const tiny = box.width <= 1.5 && box.height <= 1.5 && box.width > 0;
  // Scaled down to nothing.
  if (box.width + box.height === 0 && (element as HTMLElement).offsetWidth > 0)
    return !element.matches(OFTEN_HIDDEN_FIELDS) && element.getAnimations().length === 0;
  const { position } = style;
  const outOfFlow = position === 'absolute' || position === 'fixed';
  if (!tiny && !outOfFlow) return false;
  const transparent = style.opacity === '0';
  const invisible = tiny || transparent || style.clip.startsWith('rect(0px, 0px');
  // A custom control's hidden native field, or text for screen readers only.
  if (invisible && (element.ariaHidden === 'true' || element.matches(BACKING_SELECT))) {
    return element.matches('input,select,textarea') || tiny;
  }
  if (element.ariaHidden === 'true' && element.matches('textarea[readonly][tabindex="-1"]')) return true;
  if (tiny && (element.matches(LIVE_REGION) || element.firstElementChild?.matches(LIVE_REGION))) return true;
  // A description of the control before it, for screen readers.
  if (tiny && element.previousElementSibling?.ariaDescribedByElements?.includes(element)) return true;
  if (!outOfFlow || element.matches(OFTEN_HIDDEN_FIELDS)) return false;
  if (repeatsWhatItCovers(element, box)) return true;
  if (transparent && style.pointerEvents === 'none') return element.getAnimations().length === 0;
  const outside = box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
  if (!outside || box.width * box.height === 0) return false;
  if (position === 'fixed') return (element as HTMLElement).offsetParent === null;
  return (
    Math.min(Number.parseFloat(style.left), Number.parseFloat(style.top)) <= OFFSCREEN_PX &&
    box.width < -OFFSCREEN_PX &&
    box.height < -OFFSCREEN_PX
  );
}

/** A progress bar draws its text twice in one place, in a colour for each of its parts. */
function repeatsWhatItCovers(element: Element, box: DOMRect): boolean {
  const under = element.previousElementSibling;
  const isBare = (each: Element) =>
    each.getElementsByTagName('*').length <= 2 && !each.matches(INTERACTIVE) && !each.querySelector(INTERACTIVE);
  if (!under || !isBare(element) || !isBare(under)) return false;
  const text = element.textContent.trim();
  if (!text || text !== under.textContent.trim()) return false;
  const { left, top, width, height } = under.getBoundingClientRect();
  const isShown = width * height > 2 && under.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  return isShown && Math.abs(left - box.left) <= 2 && Math.abs(top - box.top) <= 2;
}

/** Whether a person could see the element, scrolling if need be. */
export function isVisible(element: Element): boolean {
  const style = getComputedStyle(element);
  if (!isRendered(element, style.display) || style.visibility !== 'visible') return false;
  const descendants: [Element, CSSStyleDeclaration][] = [];
  for (const ancestor of selfAndAncestors(element)) {
    const ancestorStyle = getComputedStyle(ancestor);
    const hasBox = ancestorStyle.display !== 'contents' && ancestorStyle.display !== 'inline';
    const clips = hasBox && isCollapsed(ancestor, ancestor.getBoundingClientRect(), ancestorStyle);
    if (clips && !descendants.some(([inner, innerStyle]) => escapesClip(inner, innerStyle, ancestor))) return false;
    descendants.push([ancestor, ancestorStyle]);
  }
  return boxesOf(element).length > 0;
}

/** The element's client rects or, if none has an area, those of its content. */
export function boxesOf(node: Node): DOMRect[] {
  const hasArea = (box: DOMRect) => box.width > 0 && box.height > 0;
  const image = node instanceof HTMLAreaElement && imageOf(node);
  if (image) return [boxOfArea(node as HTMLAreaElement, image)];
  if (node instanceof Element) {
    const own = [...node.getClientRects()].map((box) => withStroke(box, node)).filter(hasArea);
    return own.length > 0 ? own : childrenOf(node).flatMap(boxesOf);
  }
  const range = new Range();
  range.selectNodeContents(node);
  return [...range.getClientRects()].filter(hasArea);
}

/** The box of an SVG shape leaves its stroke out, so that of a level line has no area. */
function withStroke(box: DOMRect, element: Element): DOMRect {
  if (!(element instanceof SVGGeometryElement) || box.width > 0 === box.height > 0) return box;
  return new DOMRect(box.x - 1, box.y - 1, box.width + 2, box.height + 2);
}

export function scrollsAlong(element: Element, axis: 'x' | 'y', style = getComputedStyle(element)): boolean {
  const overflow = axis === 'y' ? style.overflowY : style.overflowX;
  if (overflow !== 'auto' && overflow !== 'scroll') return false;
  return (axis === 'y' ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth) > 1;
}

/** A terminal or a chart stacks several canvases. The first that is shown stands for them all. */
export function isCanvasLayer(canvas: Element): boolean {
  const boxOf = (each: Element) => JSON.stringify(each.getBoundingClientRect());
  return (
    [...(canvas.parentElement?.children ?? [])].find(
      (each) => each.localName === 'canvas' && boxOf(each) === boxOf(canvas),
    ) !== canvas && canvas.parentElement !== null
  );
}

/**
 * Whether an element's content is in a wide, low element that is fixed to the view, with no scroller in between. What
 * hangs out of the view from such a bar cannot be scrolled to. `outer` is the answer for its parent.
 */
export function isInFixedBar(element: Element, box: DOMRect, style: CSSStyleDeclaration, outer: boolean): boolean {
  const inBar = style.position === 'fixed' ? box.height < innerHeight / 2 && box.width > innerWidth / 2 : outer;
  return inBar && !scrollsAlong(element, 'y', style) && !scrollsAlong(element, 'x', style);
}

/** Wholly below the view or to its right, where a box with an area has nothing to show. */
export function isOutOfView({ top, left, width, height }: DOMRect): boolean {
  return width * height > 0 && (top >= innerHeight - 1 || left >= innerWidth - 1);
}

/** Text that a screen reader gets and a person does not see: clipped to nothing, or far off the page's left edge. */
export function isForScreenReaders(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.position !== 'absolute' && style.position !== 'relative') return false;
  const { width, height, right } = element.getBoundingClientRect();
  const isClipped = width <= 1.5 && height <= 1.5 && style.overflowX !== 'visible';
  return isClipped || (right < 0 && Number.parseFloat(style.left) <= OFFSCREEN_PX);
}
