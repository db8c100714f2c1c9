// Brings an element into view and finds a point at which the pointer really meets it.
import { contains, type Point, type Rect } from '../../core/geometry.ts';
import { clip, quote } from '../../core/text.ts';
import { imageOf } from '../dom/image-maps.ts';
import { labelsOf } from '../dom/labels.ts';
import { DIALOGS, isControl, isDisabled, roleOf } from '../dom/roles.ts';
import { closest, elementAt, isWithin, selfAndAncestors, textNodesIn } from '../dom/tree.ts';
import { boxesOf, isVisible, OFFSCREEN_PX } from '../dom/visibility.ts';
import { Refusal } from '../refusal.ts';
import { runningAnimations, waitForAnimations } from '../settling/animations.ts';
import { nextFrame } from '../settling/waits.ts';
import { lineForElement } from '../snapshot/entry.ts';

/** Fractions of a box: its middle first. */
const SPOTS = [0.5, 0.2, 0.8, 0.04, 0.96].flatMap((x) => [0.5, 0.2, 0.8].map((y) => ({ x, y })));
const WIDE = new Set(['treeitem', 'columnheader', 'gridcell', 'heading']);
/** Where in the view an element is tried. The last lies between a fixed header and a tall banner. */
const PLACES = [{ block: 'center' }, { block: 'end' }, { block: 'start' }, { block: 'start', down: 0.2 }] as const;

export function refuse(element: Element, why: string, retryable = true): Refusal {
  return new Refusal('not_actionable', `This element ${why}:`, { lines: [lineForElement(element)], retryable });
}

export function requireEnabled(element: Element): void {
  if (isDisabled(element)) throw refuse(element, 'is disabled');
}

const hasSize = (element: Element) => {
  const { width, height, right } = element.getBoundingClientRect();
  return (
    width > 2 &&
    height > 2 &&
    (right > OFFSCREEN_PX || !element.matches('[role=combobox],[type=checkbox],[type=radio]'))
  );
};

/** What is drawn for the element: itself or, for an unseen field, its label or the box around it. */
function visibleProxyOf(element: Element): Element {
  const image = element instanceof HTMLAreaElement && imageOf(element);
  if (image) return visibleProxyOf(image);
  const visible = isVisible(element);
  if (visible && hasSize(element)) return element;
  if (element.matches('select option')) throw refuse(element, 'is chosen with browser_type on its select', false);
  const label = labelsOf(element).find(isVisible);
  const box = boxAround(element);
  const face = (element.role === 'combobox' ? (box ?? label) : (label ?? box)) ?? (visible && element);
  if (!face) throw refuse(element, 'is not visible, though it may show on a hover or in a menu');
  return face;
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
  return Boolean(wrapper) && !isControl(hit) && isSnug(wrapper as Element, target) && isSnug(hit, target);
}

function isSnug(element: Element, field: Element): boolean {
  return element.getBoundingClientRect().height <= Math.max(48, field.getBoundingClientRect().height * 2);
}

/** In a wide item, it is often only the words that take a click. */
function wordsOf(face: Element): DOMRect[] {
  if (!WIDE.has(roleOf(face) ?? '')) return [];
  const texts = textNodesIn(face, 'style,script').filter(({ data }) => data.trim());
  return texts.flatMap(boxesOf).take(1).toArray();
}

/** The first point that meets the target itself, else one on a control in it, else whatever is in the way. */
function probe(face: Element, target: Element): Point | Element | undefined {
  let obstacle: Element | undefined;
  let onInner: Point | undefined;
  for (const box of [...wordsOf(face), ...boxesOf(target.localName === 'area' ? target : face)].slice(0, 8)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width <= 0 || height <= 0) continue;
    for (const spot of SPOTS) {
      const point = { x: left + width * spot.x, y: top + height * spot.y };
      const hit = elementAt(point.x, point.y);
      if (!hit) continue;
      if (!reaches(hit, target)) obstacle ??= hit;
      else if (hit === face || !isWithin(hit, face) || !hasControlBetween(hit, face, target)) return point;
      else onInner ??= point;
    }
  }
  return onInner ?? obstacle;
}

function hasControlBetween(hit: Element, face: Element, target: Element): boolean {
  for (const element of selfAndAncestors(hit)) {
    if (element === face || element === target) return false;
    if (isControl(element) && roleOf(element) !== 'gridcell') return true;
  }
  return false;
}

async function holdStill(face: Element): Promise<void> {
  const moving = runningAnimations().filter(
    ({ target, moves, reshapes }) => (moves || reshapes) && isWithin(face, target),
  );
  if (moving.length > 0) await waitForAnimations(moving, Infinity);
}

