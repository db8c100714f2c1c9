import type { Direction } from '../../core/geometry.ts';
import { idOf } from '../dom/ids.ts';
import { closest, elementAt, isWithin, queryAll, rootsIn, selfAndAncestors } from '../dom/tree.ts';
import { scrollsAlong } from '../dom/visibility.ts';
import type { PageLine } from '../protocol.ts';
import { lineForElement } from '../snapshot/entry.ts';
import { modalDialog } from '../snapshot/walk.ts';

export interface Scrolled {
  /** Unset for the page itself. */
  scroller?: PageLine;
  moved: number;
  position: number;
  end: number;
}

/** A page that scrolls no further than this does so only because of its margins. */
const SLACK_PX = 60;

/** What a person would scroll: the page, a pane, or one of these frames. With no target, only what is in front counts. */
export function scroll(
  target: Element | undefined,
  direction: Direction,
  amount: number,
): Scrolled | { frames: number[] } | 'pdf' {
  if (document.contentType === 'application/pdf') return 'pdf';
  const axis = direction === 'up' || direction === 'down' ? 'y' : 'x';
  const page = document.scrollingElement ?? document.documentElement;
  const endOf = (element: Element) =>
    axis === 'y' ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  const around = (start: Element | undefined) =>
    start && selfAndAncestors(start).find((element) => element !== page && scrollsAlong(element, axis));
  const panesIn = (scope: Document | Element) =>
    largestFirst(queryAll('*', rootsIn(scope)).filter((element) => endOf(element) > 1 && scrollsAlong(element, axis)));
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  const isCovered = !target && isBehindModal(middle);
  const wholePage = endOf(page) > 1 && !isCovered ? page : undefined;
  // In an application, the page often does not scroll, and one of its panes does.
  const scroller = target
    ? ((scrollsAlong(target, axis) ? target : panesIn(target)[0]) ?? around(target) ?? wholePage)
    : endOf(page) > SLACK_PX && !isLocked(page) && !isCovered
      ? page
      : (around(middle) ?? panesIn(document).find(isInFront) ?? wholePage);
  if (!scroller || (isCovered && scroller === document.body)) {
    const frames = target ? [] : largestFirst(queryAll('iframe,frame,object,embed', rootsIn(document)));
    return { frames: frames.filter(isInFront).map(idOf) };
  }
  const positionOf = () => Math.round(Math.abs(axis === 'y' ? scroller.scrollTop : scroller.scrollLeft));
  const from = positionOf();
  const distance = direction === 'up' || direction === 'left' ? -amount : amount;
  scroller.scrollBy({ [axis === 'y' ? 'top' : 'left']: distance, behavior: 'instant' });
  const position = positionOf();
  const line = scroller === page ? undefined : { ...lineForElement(scroller), name: scroller.ariaLabel ?? '' };
  return { scroller: line, moved: Math.abs(position - from), position, end: endOf(scroller) };
}

function largestFirst(elements: Element[]): Element[] {
  return elements.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight);
}

function isInFront(element: Element): boolean {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const middleOf = (from: number, to: number, view: number) => (Math.max(from, 0) + Math.min(to, view)) / 2;
  const hit = elementAt(middleOf(left, right, innerWidth), middleOf(top, bottom, innerHeight));
  return hit !== undefined && isWithin(hit, element);
}

/** A dialog that does not say that it is modal still has a fixed backdrop over the whole view. */
function isBehindModal(middle: Element | undefined): boolean {
  if (modalDialog()) return true;
  const isFixed = (element: Element) => getComputedStyle(element).position === 'fixed';
  const inFixedLayer = (element: Element | undefined) => element && selfAndAncestors(element).some(isFixed);
  if (!middle || !inFixedLayer(middle)) return false;
  const atEdges = [0.05, 0.95].map((part) => elementAt(innerWidth * part, innerHeight / 2));
  return closest(middle, '[aria-modal=true]') !== undefined || atEdges.every(inFixedLayer);
}

/** Pages turn their own scrolling off while a dialog is open. */
function isLocked(page: Element): boolean {
  return [page, document.body].some((element) => element && getComputedStyle(element).overflowY === 'hidden');
}
