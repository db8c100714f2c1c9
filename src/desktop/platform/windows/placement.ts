import { isDeepStrictEqual } from 'node:util';
import { DeskhandError } from '../../../core/error.ts';
import type { Rect } from '../../../core/geometry.ts';
import { waitUntil } from '../native/wait.ts';
import type { WindowAction } from '../platform.ts';
import { kernel32, user32 } from './api.ts';
import { sendInput } from './input/send-input.ts';
import {
  isResponding,
  RESPONSE_TIMEOUT_MS,
  requireControllable,
  requireDesktop,
  requireResponsive,
  windowName,
} from './preconditions.ts';
import { threadAndProcessOf } from './processes.ts';
import { focusedWindow, frameOf, outerRectOf } from './window-list.ts';

const SW_SHOWNOACTIVATE = 4;
const SW_RESTORE = 9;
const SWP_NOZORDER = 0x4;
const SWP_NOACTIVATE = 0x10;
const WM_SYSCOMMAND = 0x112;
const GWL_STYLE = -16;
/** Each button's SC_ command, and the window style that says that the window has that button. */
const TITLE_BAR_BUTTONS: Record<WindowAction, { command: number; style?: number }> = {
  close: { command: 0xf060 },
  minimize: { command: 0xf020, style: 0x20000 },
  maximize: { command: 0xf030, style: 0x10000 },
  restore: { command: 0xf120 },
};
const ACTIVATION_TIMEOUT_MS = 300;

export function activate(hwnd: number): void {
  requireDesktop();
  requireResponsive(hwnd);
  if (user32.IsIconic(hwnd)) {
    user32.ShowWindowAsync(hwnd, SW_RESTORE);
    waitUntil(() => !user32.IsIconic(hwnd), RESPONSE_TIMEOUT_MS);
  }
  // While a modal dialog is up, its owner is disabled and would swallow every key.
  const target = user32.IsWindowEnabled(hwnd) ? hwnd : user32.GetLastActivePopup(hwnd);
  const inFront = () => focusedWindow() === target;
  for (const attempt of [setForeground, setForegroundAfterInput, setForegroundWithAttachedInput]) {
    if (inFront() || (attempt(target) && isResponding(target) && waitUntil(inFront, ACTIVATION_TIMEOUT_MS))) break;
  }
  if (inFront()) user32.BringWindowToTop(target);
  else requireControllable(user32.GetForegroundWindow());
}

export function place(hwnd: number, bounds: Partial<Rect>): void {
  requireResponsive(hwnd);
  // A minimized window may come back maximized.
  for (const isInState of [user32.IsIconic, user32.IsZoomed]) {
    if (!isInState(hwnd)) continue;
    user32.ShowWindowAsync(hwnd, SW_SHOWNOACTIVATE);
    waitUntil(() => !isInState(hwnd) && isResponding(hwnd), RESPONSE_TIMEOUT_MS);
  }
  // On a display with another scale the program resizes itself and its borders change, which a second pass corrects.
  for (let pass = 0; pass < 2; pass++) {
    const frame = frameOf(hwnd);
    const outerRect = outerRectOf(hwnd);
    const wanted = { ...frame, ...bounds };
    if (isDeepStrictEqual(wanted, frame)) return;
    const outer = (side: keyof Rect) => wanted[side] + outerRect[side] - frame[side];
    user32.SetWindowPos(
      hwnd,
      0,
      outer('x'),
      outer('y'),
      outer('width'),
      outer('height'),
      SWP_NOZORDER | SWP_NOACTIVATE,
    );
    isResponding(hwnd);
  }
}

export function setState(hwnd: number, action: WindowAction): void {
  requireResponsive(hwnd);
  const { command, style } = TITLE_BAR_BUTTONS[action];
  // A program obeys the message even where a person could not press the button.
  if (!user32.IsWindowEnabled(hwnd)) {
    throw new DeskhandError('dialog_open', `A dialog blocks the window ${windowName(hwnd)}.`, 'Answer that first.');
  }
  if (style && !(user32.GetWindowLongW(hwnd, GWL_STYLE) & style)) {
    throw new DeskhandError('not_actionable', `The window ${windowName(hwnd)} has no ${action} button.`);
  }
  // Posted, since a question about unsaved work would block a sent one.
  user32.PostMessageW(hwnd, WM_SYSCOMMAND, command, 0);
}

function setForeground(hwnd: number): boolean {
  return user32.SetForegroundWindow(hwnd) !== 0;
}

/** The process that sent the last input may set the foreground window. An empty event counts, and unlike Alt opens no menu. */
function setForegroundAfterInput(hwnd: number): boolean {
  requireControllable(user32.GetForegroundWindow());
  sendInput([{ flags: 0 }]);
  return setForeground(hwnd);
}

/** So may a thread that is attached to the foreground window's input queue. Attaching to a hung window would hang us too. */
function setForegroundWithAttachedInput(hwnd: number): boolean {
  const foreground = user32.GetForegroundWindow();
  if (!isResponding(foreground)) return false;
  const [ours, theirs] = [kernel32.GetCurrentThreadId(), threadAndProcessOf(foreground).threadId];
  if (!user32.AttachThreadInput(ours, theirs, 1)) return false;
  user32.BringWindowToTop(hwnd);
  const granted = setForeground(hwnd);
  user32.AttachThreadInput(ours, theirs, 0);
  return granted;
}
