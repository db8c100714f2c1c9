// Brings an element into view and finds a point at which the pointer really meets it.
import { centerOf, contains, type Point } from '../../core/geometry.ts';
import { imageOf } from '../dom/image-maps.ts';
import { labelsOf } from '../dom/labels.ts';
import { hasClickListener } from '../dom/listeners.ts';
import { isControl, roleOf } from '../dom/roles.ts';
import { closest, elementAt, isWithin, selfAndAncestors, textNodesIn } from '../dom/tree.ts';
import { boxesOf, isVisible, OFFSCREEN_PX } from '../dom/visibility.ts';
import { runningAnimations, waitForAnimations } from '../settling/animations.ts';
import { waitForTimers } from '../settling/settle.ts';
import { nextFrame } from '../settling/waits.ts';
import { widgetAround } from './fields/widgets.ts';
import { covered, refuse } from './refuse.ts';

/** The points that are tried, as fractions of a box, the middle first. */
const TRIED_POINTS = [0.5, 0.2, 0.8, 0.04, 0.96].flatMap((x) => [0.5, 0.2, 0.8].map((y) => ({ x, y })));
/** How many points are tried along each outline of an SVG element, and along how many outlines. */
const STROKE = { points: 41, shapes: 8 };
/** A person's press lasts about this long, so pages get away with moving things within it. */
const SHIFT_MS = 30;
/** In these, often only the words take a click, and not the empty space beside them. */
const WIDE_ROLES = new Set(['treeitem', 'columnheader', 'gridcell', 'heading']);
/** The same holds for a box with no role that is no taller than this. */
const MAX_ROW_PX = 60;
/** Where an element is scrolled to, until it is uncovered. The last lies between a fixed header and a tall banner. */
const SCROLL_ALIGNMENTS = [
  { block: 'center' },
  { block: 'end' },
  { block: 'start' },
  { block: 'start', down: 0.2 },
] as const;

const hasSize = (element: Element) => {
  const { width, height, right } = element.getBoundingClientRect();
  return (
    width > 2 &&
    height > 2 &&
    (right > OFFSCREEN_PX || !element.matches('[role=combobox],[type=checkbox],[type=radio]'))
  );
};

/** What is drawn for the element: itself or, for a hidden field, its label or the box around it. */
function visibleProxyOf(element: Element): Element {
  const image = element instanceof HTMLAreaElement && imageOf(element);
  if (image) return visibleProxyOf(image);
  const visible = isVisible(element);
  if (visible && hasSize(element)) return element;
  if (element.matches('select option')) throw refuse(element, 'is chosen with browser_type on its select', false);
  const label = labelsOf(element).find(isVisible);
  const box = boxAround(element);
  const proxy = (element.role === 'combobox' ? (box ?? label) : (label ?? box)) ?? (visible && element);
  if (!proxy) throw refuse(element, 'is not visible, though it may show on a hover or in a menu');
  return proxy;
}

/** The box that is drawn for a field that has no size of its own. */
function boxAround(field: Element): Element | undefined {
  const isField = field.matches('input,textarea,[role=textbox]') && field.checkVisibility({ visibilityProperty: true });
  const widget = widgetAround(field);
  if (widget) return widget;
  const box = isField && !hasSize(field) && selfAndAncestors(field).drop(1).take(3).find(hasSize);
  return box && box !== document.body && isVisible(box) && box.querySelectorAll('input').length <= 1 ? box : undefined;
}

/** Whether a press on `hit`, at `point`, is a press on `target`. */
export function reaches(hit: Element, target: Element, point: Point): boolean {
  if (isWithin(hit, target)) return true;
  const label = closest(hit, 'label,a[href],button');
  if (label instanceof HTMLLabelElement && label.control === target) return true;
  if (!isControl(hit) && isWithin(hit, boxAround(target) ?? target)) return true;
  if (isWithin(target, hit)) {
    if (!isDrawnAt(point, target, hit)) return false;
    // Text that is slotted into a control belongs, for hit testing, to the control's host.
    if (hit === (target.getRootNode() as ShadowRoot).host) return true;
    // Words may leave the pointer to the box around them. A shape's box is no part of the shape.
    const isShape = target instanceof SVGElement && getComputedStyle(target).pointerEvents !== 'none';
    if (!isControl(target)) return !isShape && !hasClickListener(target);
    if (!target.matches('[type=range],[role=combobox]')) return false;
  }
  // A field is often overlaid with its own decoration: a drawn box, a placeholder.
  const wrapper =
    target instanceof HTMLInputElement &&
    selfAndAncestors(target)
      .drop(1)
      .take(2)
      .find((each) => isWithin(hit, each));
  return Boolean(wrapper) && !isControl(hit) && isAboutAsTall(wrapper as Element, target) && isAboutAsTall(hit, target);
}

/** Whether `point` is in the target's box, and no scroller between the target and `around` has clipped it away. */
function isDrawnAt(point: Point, target: Element, around: Element): boolean {
  for (const element of selfAndAncestors(target)) {
    if (element === around) break;
    const clips = element === target || getComputedStyle(element).overflow !== 'visible';
    if (clips && !boxesOf(element).some((box) => contains(box, point))) return false;
  }
  return true;
}

