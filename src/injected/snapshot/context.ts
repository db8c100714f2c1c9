// What a walk carries down to an element, and what that means for the element's own line.
import type { Zone } from '../../elements/budget.ts';
import { hasClickListener } from '../dom/listeners.ts';
import { nameOf } from '../dom/names.ts';
import { CONTROLS, NEED_A_NAME } from '../dom/roles.ts';
import { escapesClip, isCollapsed, isVisuallyHidden } from '../dom/visibility.ts';
import type { Surroundings } from './clickables.ts';

/** What an element's content inherits from it. */
export interface Context extends Surroundings {
  depth: number;
  zone: Zone;
  /** Text that an enclosing name has said already. */
  said: string;
  /** The name of the table or group around, which its caption need not repeat. */
  caption: string;
  /** The element that text here is a line of. */
  block: Element;
  view: { width: number; height: number };
  visible: boolean;
  /** The box with no room that cuts this off. */
  clippedBy: Element | undefined;
  /** Inside a label, a slider or an editor, where nothing is clickable in its own right. */
  sealed: boolean;
  /** Inside an editor, whose text is its value, or a control's icon. */
  muted: boolean;
  /** Inside what is marked as mere decoration. */
  decorative: boolean;
  preformatted: boolean;
  /** Where each cell begins, for the row that is being walked. */
  cellStarts: number[] | undefined;
}

/** Elements whose children are not drawn as such. */
export const OPAQUE = new Set('input select textarea iframe frame img video audio progress meter'.split(' '));

export function contextFor(root: Element): Context {
  return {
    depth: 0,
    zone: 'view',
    said: '',
    caption: '',
    block: root,
    view: { width: innerWidth, height: innerHeight },
    visible: true,
    clippedBy: undefined,
    pointer: false,
    list: undefined,
    control: undefined,
    sealed: false,
    muted: false,
    decorative: false,
    preformatted: false,
    cellStarts: undefined,
  };
}

/** Notes in `context` where the element is. False if that is where no one can see it. */
export function place(
  element: Element,
  role: string | undefined,
  style: CSSStyleDeclaration,
  context: Context,
): boolean {
  const box = element.getBoundingClientRect();
  if (isVisuallyHidden(element, box, style) || (context.decorative && !role && style.opacity === '0')) return false;
  if (context.clippedBy && escapesClip(element, style, context.clippedBy)) context.clippedBy = undefined;
  // A field with no size is often the real one behind a drawn check box or an editor.
  const isField = OPAQUE.has(element.localName) || role === 'textbox';
  if (!isField && isCollapsed(element, box, style)) context.clippedBy = element;
  if (role === 'iframe' && box.width * box.height <= 1) context.clippedBy = element;
  const { width, height } = context.view;
  const inView = box.bottom >= 0 && box.top < height && box.right >= 0 && box.left < width;
  if (context.zone !== 'dialog') context.zone = inView ? 'view' : 'rest';
  return true;
}

/** Whether an element does without the line that its role would give it. */
export function saysNothing(element: Element, role: string, { muted, decorative, control, caption }: Context): boolean {
  if (role === 'cell' || role === 'rowheader' || (muted && !CONTROLS.has(role))) return true;
  if (role === 'columnheader')
    return !element.hasAttribute('aria-sort') && !hasClickListener(element) && !element.closest('[role$=grid]');
  if (role === 'img' && control && caption) return true;
  const isOrnament = decorative && (role === 'img' || role === 'group') && element.localName !== 'img';
  return isOrnament || (NEED_A_NAME.has(role) && !nameOf(element, role));
}
