// Windows drops input for a locked desktop or an elevated program and reports success, so both are checked first.
import { DeskhandError } from '../../../core/error.ts';
import { nameOf } from '../../context.ts';
import { int, type Pointer, read, struct, uint } from '../native/ffi.ts';
import { kernel32, user32, wtsapi32 } from './api.ts';
import { classOf, titleOf } from './window-list.ts';

const DESKTOP_READOBJECTS = 1;
const WTS_CURRENT_SESSION = 0xffffffff;
const WTS_SESSION_INFO_EX = 25;
const WTS_DISCONNECTED = 4;
const WTS_SESSIONSTATE_LOCK = 0;
/** The start of a WTSINFOEXW, whose union is aligned to eight bytes. */
const SESSION = struct({ level: uint, padding: uint, sessionId: uint, sessionState: int, sessionFlags: int });
const ERROR_ACCESS_DENIED = 5;
const WM_NULL = 0;
export const RESPONSE_TIMEOUT_MS = 3_000;

export function requireDesktop(): void {
  const session = sessionState();
  if (session?.sessionState === WTS_DISCONNECTED) {
    throw new DeskhandError(
      'unavailable',
      'This Windows session is disconnected.',
      'The person must connect to it again.',
    );
  }
  if (session?.sessionFlags === WTS_SESSIONSTATE_LOCK) {
    throw new DeskhandError('unavailable', 'The Windows desktop is locked.', 'The person must unlock it.');
  }
  const desktop = user32.OpenInputDesktop(0, 0, DESKTOP_READOBJECTS);
  if (!desktop) {
    throw new DeskhandError(
      'unavailable',
      'The desktop cannot be reached: a User Account Control prompt or the sign-in screen is showing, or Deskhand runs as a service or over SSH.',
      'The person must answer the prompt, or start the MCP client from their own desktop.',
    );
  }
  user32.CloseDesktop(desktop);
}

export function requireControllable(hwnd: number): void {
  // Windows replaces a hung window with a "Ghost" window of its own, which would look elevated.
  if (classOf(hwnd) === 'Ghost') throw notResponding(hwnd);
  if (!isElevated(hwnd)) return;
  throw new DeskhandError(
    'refused',
    `The window ${windowName(hwnd)} is elevated (it runs as administrator). Windows lets no ordinary program control it, or send any input while it has the focus.`,
    'The person must close or leave that window, or run the MCP client as administrator.',
  );
}

/** For calls that would wait for ever on a hung window. */
export function requireResponsive(hwnd: number): void {
  if (!user32.IsWindow(hwnd)) throw new DeskhandError('not_found', `The window with hwnd ${hwnd} has closed.`);
  requireControllable(hwnd);
  if (!isResponding(hwnd)) throw notResponding(hwnd);
}

/** One round trip through the window's message loop. SMTO_ABORTIFHUNG is not used: it can report an idle window as hung. */
export function isResponding(hwnd: number): boolean {
  return user32.SendMessageTimeoutW(hwnd, WM_NULL, 0, null, 0, RESPONSE_TIMEOUT_MS, null) !== 0;
}

export function notResponding(hwnd: number): DeskhandError {
  return new DeskhandError('not_actionable', `The window ${windowName(hwnd)} is not responding.`, 'Try again later.');
}

export function windowName(hwnd: number): string {
  return nameOf({ hwnd, title: titleOf(hwnd) });
}

/** Posts a harmless message. UIPI blocks it just as it blocks input, but PostMessage reports the error and SendInput does not. */
function isElevated(hwnd: number): boolean {
  const probe = user32.RegisterWindowMessageW('Deskhand.Probe');
  return hwnd !== 0 && !user32.PostMessageW(hwnd, probe, 0, 0) && kernel32.GetLastError() === ERROR_ACCESS_DENIED;
}

function sessionState(): { sessionState: number; sessionFlags: number } | undefined {
  const info: [Pointer | null] = [null];
  if (!wtsapi32.WTSQuerySessionInformationW(0, WTS_CURRENT_SESSION, WTS_SESSION_INFO_EX, info, [0]) || !info[0])
    return undefined;
  const session = read(info[0], SESSION);
  wtsapi32.WTSFreeMemory(info[0]);
  return session;
}
