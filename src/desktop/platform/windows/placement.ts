import { isDeepStrictEqual } from 'node:util';
import type { Rect } from '../../../core/geometry.ts';
import { waitUntil } from '../native/wait.ts';
import { kernel32, user32 } from './api.ts';
import { send } from './input/send-input.ts';
import { ANSWER_MS, answers, requireDesktop, requireReachable, requireResponsive } from './preconditions.ts';
import { ownerOf } from './processes.ts';
import { focusedWindow, frameOf, outlineOf } from './window-list.ts';

const SW_SHOWNOACTIVATE = 4;
const SW_RESTORE = 9;
const SWP_NOZORDER = 0x4;
const SWP_NOACTIVATE = 0x10;
const SWITCH_MS = 300;

export function activate(hwnd: number): void {
  requireDesktop();
  requireResponsive(hwnd);
  if (user32.IsIconic(hwnd)) {
    user32.ShowWindowAsync(hwnd, SW_RESTORE);
    waitUntil(() => !user32.IsIconic(hwnd), ANSWER_MS);
  }
  // While a modal dialog is up, its owner is disabled and would swallow every key.
  const target = user32.IsWindowEnabled(hwnd) ? hwnd : user32.GetLastActivePopup(hwnd);
  const inFront = () => focusedWindow() === target;
  for (const ask of [askPlainly, askAfterInput, askAsForeground]) {
    if (inFront() || (ask(target) && answers(target) && waitUntil(inFront, SWITCH_MS))) break;
  }
  if (inFront()) user32.BringWindowToTop(target);
  else requireReachable(user32.GetForegroundWindow());
}

export function place(hwnd: number, bounds: Partial<Rect>): void {
  requireResponsive(hwnd);
  // A minimized window may come back maximized.
  for (const isAbnormal of [user32.IsIconic, user32.IsZoomed]) {
    if (!isAbnormal(hwnd)) continue;
    user32.ShowWindowAsync(hwnd, SW_SHOWNOACTIVATE);
    waitUntil(() => !isAbnormal(hwnd) && answers(hwnd), ANSWER_MS);
  }
  // On a display with another scale the program resizes itself and its borders change, which a second pass corrects.
  for (let pass = 0; pass < 2; pass++) {
    const frame = frameOf(hwnd);
    const outline = outlineOf(hwnd);
    const wanted = { ...frame, ...bounds };
    if (isDeepStrictEqual(wanted, frame)) return;
    const outer = (side: keyof Rect) => wanted[side] + outline[side] - frame[side];
    user32.SetWindowPos(
      hwnd,
      0,
      outer('x'),
      outer('y'),
      outer('width'),
      outer('height'),
      SWP_NOZORDER | SWP_NOACTIVATE,
    );
    answers(hwnd);
  }
}

function askPlainly(hwnd: number): boolean {
  return user32.SetForegroundWindow(hwnd) !== 0;
}

/** The foreground lock yields to the process that gave the last input. Unlike a tap of Alt, an empty event opens no menu. */
function askAfterInput(hwnd: number): boolean {
  requireReachable(user32.GetForegroundWindow());
  send([{ flags: 0 }]);
  return askPlainly(hwnd);
}

/** It also yields to a thread that shares the foreground's input queue, and that would share its hanging too. */
function askAsForeground(hwnd: number): boolean {
  const foreground = user32.GetForegroundWindow();
  if (!answers(foreground)) return false;
  const [ours, theirs] = [kernel32.GetCurrentThreadId(), ownerOf(foreground).threadId];
  if (!user32.AttachThreadInput(ours, theirs, 1)) return false;
  user32.BringWindowToTop(hwnd);
  const granted = askPlainly(hwnd);
  user32.AttachThreadInput(ours, theirs, 0);
  return granted;
}
