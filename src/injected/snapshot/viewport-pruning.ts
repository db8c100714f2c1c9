// On a long page, a walk skips the items of long lists that are outside the viewport, which keeps its cost flat.

import { addAncestors, queryAll } from '../dom/tree.ts';
import { knownRoots } from '../settling/mutations.ts';

/** Returns a test of which children to visit, or undefined for all. `usedChars` is the size of the lines so far. */
export type ChildFilter = (children: Element[]) => ((child: Element, usedChars: number) => boolean) | undefined;

export const LONG_LIST = 24;
/** Above this many children, a binary search is cheaper than measuring each. */
const VERY_LONG_LIST = 400;
const MAX_OUTLINE_ITEMS = 150;
/** A page with no more elements than this is always walked whole. */
const SMALL_PAGE = 1000;
const OVERLAYS =
  'dialog[open],:popover-open,[role=dialog],[role=alertdialog],[role=alert],[role=status],[role=menu],[role=listbox]';
const OUTLINE = 'h1,h2,h3,main,nav,form,footer';

const allElements = document.getElementsByTagName('*');

/** Keeps the page's first `leadingChars` characters, the viewport, overlays, and the ancestors of `required`. */
export function pruneToViewport(
  leadingChars: number,
  required: Iterable<Node>,
  withOutline: boolean,
): ChildFilter | undefined {
  if (!allElements[SMALL_PAGE]) return undefined;
  let kept: Set<Element> | undefined;
  const findRequiredPaths = () => {
    const found = new Set<Element>();
    const outline = withOutline ? [...document.querySelectorAll(OUTLINE)].slice(0, MAX_OUTLINE_ITEMS) : [];
    const overlays = queryAll('dialog,[popover],[role]', knownRoots())
      .filter((element) => element.matches(OVERLAYS))
      .slice(-MAX_OUTLINE_ITEMS);
    for (const nodes of [required, outline, overlays]) for (const node of nodes) addAncestors(found, node);
    return found;
  };
  return (children) => {
    if (children.length <= LONG_LIST || isRunningText(children)) return undefined;
    kept ??= findRequiredPaths();
    const keep = kept;
    const near = children.length > VERY_LONG_LIST ? childrenNearViewport(children) : undefined;
    return (child, usedChars) =>
      usedChars < leadingChars || keep.has(child) || ((!near || near.has(child)) && mayBeInView(child));
  };
}

/** The words of one line of a snapshot, which would read differently with some of them left out. */
function isRunningText(children: Element[]): boolean {
  const isWord = (child: Element) => !child.firstElementChild && getComputedStyle(child).display.startsWith('inline');
  return children.length <= VERY_LONG_LIST && children.slice(0, LONG_LIST).every(isWord);
}

function mayBeInView(element: Element): boolean {
  const box = element.getBoundingClientRect();
  // An element with no height may contain positioned or floated content.
  return box.height === 0 || (box.bottom > 0 && box.top < innerHeight && box.right > 0 && box.left < innerWidth);
}

/**
 * The children at the height of the viewport, assuming a vertical list, and the last few, where overlays are appended.
 */
function childrenNearViewport(children: Element[]): Set<Element> {
  const firstPast = (y: number) => {
    let [low, high] = [0, children.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const rendered = children.slice(middle, middle + VERY_LONG_LIST).find((child) => child.checkVisibility());
      if (rendered && rendered.getBoundingClientRect().bottom <= y) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return new Set([...children.slice(firstPast(0), firstPast(innerHeight) + LONG_LIST), ...children.slice(-LONG_LIST)]);
}
