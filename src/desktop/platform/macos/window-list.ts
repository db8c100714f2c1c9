import { DeskhandError } from '../../../core/error.ts';
import { contains, intersection, type Point, type Rect } from '../../../core/geometry.ts';
import type { Pointer } from '../native/ffi.ts';
import type { DesktopWindow } from '../platform.ts';
import { services } from './api.ts';
import {
  application,
  asElement,
  attribute,
  childrenOf,
  elementsOf,
  processOf,
  roleOf,
  systemWide,
  windowNumberOf,
} from './ax/elements.ts';
import { displays } from './displays.ts';
import { own, primitiveOf } from './foundation.ts';
import { hasAccessibility, hasScreenRecording, requireAccessibility } from './permissions.ts';
import { processName } from './processes.ts';
import { offScreenWindows, onScreenWindows, type ServerWindow } from './window-server.ts';

const MODAL_PANEL_LAYER = 8;
const POP_UP_MENU_LAYER = 101;
/** Programs keep strips of the menu bar's height for their toolbars in full screen, and for status bubbles. */
const MIN_WINDOW_HEIGHT = 40;

/** Whether each off-screen window can be restored. Its program is asked once each time the window leaves the screen. */
let restorableById = new Map<number, boolean>();

export function windows(): DesktopWindow[] {
  // With neither permission there would be no titles.
  if (!hasScreenRecording()) requireAccessibility();
  const shown = onScreenWindows().filter(isWindow);
  const hidden = hasAccessibility() ? restorable(offScreenWindows().filter(isWindow)) : [];
  const usable = displays();
  const titles = new Map(hasAccessibility() && !hasScreenRecording() ? titlesOf([...shown, ...hidden]) : []);
  return [...shown, ...hidden].map((entry) => ({
    hwnd: entry.id,
    title: titles.get(entry.id) ?? entry.title,
    visible: shown.includes(entry),
    minimized: hidden.includes(entry),
    maximized: usable.some((display) => fills(entry.rect, display)),
    window: entry.rect,
    // A title bar is part of the window's own content here, and often holds controls.
    client: entry.rect,
    processId: entry.processId,
    processName: processName(entry.processId),
    className: entry.program,
    ...ownership(entry, shown),
  }));
}

export function windowStack(): string {
  const stack = onScreenWindows().filter((entry) => isWindow(entry) || entry.layer === POP_UP_MENU_LAYER);
  // The order stands for the focus, which would cost a call into a program that may be busy.
  return JSON.stringify(stack.map(({ id, rect }) => [id, rect]));
}

export function focusedWindow(): number | undefined {
  if (!hasAccessibility()) return onScreenWindows().find((entry) => isWindow(entry) && entry.layer === 0)?.id;
  const program = asElement(attribute(systemWide(), 'AXFocusedApplication')) ?? frontmostProgram();
  const window = program && asElement(attribute(program, 'AXFocusedWindow'));
  return window ? windowNumberOf(window) : undefined;
}

/** Whether the window takes a click as it is: it has the focus, floats, or is a sheet or popover of the active program. */
export function isActive(hwnd: number): boolean {
  const stack = onScreenWindows();
  const window = stack.find(({ id }) => id === hwnd);
  if (window?.layer !== 0 || focusedWindow() === hwnd) return true;
  const isFirst = stack.find(({ layer }) => layer === 0) === window;
  return isFirst && primitiveOf(attribute(application(window.processId), 'AXFrontmost')) === true;
}

export function windowAt(point: Point): { hwnd?: number; processId: number } | undefined {
  const stack = onScreenWindows().filter(({ rect }) => contains(rect, point));
  // The Dock and other programs lay transparent windows over the whole screen, which clicks pass through.
  const hit = stack.some(({ layer }) => layer !== 0) ? processAt(point) : undefined;
  const entry = stack.find((each) => each.layer === 0 || (hit === undefined ? isWindow(each) : each.processId === hit));
  if (!entry) return hit === undefined ? undefined : { processId: hit };
  return isWindow(entry) ? { hwnd: entry.id, processId: entry.processId } : { processId: entry.processId };
}

export function popups(): { rect: Rect; processId: number }[] {
  return onScreenWindows()
    .filter(({ layer }) => layer === POP_UP_MENU_LAYER)
    .map(({ rect, processId }) => ({ rect, processId }));
}

