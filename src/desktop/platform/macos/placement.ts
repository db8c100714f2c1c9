import { isDeepStrictEqual } from 'node:util';
import { DeskhandError } from '../../../core/error.ts';
import type { Rect } from '../../../core/geometry.ts';
import type { Pointer } from '../native/ffi.ts';
import { waitUntil } from '../native/wait.ts';
import { services } from './api.ts';
import { withoutEnhancedInterface } from './ax/chromium.ts';
import {
  attribute,
  isResponding,
  kAXValueCGPointType,
  kAXValueCGSizeType,
  pairOf,
  rectFrom,
  setAttribute,
} from './ax/elements.ts';
import { cfBoolean, cfString, primitiveOf } from './foundation.ts';
import { elementsFor, focusedWindow } from './window-list.ts';
import { onScreenWindows } from './window-server.ts';

/** Long enough for a window to come out of the Dock. */
const ANIMATION_MS = 1_500;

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
