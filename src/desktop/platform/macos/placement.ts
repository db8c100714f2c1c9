import { isDeepStrictEqual } from 'node:util';
import { DeskhandError } from '../../../core/error.ts';
import { centerOf, contains, type Rect } from '../../../core/geometry.ts';
import type { Pointer } from '../native/ffi.ts';
import { waitUntil } from '../native/wait.ts';
import type { WindowAction } from '../platform.ts';
import { services } from './api.ts';
import { withoutEnhancedInterface } from './ax/chromium.ts';
import {
  asElement,
  attribute,
  isResponding,
  isSettable,
  kAXValueCGPointType,
  kAXValueCGSizeType,
  pairOf,
  perform,
  rectFrom,
  setAttribute,
} from './ax/elements.ts';
import { displays } from './displays.ts';
import { cfBoolean, cfString, primitiveOf } from './foundation.ts';
import { elementsFor, fills, focusedWindow } from './window-list.ts';
import { onScreenWindows } from './window-server.ts';

/** Long enough for a window to come out of the Dock. */
const ANIMATION_MS = 1_500;

const framesBeforeMaximize = new Map<number, Rect>();

export function activate(hwnd: number): void {
  const { program, window } = elementsFor(hwnd);
  if (!isResponding(program))
    throw new DeskhandError('not_actionable', `The program of hwnd ${hwnd} is not responding.`, 'Try again later.');
  restore(hwnd, program, window);
  if (window) {
    setAttribute(window, 'AXMain', cfBoolean(true));
    services.AXUIElementPerformAction(window, cfString('AXRaise'));
  }
  setAttribute(program, 'AXFrontmost', cfBoolean(true));
  waitUntil(() => isActivated(hwnd), ANIMATION_MS);
}

export function place(hwnd: number, bounds: Partial<Rect>): void {
  const { program, window } = elementsFor(hwnd);
  const before = window && frameOf(window);
  if (!before)
    throw new DeskhandError(
      'not_actionable',
      `The program of hwnd ${hwnd} does not let its window be placed, or is not responding.`,
    );
  if (primitiveOf(attribute(window, 'AXFullScreen'))) {
    throw new DeskhandError(
      'not_actionable',
      `The window with hwnd ${hwnd} is in full screen.`,
      'Leave it with ctrl+meta+f.',
    );
  }
  restore(hwnd, program, window);
  const { x, y, width, height } = { ...before, ...bounds };
  withoutEnhancedInterface(program, () => {
    if (x !== before.x || y !== before.y) setAttribute(window, 'AXPosition', pairOf(kAXValueCGPointType, x, y));
    if (width !== before.width || height !== before.height)
      setAttribute(window, 'AXSize', pairOf(kAXValueCGSizeType, width, height));
  });
  // The window list comes from the window server, which gets the new frame a moment after the program.
  const listed = () => onScreenWindows().find(({ id }) => id === hwnd)?.rect;
  waitUntil(() => isDeepStrictEqual(listed(), frameOf(window)), ANIMATION_MS);
}

export function setState(hwnd: number, action: WindowAction): void {
  const { program, window } = elementsFor(hwnd);
  const done = window && (action === 'restore' ? undoState(hwnd, program, window) : STATES[action](hwnd, window));
  if (!done) throw new DeskhandError('not_actionable', `The window with hwnd ${hwnd} has no ${action} button.`);
}

const STATES = {
  close: (_: number, window: Pointer) => pressButton(window, 'AXCloseButton', 'AXPress'),
  minimize: (_: number, window: Pointer) => setAttribute(window, 'AXMinimized', cfBoolean(true)),
  maximize,
};

/** The green button would move the window into a Space of its own, where no other window can be reached. */
function maximize(hwnd: number, window: Pointer): boolean {
  const frame = frameOf(window);
  if (!frame || !isSettable(window, 'AXSize')) return false;
  const all = displays();
  const display = all.find((each) => contains(each, centerOf(frame))) ?? all[0] ?? frame;
  if (!fills(frame, display)) framesBeforeMaximize.set(hwnd, frame);
  // The system keeps the window clear of the menu bar and the Dock.
  place(hwnd, { x: display.x, y: display.y, width: display.width, height: display.height });
  return true;
}

function undoState(hwnd: number, program: Pointer, window: Pointer): boolean {
  if (primitiveOf(attribute(window, 'AXFullScreen'))) return setAttribute(window, 'AXFullScreen', cfBoolean(false));
  const frame = onScreenWindows().find(({ id }) => id === hwnd)?.rect;
  if (!frame) restore(hwnd, program, window);
  if (!frame || !displays().some((display) => fills(frame, display))) return true;
  const earlier = framesBeforeMaximize.get(hwnd);
  if (!earlier) return pressButton(window, 'AXZoomButton', 'AXZoomWindow');
  framesBeforeMaximize.delete(hwnd);
  place(hwnd, earlier);
  return true;
}

function pressButton(window: Pointer, name: string, action: string): boolean {
  const button = asElement(attribute(window, name));
  return button !== undefined && primitiveOf(attribute(button, 'AXEnabled')) !== false && perform(button, action);
}

function restore(hwnd: number, program: Pointer, window: Pointer | undefined): void {
  const isShown = () => onScreenWindows().some(({ id }) => id === hwnd);
  if (isShown()) return;
  setAttribute(program, 'AXHidden', cfBoolean(false));
  if (window) setAttribute(window, 'AXMinimized', cfBoolean(false));
  waitUntil(isShown, ANIMATION_MS);
}

/** The focus may go to the window's sheet, and arrives before the window server has put the windows in their new order. */
function isActivated(hwnd: number): boolean {
  const stack = onScreenWindows().filter(({ layer, id }) => layer === 0 || id === hwnd);
  const at = stack.findIndex(({ id }) => id === hwnd);
  const front = stack.slice(0, at + 1);
  const focused = focusedWindow();
  return front.every(({ processId }) => processId === stack[at]?.processId) && front.some(({ id }) => id === focused);
}

function frameOf(window: Pointer): Rect | undefined {
  return rectFrom(attribute(window, 'AXPosition'), attribute(window, 'AXSize'));
}
