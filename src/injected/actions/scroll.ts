import type { Direction } from '../../core/geometry.ts';
import { elementAt, queryAll, rootsIn, selfAndAncestors } from '../dom/tree.ts';
import { scrollsAlong } from '../dom/visibility.ts';
import type { PageLine } from '../protocol.ts';
import { lineForElement } from '../snapshot/entry.ts';

export interface Scrolled {
  /** Unset for the page itself. */
  scroller?: PageLine;
  moved: number;
  position: number;
  end: number;
}

/** A page that scrolls no further than this does so only because of its margins. */
const SLACK_PX = 60;

/** Undefined if nothing here scrolls that way. */
export function scroll(target: Element | undefined, direction: Direction, amount: number): Scrolled | undefined {
  const axis = direction === 'up' || direction === 'down' ? 'y' : 'x';
  const page = document.scrollingElement ?? document.documentElement;
  const endOf = (element: Element) =>
    axis === 'y' ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  const around = (start: Element | undefined) =>
    start && selfAndAncestors(start).find((element) => element !== page && scrollsAlong(element, axis));
  const largest = (scope: Document | Element) =>
    queryAll('*', rootsIn(scope))
      .filter((element) => endOf(element) > 1 && scrollsAlong(element, axis))
      .sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)[0];
  const middle = () => around(elementAt(innerWidth / 2, innerHeight / 2));
  const pageScrolls = endOf(page) > 1;
  // In an application, the page often does not scroll, and one of its panes does.
  const scroller = target
    ? ((scrollsAlong(target, axis) ? target : largest(target)) ?? around(target) ?? (pageScrolls ? page : undefined))
    : endOf(page) > SLACK_PX && !isLocked(page)
      ? page
      : (middle() ?? largest(document) ?? (pageScrolls ? page : undefined));
  if (!scroller) return undefined;
  const positionOf = () => Math.round(Math.abs(axis === 'y' ? scroller.scrollTop : scroller.scrollLeft));
  const from = positionOf();
  const distance = direction === 'up' || direction === 'left' ? -amount : amount;
  scroller.scrollBy({ [axis === 'y' ? 'top' : 'left']: distance, behavior: 'instant' });
  const position = positionOf();
  const line = scroller === page ? undefined : { ...lineForElement(scroller), name: scroller.ariaLabel ?? '' };
  return { scroller: line, moved: Math.abs(position - from), position, end: endOf(scroller) };
}

/** Pages turn their own scrolling off while a dialog is open. */
function isLocked(page: Element): boolean {
  return [page, document.body].some((element) => element && getComputedStyle(element).overflowY === 'hidden');
}
