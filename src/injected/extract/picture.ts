// What a picture of the page, or of an element, would leave out.
import type { Rect } from '../../core/geometry.ts';
import { elementOf } from '../dom/ids.ts';
import { elementAt, isWithin, queryAll, rootsIn, selfAndAncestors } from '../dom/tree.ts';
import { isVisible, scrollsAlong } from '../dom/visibility.ts';
import type { PageLine } from '../protocol.ts';
import { Refusal } from '../refusal.ts';
import { lineForElement } from '../snapshot/entry.ts';

/** A pane that hides less than this, or fills less of the view than that, is not worth a notice. */
const MIN_PANE = { hiddenPx: 40, share: 0.1 };
const MAX_PANES = 3;
const EDGE_PX = 2;

export interface Framed {
  /** The part of the element that its scrolling panes let through. */
  box: Rect;
  isClipped: boolean;
  /** A fixed or sticky element that is still in front of it. */
  cover?: PageLine;
}

/** Scrolls an element into view and, if it can, out from under fixed bars. */
export function frameElement(id: number): Framed {
  const element = elementOf(id);
  if (!isVisible(element))
    throw new Refusal('not_actionable', 'The element is not visible:', {
      lines: [lineForElement(element)],
      retryable: true,
    });
  let cover: Element | undefined;
  for (const block of ['nearest', 'center', 'end', 'start', 'center'] as const) {
    element.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    cover = coverOf(element, shownPartOf(element));
    if (!cover) break;
  }
  const box = shownPartOf(element);
  const { width, height } = element.getBoundingClientRect();
  const isClipped = box.width < width - EDGE_PX || box.height < height - EDGE_PX;
  return { box, isClipped, cover: cover && lineForElement(cover) };
}

function shownPartOf(element: Element): Rect {
  let { left, top, right, bottom } = element.getBoundingClientRect();
  for (const around of selfAndAncestors(element)) {
    if (around === document.body || around === document.documentElement) break;
    if (around !== element && (scrollsAlong(around, 'x') || scrollsAlong(around, 'y'))) {
      const pane = around.getBoundingClientRect();
      [left, top] = [Math.max(left, pane.left), Math.max(top, pane.top)];
      [right, bottom] = [Math.min(right, pane.right), Math.min(bottom, pane.bottom)];
    }
    if (getComputedStyle(around).position === 'fixed') break;
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

function coverOf(element: Element, { x, y, width, height }: Rect): Element | undefined {
  const along = (start: number, length: number, most: number) => {
    const [first, last] = [Math.max(start, 0) + EDGE_PX, Math.min(start + length, most) - EDGE_PX];
    return [first, (first + last) / 2, last];
  };
  const isBar = (each: Element) =>
    /fixed|sticky/.test(getComputedStyle(each).position) && !isWithin(element, each) && !isWithin(each, element);
  const hits = along(x, width, innerWidth).flatMap((left) =>
    along(y, height, innerHeight).flatMap((top) => elementAt(left, top) ?? []),
  );
  return hits.map((hit) => selfAndAncestors(hit).find(isBar)).find(Boolean);
}

/** The large panes and frames that hold more than they show. */
export function panesWithMore(): PageLine[] {
  const hidesContent = (pane: Element) => {
    if (pane.clientWidth * pane.clientHeight < MIN_PANE.share * innerWidth * innerHeight) return false;
    const inner = pane instanceof HTMLIFrameElement ? pane.contentDocument?.scrollingElement : undefined;
    if (inner) return inner.scrollHeight - inner.clientHeight > MIN_PANE.hiddenPx;
    const hidden = Math.max(pane.scrollHeight - pane.clientHeight, pane.scrollWidth - pane.clientWidth);
    return (
      hidden > MIN_PANE.hiddenPx &&
      pane !== document.scrollingElement &&
      (scrollsAlong(pane, 'y') || scrollsAlong(pane, 'x'))
    );
  };
  return queryAll('body,body :not(td,tr,a,span,li,p,svg *)', [document])
    .concat(queryAll('*', rootsIn(document).slice(1)))
    .filter(hidesContent)
    .slice(0, MAX_PANES)
    .map((pane) => ({ ...lineForElement(pane), name: pane.ariaLabel ?? '' }));
}
