// The state that a walk passes down the tree, and how it affects an element's line.
import type { Zone } from '../../elements/budget.ts';
import { hasClickListener } from '../dom/listeners.ts';
import { nameOf } from '../dom/names.ts';
import { CONTROLS, NEED_A_NAME } from '../dom/roles.ts';
import {
  escapesClip,
  isCanvasLayer,
  isCollapsed,
  isInFixedBar,
  isOutOfView,
  isVisuallyHidden,
} from '../dom/visibility.ts';
import type { ClickContext } from './clickables.ts';

/** What an element's content inherits from it. */
export interface WalkContext extends ClickContext {
  depth: number;
  zone: Zone;
  /** Text that is already in an ancestor's or a label's name, and is not repeated. */
  nameAbove: string;
  /** The name of the enclosing line, such as a table or group. A caption with the same text is left out. */
  caption: string;
  /** The block element that text here belongs to. */
  block: Element;
  view: { width: number; height: number };
  visible: boolean;
  /** The collapsed ancestor that clips this content. */
  clippedBy: Element | undefined;
  /** Inside a wide, low element that is fixed to the view. */
  inFixedBar: boolean;
  /** Inside a label, a slider or an editor, whose parts are not listed as clickable. */
  noClickables: boolean;
  /** Inside an editor, whose text is reported as its value, or inside a control's icon. */
  noText: boolean;
  /** Inside an `aria-hidden` element. */
  decorative: boolean;
  /** Spaces and line breaks are shown as they are written. */
  preformatted: boolean;
  /** Inside a block that is struck out. */
  struck: boolean;
  /** Inside a code editor, or inside a table of numbered lines of code. */
  code: 'editor' | 'listing' | undefined;
  /** In a row, each cell with the index of its first line. */
  cellStarts: { element: Element; at: number }[] | undefined;
}

/** Elements whose children are not walked. */
export const LEAF_TAGS = new Set('input select textarea iframe frame img video audio progress meter'.split(' '));

const LARGE_PICTURE_PX = 100;

export function rootContext(root: Element): WalkContext {
  return {
    depth: 0,
    zone: 'view',
    nameAbove: '',
    caption: '',
    block: root,
    view: { width: innerWidth, height: innerHeight },
    visible: true,
    clippedBy: undefined,
    inFixedBar: false,
    pointer: false,
    list: undefined,
    control: undefined,
    noClickables: false,
    noText: false,
    decorative: false,
    preformatted: false,
    struck: false,
    code: undefined,
    cellStarts: undefined,
  };
}

/** Updates the zone and clipping in `context` from the element's box. False if the element is visually hidden. */
export function applyLayout(
  element: Element,
  role: string | undefined,
  style: CSSStyleDeclaration,
  context: WalkContext,
): boolean {
  const box = element.getBoundingClientRect();
  if (isVisuallyHidden(element, box, style) || (context.decorative && !role && style.opacity === '0')) return false;
  if (context.clippedBy && escapesClip(element, style, context.clippedBy)) context.clippedBy = undefined;
  // A field with no size is often the native one behind a styled checkbox or an editor.
  const isField = LEAF_TAGS.has(element.localName) || role === 'textbox';
  // CodeMirror 5 keeps its field in a box with no height.
  if (!isField && context.code !== 'editor' && isCollapsed(element, box, style)) context.clippedBy = element;
  if (role === 'iframe' && box.width * box.height <= 1) context.clippedBy = element;
  const { width, height } = context.view;
  const inView = box.bottom >= 0 && box.top < height && box.right >= 0 && box.left < width;
  if (context.inFixedBar && !isField && isOutOfView(box)) return false;
  context.inFixedBar = isInFixedBar(element, box, style, context.inFixedBar);
  if (context.zone !== 'dialog') context.zone = inView ? 'view' : 'rest';
  return true;
}

/** Whether the element's role adds nothing, so that only its content is listed. */
export function isRoleRedundant(
  element: Element,
  role: string,
  { noText, decorative, control, caption, code }: WalkContext,
): boolean {
  if (role === 'cell' || role === 'rowheader' || (noText && !CONTROLS.has(role))) return true;
  if (code === 'listing' && (role === 'table' || role === 'row')) return true;
  if (role === 'canvas') return isCanvasLayer(element);
  if (role === 'columnheader')
    return !element.hasAttribute('aria-sort') && !hasClickListener(element) && !element.closest('[role$=grid]');
  if (role === 'img' && control && caption) return true;
  const isDecoration = decorative && (role === 'img' || role === 'group') && element.localName !== 'img';
  return (
    isDecoration ||
    (NEED_A_NAME.has(role) && !nameOf(element, role) && (control !== undefined || !isLargePicture(element)))
  );
}

/** It may hold what the page is about, such as a scan or a chart. An empty `alt` says that it does not. */
function isLargePicture(element: Element): boolean {
  return (
    element instanceof HTMLImageElement &&
    !element.hasAttribute('alt') &&
    Math.min(element.width, element.height) >= LARGE_PICTURE_PX
  );
}
