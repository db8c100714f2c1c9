// Brings an element into view and finds a point at which the pointer really meets it.
import { contains, type Point } from '../../core/geometry.ts';
import { imageOf } from '../dom/image-maps.ts';
import { labelsOf } from '../dom/labels.ts';
import { isControl, roleOf } from '../dom/roles.ts';
import { closest, elementAt, isWithin, selfAndAncestors, textNodesIn } from '../dom/tree.ts';
import { boxesOf, isVisible, OFFSCREEN_PX } from '../dom/visibility.ts';
import { runningAnimations, waitForAnimations } from '../settling/animations.ts';
import { nextFrame } from '../settling/waits.ts';
import { covered, refuse } from './refuse.ts';

/** The points that are tried, as fractions of a box, the middle first. */
const TRIED_POINTS = [0.5, 0.2, 0.8, 0.04, 0.96].flatMap((x) => [0.5, 0.2, 0.8].map((y) => ({ x, y })));
/** In these, often only the words take a click, and not the empty space beside them. */
const WIDE_ROLES = new Set(['treeitem', 'columnheader', 'gridcell', 'heading']);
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
  const box = isField && !hasSize(field) && selfAndAncestors(field).drop(1).take(3).find(hasSize);
  return box && box !== document.body && isVisible(box) && box.querySelectorAll('input').length <= 1 ? box : undefined;
}

/** Whether a press on `hit` is a press on `target`. */
export function reaches(hit: Element, target: Element): boolean {
  if (isWithin(hit, target)) return true;
  const label = closest(hit, 'label,a[href],button');
  if (label instanceof HTMLLabelElement && label.control === target) return true;
  if (!isControl(hit) && isWithin(hit, boxAround(target) ?? target)) return true;
  // Text that is slotted into a control belongs, for hit testing, to the control's host.
  if (isWithin(target, hit)) {
    if (!isControl(target) || hit === (target.getRootNode() as ShadowRoot).host) return true;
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

function isAboutAsTall(element: Element, field: Element): boolean {
  return element.getBoundingClientRect().height <= Math.max(48, field.getBoundingClientRect().height * 2);
}

function wordsOf(proxy: Element): DOMRect[] {
  if (!WIDE_ROLES.has(roleOf(proxy) ?? '')) return [];
  const texts = textNodesIn(proxy, 'style,script').filter(({ data }) => data.trim());
  return texts.flatMap(boxesOf).take(1).toArray();
}

/** The first point that hits the target itself, else one on a control inside it, else the element that covers it. */
function probe(proxy: Element, target: Element): Point | Element | undefined {
  let obstacle: Element | undefined;
  let onInner: Point | undefined;
  for (const box of [...wordsOf(proxy), ...boxesOf(target.localName === 'area' ? target : proxy)].slice(0, 8)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width <= 0 || height <= 0) continue;
    for (const spot of TRIED_POINTS) {
      const point = { x: left + width * spot.x, y: top + height * spot.y };
      const hit = elementAt(point.x, point.y);
      if (!hit) continue;
      if (!reaches(hit, target)) obstacle ??= hit;
      else if (hit === proxy || !isWithin(hit, proxy) || !hasControlBetween(hit, proxy, target)) return point;
      else onInner ??= point;
    }
  }
  return onInner ?? obstacle;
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

let lastHit: { proxy: WeakRef<Element>; point: Point } | undefined;

export async function hitPoint(target: Element): Promise<Point & { scrolled: boolean }> {
  const proxy = visibleProxyOf(target);
  await waitUntilStable(proxy);
  let found = probe(proxy, target);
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
    found = probe(proxy, target) ?? found;
  }
  if (!found) throw refuse(target, 'lies outside the view, where no scrolling reaches it');
  if (found instanceof Element) throw covered(target, found);
  lastHit = { proxy: new WeakRef(proxy), point: found };
  return { ...found, scrolled };
}

/** Whether, by the next frame, the element has moved away from its last hit point. */
export async function hasMovedFromPointer(): Promise<boolean> {
  await nextFrame();
  const proxy = lastHit?.proxy.deref();
  const boxes = proxy ? boxesOf(proxy) : [];
  return boxes.length > 0 && !boxes.some((box) => lastHit && contains(box, lastHit.point));
}