let aimed: { face: WeakRef<Element>; point: Point } | undefined;

export async function aim(target: Element): Promise<Point & { scrolled: boolean }> {
  const face = visibleProxyOf(target);
  await holdStill(face);
  let found = probe(face, target);
  let scrolled = false;
  for (const place of PLACES) {
    const { block } = place;
    if (found && !(found instanceof Element)) break;
    const { x, y } = face.getBoundingClientRect();
    face.scrollIntoView({ block, inline: block === 'center' ? 'nearest' : 'center', behavior: 'instant' });
    if ('down' in place) scrollBy({ top: -innerHeight * place.down, behavior: 'instant' });
    const now = face.getBoundingClientRect();
    // Sticky parts and virtual lists follow a scroll with the next frame.
    if (now.x !== x || now.y !== y) {
      scrolled = true;
      await nextFrame();
    }
    found = probe(face, target) ?? found;
  }
  if (!found) throw refuse(target, 'lies outside the view, where no scrolling reaches it');
  if (found instanceof Element) throw covered(target, found);
  aimed = { face: new WeakRef(face), point: found };
  return { ...found, scrolled };
}

/** Whether, by the next frame, what was last aimed at is drawn elsewhere. */
export async function hasMovedFromPointer(): Promise<boolean> {
  await nextFrame();
  const face = aimed?.face.deref();
  const boxes = face ? boxesOf(face) : [];
  return boxes.length > 0 && !boxes.some((box) => aimed && contains(box, aimed.point));
}

export function covered(target: Element, hit: Element): Refusal {
  if (isWithin(target, hit) && getComputedStyle(target).pointerEvents === 'none') {
    return refuse(target, 'takes no pointer input at present');
  }
  // The whole banner says more than the paragraph of it that happens to be in the way.
  const around = selfAndAncestors(hit)
    .filter((element) => !isWithin(target, element))
    .toArray();
  const floats = (element: Element) =>
    DIALOGS.has(roleOf(element) ?? '') || /fixed|sticky/.test(getComputedStyle(element).position);
  const cover = around.find(floats) ?? around.at(-1) ?? hit;
  const modal = document.querySelector('dialog:modal,[aria-modal=true]');
  const named = modal && isVisible(modal) && !isWithin(target, modal) ? modal : cover;
  const line = lineForElement(named);
  const tag = `${named.localName}${named.id ? `#${named.id}` : named.classList[0] ? `.${named.classList[0]}` : ''}`;
  line.states?.push(`hint=${quote(clip(tag, 60))}`);
  const buttons = [...named.querySelectorAll('button,[role=button],a[href]')].filter(isVisible).slice(0, 5);
  return new Refusal('not_actionable', 'The element is covered by:', {
    lines: [line, ...buttons.map((button) => ({ ...lineForElement(button), depth: 1 }))],
    remedy: 'Close that first.',
    retryable: true,
  });
}

/** Where a frame's own pixels lie in this document: its content box, and how much a transform has scaled it. */
export function frameBox(frame: Element): Rect & { scale: number } {
  const box = frame.getBoundingClientRect();
  const scale = box.width / (frame as HTMLElement).offsetWidth || 1;
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const x = box.left + (frame.clientLeft + Number.parseFloat(paddingLeft)) * scale;
  const y = box.top + (frame.clientTop + Number.parseFloat(paddingTop)) * scale;
  return { x, y, width: box.width, height: box.height, scale };
}

/** Carries a point in a frame out into this document, scrolling to it if need be. */
export async function hitPointThroughFrame(
  frame: Element,
  inner: Point,
  moved: boolean,
): Promise<Point & { scrolled: boolean }> {
  // A frame in another process scrolls those around it a little later, and the browser routes by what was drawn.
  if (moved) await nextFrame().then(nextFrame);
  await holdStill(frame);
  const outer = () => {
    const { x, y, scale } = frameBox(frame);
    return { x: x + inner.x * scale, y: y + inner.y * scale };
  };
  const hit = () => elementAt(outer().x, outer().y);
  const scrolled = hit() !== frame;
  if (scrolled) {
    frame.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    for (const around of [...selfAndAncestors(frame).drop(1), window]) {
      if (hit() !== frame) around.scrollBy({ top: outer().y - innerHeight / 2, behavior: 'instant' });
    }
    await nextFrame().then(nextFrame);
  }
  const found = hit();
  if (!found) throw refuse(frame, 'lies outside the view, where no scrolling reaches it');
  if (found !== frame) throw covered(frame, found);
  return { ...outer(), scrolled };
}