export function serverWindowOf(hwnd: number): ServerWindow | undefined {
  const isIt = ({ id }: ServerWindow) => id === hwnd;
  return onScreenWindows().find(isIt) ?? offScreenWindows().find(isIt);
}

/** The window's program and its own element, which a program need not offer. */
export function elementsFor(hwnd: number): { program: Pointer; window: Pointer | undefined } {
  requireAccessibility();
  const entry = serverWindowOf(hwnd);
  if (!entry) throw new DeskhandError('not_found', `The window with hwnd ${hwnd} has closed.`);
  const program = application(entry.processId);
  return { program, window: windowElement(program, hwnd) };
}

function windowElement(program: Pointer, hwnd: number): Pointer | undefined {
  const isIt = (element: Pointer) => windowNumberOf(element) === hwnd;
  const all = windowsOf(program);
  // A sheet or a popover is a child of the window that it hangs from.
  return all.find(isIt) ?? all.flatMap(childrenOf).find(isIt);
}

function isWindow({ layer, rect }: ServerWindow): boolean {
  return layer >= 0 && layer <= MODAL_PANEL_LAYER && rect.height >= MIN_WINDOW_HEIGHT;
}

function windowsOf(program: Pointer): Pointer[] {
  return elementsOf(attribute(program, 'AXWindows'));
}

function programsOf(entries: ServerWindow[]): Pointer[] {
  return [...new Set(entries.map(({ processId }) => processId))].map(application);
}

/** Keeps minimized windows and those of hidden programs; drops closed ones and those in another Space. */
function restorable(entries: ServerWindow[]): ServerWindow[] {
  const listed = new Set(
    programsOf(entries.filter(({ id }) => !restorableById.has(id))).flatMap((program) =>
      windowsOf(program)
        .filter(
          (window) => primitiveOf(attribute(window, 'AXMinimized')) || primitiveOf(attribute(program, 'AXHidden')),
        )
        .map(windowNumberOf),
    ),
  );
  restorableById = new Map(entries.map(({ id }) => [id, restorableById.get(id) ?? listed.has(id)]));
  return entries.filter(({ id }) => restorableById.get(id));
}

function titlesOf(entries: ServerWindow[]): [number | undefined, string][] {
  return programsOf(entries)
    .flatMap(windowsOf)
    .map((window) => [windowNumberOf(window), String(primitiveOf(attribute(window, 'AXTitle')) ?? '')]);
}

/** A sheet blocks its window, and a modal panel its whole program. Only their programs can tell them from look-alikes. */
function ownership(entry: ServerWindow, stack: ServerWindow[]): Pick<DesktopWindow, 'ownerHwnd' | 'modal'> {
  const ownerHwnd = sheetOwner(entry, stack);
  const mayBeModal = hasAccessibility() && (ownerHwnd !== undefined || entry.layer === MODAL_PANEL_LAYER);
  const element = mayBeModal && windowElement(application(entry.processId), entry.id);
  const isModal = element && (roleOf(element) === 'AXSheet' || primitiveOf(attribute(element, 'AXModal')) === true);
  return { ownerHwnd, ...(isModal && { modal: true }) };
}

/** A sheet has no title, and lies directly in front of its window, centred on it. */
function sheetOwner(entry: ServerWindow, stack: ServerWindow[]): number | undefined {
  const behind = stack.includes(entry) ? stack[stack.indexOf(entry) + 1] : undefined;
  if (entry.title || behind?.processId !== entry.processId || !intersection(behind.rect, entry.rect)) return undefined;
  const middle = ({ rect }: ServerWindow) => rect.x + rect.width / 2;
  return Math.abs(middle(behind) - middle(entry)) <= 1 ? behind.id : undefined;
}

/** macOS has no maximized state; this is full screen, or all but the menu bar and the Dock. */
export function fills(rect: Rect, display: Rect): boolean {
  const shared = intersection(rect, display);
  return shared?.width === display.width && shared.height >= 0.85 * display.height;
}

/** The system does not name an Electron program as the focused one until its accessibility is turned on. */
function frontmostProgram(): Pointer | undefined {
  return programsOf(onScreenWindows().filter(isWindow)).find((program) =>
    primitiveOf(attribute(program, 'AXFrontmost')),
  );
}

function processAt({ x, y }: Point): number | undefined {
  const result: [Pointer | null] = [null];
  const element = services.AXUIElementCopyElementAtPosition(systemWide(), x, y, result) === 0 && own(result[0]);
  return element ? processOf(element) : undefined;
}
