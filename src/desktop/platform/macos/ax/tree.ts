import { DeskhandError } from '../../../../core/error.ts';
import { intersection, type Rect } from '../../../../core/geometry.ts';
import type { Control, Item } from '../../accessibility.ts';
import type { Pointer } from '../../native/ffi.ts';
import { readWithWebContent } from '../../native/web-content.ts';
import type { DesktopWindow } from '../../platform.ts';
import { primitiveOf } from '../foundation.ts';
import { elementsFor } from '../window-list.ts';
import { requestWebContent } from './chromium.ts';
import { type Attributes, describe, isWindowButton, PRIMITIVE_ATTRIBUTES } from './controls.ts';
import { ElementIds } from './element-ids.ts';
import { asElement, attribute, attributes, elementsOf, isResponding, rectFrom } from './elements.ts';

const NAMES = [...PRIMITIVE_ATTRIBUTES, 'AXPosition', 'AXSize', 'AXTitleUIElement'] as const;
const MAX_DEPTH = 100;
const READ_TIMEOUT_MS = 8_000;
/** These may lie outside the window that they belong to. */
const FLOATING_ROLES = ['AXMenuBar', 'AXMenu', 'AXPopover', 'AXSheet'];
const RECYCLED_ROLES = ['row', 'treeitem', 'cell', 'menuitem', 'text'];
const UNCLIPPED = { x: -1e6, y: -1e6, width: 2e6, height: 2e6 };

const elementIds = new ElementIds();
const accessibilityRequested = new Set<number>();

export function controls({ hwnd, processId, window: frame }: DesktopWindow): Control[] | undefined {
  const { program, window } = elementsFor(hwnd);
  if (!isResponding(program)) throw new DeskhandError('timeout', `The program of hwnd ${hwnd} is not responding.`);
  if (!window) return undefined;
  const read = () => readTree(hwnd, program, window, frame);
  if (accessibilityRequested.has(processId)) return read();
  accessibilityRequested.add(processId);
  return requestWebContent(program, processId) ? readWithWebContent(read) : read();
}

function readTree(hwnd: number, program: Pointer, window: Pointer, frame: Rect): Control[] | undefined {
  const end = performance.now() + READ_TIMEOUT_MS;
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
    const node = readElement(element);
    if (!node || depth > MAX_DEPTH) return;
    const { properties, rect } = node;
    const within = FLOATING_ROLES.includes(String(properties.AXRole)) ? UNCLIPPED : view;
    const shown = rect && intersection(rect, within);
    // A closed menu has no size and is skipped. Other containers with no size may still have visible children.
    if (!shown && (properties.AXRole === 'AXMenu' || (rect?.width && rect.height))) return;
    const control = shown && { ...describe(properties), id: elementIds.idOf(element), depth, rect: shown };
    if (control && found.has(control.id)) return;
    if (control) found.set(control.id, control);
    hasContent ||=
      control !== undefined && !['generic', 'group', 'text'].includes(control.role) && !isWindowButton(properties);
    const inner = properties.AXRole === 'AXScrollArea' && shown ? shown : within;
    for (const child of shownChildrenOf(element, properties)) visit(child, control ? depth + 1 : depth, inner);
  }

  for (const child of elementsOf(attribute(window, 'AXChildren'))) visit(child, 0, frame);
  if (!hasContent) return undefined;
  // The menu bar belongs to the program, and shows only while that is in front.
  const menuBar = primitiveOf(attribute(program, 'AXFrontmost'))
    ? asElement(attribute(program, 'AXMenuBar'))
    : undefined;
  if (menuBar) visit(menuBar, 0, frame);
  return [...found.values()].map(withTextInId);
}

/** Whether a control shows depends on the scroll areas around it, so the window is read again. */
export function control(window: DesktopWindow, id: string): Control | undefined {
  return controls(window)?.find((each) => each.id === id);
}

export function focusedControl(window: DesktopWindow): Control | undefined {
  return controls(window)?.findLast(({ states }) => states.includes('focused'));
}

/** The element of a control or item, with what it is now; undefined if it is gone or was recycled for another. */
export function find(window: DesktopWindow, id: string): { element: Pointer; properties: Attributes } | undefined {
  const [key = '', words] = id.split(/ (.*)/s);
  const element = elementIds.elementOf(key);
  const properties = element && readElement(element)?.properties;
  if (!element || !properties) return undefined;
  // A row is known by the text inside it, which only a reading of the tree gives.
  const isSame = words === undefined || describe(properties).name === words || control(window, id) !== undefined;
  return isSame ? { element, properties } : undefined;
}

/** An element that need not be showing, as an item that `find` will know. */
export function itemOf(element: Pointer): Item | undefined {
  const properties = readElement(element)?.properties;
  if (!properties) return undefined;
  const { role, name, states } = describe(properties);
  return { id: `${elementIds.idOf(element)} ${name}`, role, name, states };
}

/** Tables and menus recycle their elements, so a row's text is made part of its id. */
function withTextInId(control: Control, at: number, all: Control[]): Control {
  if (!RECYCLED_ROLES.includes(control.role)) return control;
  let words = control.name;
  for (let next = at + 1; !words && (all[next]?.depth ?? 0) > control.depth; next++) {
    const inner = all[next];
    words = inner?.role === 'text' ? inner.name : (inner?.value ?? '');
  }
  return { ...control, id: `${control.id} ${words}` };
}

function readElement(element: Pointer): { properties: Attributes; rect: Rect | undefined } | undefined {
  const values = attributes(element, NAMES);
  if (!values) return undefined;
  const properties: Attributes = Object.fromEntries(
    PRIMITIVE_ATTRIBUTES.map((name) => [name, primitiveOf(values[name])]),
  );
  const label = asElement(values.AXTitleUIElement);
  if (label) properties.AXTitle ||= primitiveOf(attribute(label, 'AXValue'));
  return { properties, rect: rectFrom(values.AXPosition, values.AXSize) };
}

function shownChildrenOf(element: Pointer, properties: Attributes): Pointer[] {
  const list = (name: string) => elementsOf(attribute(element, name));
  if (properties.AXRole === 'AXStaticText' || properties.AXRole === 'AXScrollBar' || isWindowButton(properties))
    return [];
  // Asking for a closed menu makes the program build it.
  if (properties.AXRole === 'AXMenuBarItem' && !properties.AXSelected) return [];
  // A table's children are all its rows, however many, and then the same cells again by column.
  const rows = properties.AXRole === 'AXTable' || properties.AXRole === 'AXOutline' ? list('AXVisibleRows') : [];
  if (rows.length === 0) return list('AXChildren');
  const header = asElement(attribute(element, 'AXHeader'));
  return header ? [header, ...rows] : rows;
}