function isAboutAsTall(element: Element, field: Element): boolean {
  return element.getBoundingClientRect().height <= Math.max(48, field.getBoundingClientRect().height * 2);
}

function wordsOf(proxy: Element, forClick: boolean): DOMRect[] {
  const role = roleOf(proxy);
  const isRow = forClick && (!role || role === 'img') && proxy.getBoundingClientRect().height <= MAX_ROW_PX;
  if (!isRow && !WIDE_ROLES.has(role ?? '')) return [];
  const texts = textNodesIn(proxy, 'style,script').filter(({ data }) => data.trim());
  return texts.flatMap(boxesOf).take(1).toArray();
}

/** The points in view that are worth a try, the best first. */
function* pointsOn(proxy: Element, target: Element, forClick: boolean): Generator<Point> {
  for (const box of [...wordsOf(proxy, forClick), ...boxesOf(target.localName === 'area' ? target : proxy)].slice(
    0,
    8,
  )) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width > 0 && height > 0)
      for (const { x, y } of TRIED_POINTS) yield { x: left + width * x, y: top + height * y };
  }
  if (!(proxy instanceof SVGElement)) return;
  const shapes = [proxy, ...proxy.querySelectorAll('*')].filter((each) => each instanceof SVGGeometryElement);
  for (const shape of shapes
    .filter((each) => each.checkVisibility() && each.getTotalLength() > 0)
    .slice(0, STROKE.shapes)) {
    // From the middle outwards, since a line's ends often lie under what it joins.
    for (let step = 0; step < STROKE.points; step++) {
      const along = 0.5 + ((step % 2 ? step + 1 : -step) / STROKE.points) * 0.5;
      const inShape = shape.getPointAtLength(along * shape.getTotalLength());
      const { x, y } = inShape.matrixTransform(shape.getScreenCTM() ?? undefined);
      yield { x, y };
    }
  }
}

/** The first point that hits the target itself, else one on a control in it or the box around it, else what covers it. */
function probe(proxy: Element, target: Element, forClick: boolean): Point | Element | undefined {
  let obstacle: Element | undefined;
  let secondBest: Point | undefined;
  for (const point of pointsOn(proxy, target, forClick)) {
    const hit = elementAt(point.x, point.y);
    if (!hit) continue;
    if (!reaches(hit, target, point)) obstacle ??= hit;
    else if (hit === proxy || !(isWithin(hit, proxy) ? hasControlBetween(hit, proxy, target) : isWithin(proxy, hit)))
      return point;
    else secondBest ??= point;
  }
  return secondBest ?? obstacle;
}

function hasControlBetween(hit: Element, proxy: Element, target: Element): boolean {
  for (const element of selfAndAncestors(hit)) {
    if (element === proxy || element === target) return false;
    if (isControl(element) && roleOf(element) !== 'gridcell') return true;
  }
  return false;
}

export async function waitUntilStable(proxy: Element): Promise<void> {
  const moving = runningAnimations().filter(
    ({ target, moves, reshapes }) => (moves || reshapes) && isWithin(proxy, target),
  );
  if (moving.length > 0) await waitForAnimations(moving, Infinity);
}

let lastHit: { proxy: WeakRef<Element>; box: DOMRect } | undefined;

export function rememberHit(proxy: Element): void {
  lastHit = { proxy: new WeakRef(proxy), box: proxy.getBoundingClientRect() };
}

export async function hitPoint(target: Element, forClick: boolean): Promise<Point & { scrolled: boolean }> {
  const proxy = visibleProxyOf(target);
  await waitUntilStable(proxy);
  let found = probe(proxy, target, forClick);
  let scrolled = false;
  for (const alignment of SCROLL_ALIGNMENTS) {
    const { block } = alignment;
    if (found && !(found instanceof Element)) break;
    const { x, y } = proxy.getBoundingClientRect();
    proxy.scrollIntoView({ block, inline: block === 'center' ? 'nearest' : 'center', behavior: 'instant' });
    if ('down' in alignment) scrollBy({ top: -innerHeight * alignment.down, behavior: 'instant' });
    const now = proxy.getBoundingClientRect();
    // Sticky parts and virtual lists follow a scroll with the next frame.
    if (now.x !== x || now.y !== y) {
      scrolled = true;
      await nextFrame();
    }
    found = probe(proxy, target, forClick) ?? found;
  }
  if (!found) throw refuse(target, 'lies outside the view, where no scrolling reaches it');
  if (found instanceof Element) throw covered(target, found);
  rememberHit(proxy);
  return { ...found, scrolled };
}

/** Whether the element has moved since its hit point was found, once the page has had its turn or drawn a frame. */
export async function hasMovedFromPointer(afterFrame: boolean): Promise<boolean> {
  await (afterFrame ? nextFrame() : waitForTimers(SHIFT_MS));
  const proxy = lastHit?.proxy.deref();
  if (!lastHit || !proxy || boxesOf(proxy).length === 0) return false;
  const [before, now] = [centerOf(lastHit.box), centerOf(proxy.getBoundingClientRect())];
  return Math.hypot(now.x - before.x, now.y - before.y) > 2;
}
