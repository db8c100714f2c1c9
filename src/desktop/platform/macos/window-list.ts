import { DeskhandError } from '../../../core/error.ts';
import { contains, intersection, type Point, type Rect } from '../../../core/geometry.ts';
import type { Pointer } from '../native/ffi.ts';
import type { DesktopWindow } from '../platform.ts';
import { services } from './api.ts';
import { application, asElement, attribute, elementsOf, processOf, systemWide, windowNumberOf } from './ax/elements.ts';
import { displays } from './displays.ts';
import { own, plain } from './foundation.ts';
import { mayControl, maySee, requireAccessibility } from './permissions.ts';
import { processName } from './processes.ts';
import { type Surface, surfacesOffScreen, surfacesOnScreen } from './window-server.ts';

const MODAL_PANEL_LAYER = 8;
const POP_UP_MENU_LAYER = 101;
/** Programs keep strips of the menu bar's height for their toolbars in full screen, and for status bubbles. */
const LEAST_HEIGHT = 40;

/** For each surface that is off the screen, whether it is a window that can be brought back. Asked once each time it goes. */
let putAway = new Map<number, boolean>();

export function windows(): DesktopWindow[] {
  // With neither permission there would be no titles.
  if (!maySee()) requireAccessibility();
  const shown = surfacesOnScreen().filter(isWindow);
  const hidden = mayControl() ? restorable(surfacesOffScreen().filter(isWindow)) : [];
  const usable = displays();
  const titles = new Map(mayControl() && !maySee() ? titlesOf([...shown, ...hidden]) : []);
  return [...shown, ...hidden].map((surface) => ({
    hwnd: surface.id,
    title: titles.get(surface.id) ?? surface.title,
    visible: shown.includes(surface),
    minimized: hidden.includes(surface),
    maximized: usable.some((display) => fills(surface.rect, display)),
    window: surface.rect,
    // A title bar is part of the window's own content here, and often holds controls.
    client: surface.rect,
    processId: surface.processId,
    processName: processName(surface.processId),
    className: surface.program,
    ownerHwnd: sheetOwner(surface, shown),
  }));
}

export function focusedWindow(): number | undefined {
  if (!mayControl()) return surfacesOnScreen().find((surface) => isWindow(surface) && surface.layer === 0)?.id;
  const program = asElement(attribute(systemWide(), 'AXFocusedApplication')) ?? frontmostProgram();
  const window = program && asElement(attribute(program, 'AXFocusedWindow'));
  return window ? windowNumberOf(window) : undefined;
}

export function windowAt(point: Point): { hwnd?: number; processId: number } | undefined {
  const stack = surfacesOnScreen().filter(({ rect }) => contains(rect, point));
  // The Dock and other programs lay clear surfaces over the whole screen, which clicks pass through.
  const hit = stack.some(({ layer }) => layer !== 0) ? processAt(point) : undefined;
  const surface = stack.find(
    (each) => each.layer === 0 || (hit === undefined ? isWindow(each) : each.processId === hit),
  );
  if (!surface) return hit === undefined ? undefined : { processId: hit };
  return isWindow(surface) ? { hwnd: surface.id, processId: surface.processId } : { processId: surface.processId };
}

export function popups(): { rect: Rect; processId: number }[] {
  return surfacesOnScreen()
    .filter(({ layer }) => layer === POP_UP_MENU_LAYER)
    .map(({ rect, processId }) => ({ rect, processId }));
}

export function surfaceOf(hwnd: number): Surface | undefined {
  const isIt = ({ id }: Surface) => id === hwnd;
  return surfacesOnScreen().find(isIt) ?? surfacesOffScreen().find(isIt);
}

/** The window's program and its own element, which a program need not offer. */
export function elementsFor(hwnd: number): { program: Pointer; window: Pointer | undefined } {
  requireAccessibility();
  const surface = surfaceOf(hwnd);
  if (!surface) throw new DeskhandError('not_found', `The window with hwnd ${hwnd} has closed.`);
  const program = application(surface.processId);
  const isIt = (element: Pointer) => windowNumberOf(element) === hwnd;
  const all = windowsOf(program);
  // A sheet or a popover is a child of the window that it hangs from.
  return {
    program,
    window: all.find(isIt) ?? all.flatMap((each) => elementsOf(attribute(each, 'AXChildren'))).find(isIt),
  };
}

function isWindow({ layer, rect }: Surface): boolean {
  return layer >= 0 && layer <= MODAL_PANEL_LAYER && rect.height >= LEAST_HEIGHT;
}

function windowsOf(program: Pointer): Pointer[] {
  return elementsOf(attribute(program, 'AXWindows'));
}

function programsOf(surfaces: Surface[]): Pointer[] {
  return [...new Set(surfaces.map(({ processId }) => processId))].map(application);
}

/** Minimized windows and those of hidden programs, as against closed ones and those in another Space. */
function restorable(surfaces: Surface[]): Surface[] {
  const listed = new Set(
    programsOf(surfaces.filter(({ id }) => !putAway.has(id))).flatMap((program) =>
      windowsOf(program)
        .filter((window) => plain(attribute(window, 'AXMinimized')) || plain(attribute(program, 'AXHidden')))
        .map(windowNumberOf),
    ),
  );
  putAway = new Map(surfaces.map(({ id }) => [id, putAway.get(id) ?? listed.has(id)]));
  return surfaces.filter(({ id }) => putAway.get(id));
}

function titlesOf(surfaces: Surface[]): [number | undefined, string][] {
  return programsOf(surfaces)
    .flatMap(windowsOf)
    .map((window) => [windowNumberOf(window), String(plain(attribute(window, 'AXTitle')) ?? '')]);
}

/** A sheet has no title, and lies directly in front of its window, centred on it. */
function sheetOwner(surface: Surface, stack: Surface[]): number | undefined {
  const behind = stack.includes(surface) ? stack[stack.indexOf(surface) + 1] : undefined;
  if (surface.title || behind?.processId !== surface.processId || !intersection(behind.rect, surface.rect))
    return undefined;
  const middle = ({ rect }: Surface) => rect.x + rect.width / 2;
  return Math.abs(middle(behind) - middle(surface)) <= 1 ? behind.id : undefined;
}

/** macOS has no maximized state; this is full screen, or all but the menu bar and the Dock. */
function fills(rect: Rect, display: Rect): boolean {
  const shared = intersection(rect, display);
  return shared?.width === display.width && shared.height >= 0.85 * display.height;
}

/** The system does not name an Electron program as the focused one until its accessibility is awake. */
function frontmostProgram(): Pointer | undefined {
  return programsOf(surfacesOnScreen().filter(isWindow)).find((program) => plain(attribute(program, 'AXFrontmost')));
}

function processAt({ x, y }: Point): number | undefined {
  const result: [Pointer | null] = [null];
  const element = services.AXUIElementCopyElementAtPosition(systemWide(), x, y, result) === 0 && own(result[0]);
  return element ? processOf(element) : undefined;
}
