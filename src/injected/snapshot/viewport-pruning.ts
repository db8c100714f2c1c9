// On a long page, a walk passes over the parts of long lists that are out of view. That keeps its cost flat.

import { addAncestors, queryAll } from '../dom/tree.ts';
import { knownRoots } from '../settling/mutations.ts';

/** Says which of an element's children a walk should visit. `spent` is the size of what it has found so far. */
export type ChildFilter = (children: Element[]) => ((child: Element, spent: number) => boolean) | undefined;

export const LONG_LIST = 24;
/** Past this, measuring each child costs more than a search by halves. */
const VERY_LONG_LIST = 400;
const OUTLINE_ITEMS = 150;
/** A page with no more elements than this is always walked whole. */
const SMALL_PAGE = 1000;
const FLOATING =
  'dialog[open],:popover-open,[role=dialog],[role=alertdialog],[role=alert],[role=status],[role=menu],[role=listbox]';
const OUTLINE = 'h1,h2,h3,main,nav,form,footer';

const allElements = document.getElementsByTagName('*');

/** Keeps the first `head` characters of the page, what is in view, and the way to each of `wanted`. */
export function pruneToViewport(head: number, wanted: Iterable<Node>, withOutline: boolean): ChildFilter | undefined {
  if (!allElements[SMALL_PAGE]) return undefined;
  let kept: Set<Element> | undefined;
  const gather = () => {
    const found = new Set<Element>();
    const outline = withOutline ? [...document.querySelectorAll(OUTLINE)].slice(0, OUTLINE_ITEMS) : [];
    const floating = queryAll('dialog,[popover],[role]', knownRoots())
      .filter((element) => element.matches(FLOATING))
      .slice(-OUTLINE_ITEMS);
    for (const nodes of [wanted, outline, floating]) for (const node of nodes) addAncestors(found, node);
    return found;
  };
  return (children) => {
    if (children.length <= LONG_LIST) return undefined;
    kept ??= gather();
    const keep = kept;
    const near = children.length > VERY_LONG_LIST ? stretchInView(children) : undefined;
    return (child, spent) => spent < head || keep.has(child) || ((!near || near.has(child)) && mayBeInView(child));
  };
}

function mayBeInView(element: Element): boolean {
  const box = element.getBoundingClientRect();
  // What has no height of its own may hold something that floats.
  return box.height === 0 || (box.bottom > 0 && box.top < innerHeight && box.right > 0 && box.left < innerWidth);
}

/** The children level with the view, given that they run down the page, and the last few, where overlays are put. */
function stretchInView(children: Element[]): Set<Element> {
  const firstPast = (y: number) => {
    let [low, high] = [0, children.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const drawn = children.slice(middle, middle + VERY_LONG_LIST).find((child) => child.checkVisibility());
      if (drawn && drawn.getBoundingClientRect().bottom <= y) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return new Set([...children.slice(firstPast(0), firstPast(innerHeight) + LONG_LIST), ...children.slice(-LONG_LIST)]);
}
