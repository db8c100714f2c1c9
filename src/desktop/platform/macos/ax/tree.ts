import { DeskhandError } from '../../../../core/error.ts';
import { intersection, type Rect } from '../../../../core/geometry.ts';
import type { Pointer } from '../../native/ffi.ts';
import { pause, waitUntil } from '../../native/wait.ts';
import type { Control, DesktopWindow } from '../../platform.ts';
import { boolean, plain } from '../foundation.ts';
import { elementsFor } from '../window-list.ts';
import { type Attributes, describe, isWindowButton, PLAIN_ATTRIBUTES } from './controls.ts';
import { Identities } from './element-ids.ts';
import { answers, asElement, attribute, attributes, elementsOf, rectFrom, setAttribute } from './elements.ts';

const NAMES = [...PLAIN_ATTRIBUTES, 'AXPosition', 'AXSize', 'AXTitleUIElement'] as const;
const MOST_DEPTH = 100;
const READING_MS = 8_000;
const ELECTRON_WAKE_MS = 400;
const FOCUS_MS = 500;
/** These may lie outside the window that they belong to. */
const FLOATING = ['AXMenuBar', 'AXMenu', 'AXPopover', 'AXSheet'];
const REUSED = ['row', 'treeitem', 'cell', 'menuitem', 'text'];
const EVERYWHERE = { x: -1e6, y: -1e6, width: 2e6, height: 2e6 };

const identities = new Identities();
const woken = new Set<number>();

export function controls({ hwnd, processId, window: frame }: DesktopWindow): Control[] | undefined {
  const { program, window } = elementsFor(hwnd);
  if (!answers(program)) throw new DeskhandError('timeout', `The program of hwnd ${hwnd} is not responding.`);
  if (!window) return undefined;
  // Electron builds its tree only when told to, and gives no sign when it is there. Other programs refuse the attribute.
  if (!woken.has(processId) && setAttribute(program, 'AXManualAccessibility', boolean(true))) pause(ELECTRON_WAKE_MS);
  woken.add(processId);

  const end = performance.now() + READING_MS;
  const found = new Map<string, Control>();
  let hasContent = false;

  function visit(element: Pointer, depth: number, view: Rect): void {
    if (performance.now() > end) {
      throw new DeskhandError(
        'timeout',
        `The window with hwnd ${hwnd} took too long to describe its controls.`,
        'Read it with ocr:true.',
      );
    }
    const node = read(element);
    if (!node || depth > MOST_DEPTH) return;
    const { facts, rect } = node;
    const within = FLOATING.includes(String(facts.AXRole)) ? EVERYWHERE : view;
    const shown = rect && intersection(rect, within);
    // A closed menu has no size, and neither has many a box whose contents show.
    if (!shown && (facts.AXRole === 'AXMenu' || (rect?.width && rect.height))) return;
    const control = shown && { ...describe(facts), id: identities.idOf(element), depth, rect: shown };
    if (control && found.has(control.id)) return;
    if (control) found.set(control.id, control);
    hasContent ||=
      control !== undefined && !['generic', 'group', 'text'].includes(control.role) && !isWindowButton(facts);
    const inner = facts.AXRole === 'AXScrollArea' && shown ? shown : within;
    for (const child of childrenOf(element, facts)) visit(child, control ? depth + 1 : depth, inner);
  }

  for (const child of elementsOf(attribute(window, 'AXChildren'))) visit(child, 0, frame);
  if (!hasContent) return undefined;
  // The menu bar belongs to the program, and shows only while that is in front.
  const menuBar = plain(attribute(program, 'AXFrontmost')) ? asElement(attribute(program, 'AXMenuBar')) : undefined;
  if (menuBar) visit(menuBar, 0, frame);
  return [...found.values()].map(withWordsInId);
}

/** Whether a control shows depends on the scroll areas around it, so the window is read again. */
export function control(window: DesktopWindow, id: string): Control | undefined {
  return controls(window)?.find((each) => each.id === id);
}

export function focusControl(_window: DesktopWindow, id: string): boolean {
  const element = identities.elementOf(id.split(' ')[0] ?? '');
  if (!element || !setAttribute(element, 'AXFocused', boolean(true))) return false;
  return waitUntil(() => plain(attribute(element, 'AXFocused')) === true, FOCUS_MS);
}

/** Tables and menus reuse their elements, so only the words in a row tell it from the one that took its place. */
function withWordsInId(control: Control, at: number, all: Control[]): Control {
  if (!REUSED.includes(control.role)) return control;
  let words = control.name;
  for (let next = at + 1; !words && (all[next]?.depth ?? 0) > control.depth; next++) {
    const inner = all[next];
    words = inner?.role === 'text' ? inner.name : (inner?.value ?? '');
  }
  return { ...control, id: `${control.id} ${words}` };
}

function read(element: Pointer): { facts: Attributes; rect: Rect | undefined } | undefined {
  const values = attributes(element, NAMES);
  if (!values) return undefined;
  const facts: Attributes = Object.fromEntries(PLAIN_ATTRIBUTES.map((name) => [name, plain(values[name])]));
  const label = asElement(values.AXTitleUIElement);
  if (label) facts.AXTitle ||= plain(attribute(label, 'AXValue'));
  return { facts, rect: rectFrom(values.AXPosition, values.AXSize) };
}

function childrenOf(element: Pointer, facts: Attributes): Pointer[] {
  const list = (name: string) => elementsOf(attribute(element, name));
  if (facts.AXRole === 'AXStaticText' || facts.AXRole === 'AXScrollBar' || isWindowButton(facts)) return [];
  // Asking for a closed menu makes the program build it.
  if (facts.AXRole === 'AXMenuBarItem' && !facts.AXSelected) return [];
  // A table's children are all its rows, however many, and then the same cells again by column.
  const rows = facts.AXRole === 'AXTable' || facts.AXRole === 'AXOutline' ? list('AXVisibleRows') : [];
  if (rows.length === 0) return list('AXChildren');
  const header = asElement(attribute(element, 'AXHeader'));
  return header ? [header, ...rows] : rows;
}
