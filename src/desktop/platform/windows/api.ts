// The Win32 calls that Deskhand makes, each as [result, ...parameters]. x64 and arm64 agree on every layout here.
import type { Rect } from '../../../core/geometry.ts';
import {
  bytes,
  callback,
  filled,
  inout,
  int,
  int16,
  library,
  none,
  out,
  pointer,
  pointerTo,
  struct,
  uint,
  uint16,
  utf16,
  type ValueOf,
  word,
} from '../native/ffi.ts';

const BOOL = int;
const HANDLE = word;
const POINT = struct({ x: int, y: int });
const RECT = struct({ left: int, top: int, right: int, bottom: int });
export const MONITORINFO = struct({ cbSize: uint, rcMonitor: RECT, rcWork: RECT, dwFlags: uint });
export const GUITHREADINFO = struct({
  cbSize: uint,
  flags: uint,
  hwndActive: HANDLE,
  hwndFocus: HANDLE,
  hwndCapture: HANDLE,
  hwndMenuOwner: HANDLE,
  hwndMoveSize: HANDLE,
  hwndCaret: HANDLE,
  rcCaret: RECT,
});
export const BITMAPINFOHEADER = struct({
  biSize: uint,
  biWidth: int,
  biHeight: int,
  biPlanes: uint16,
  biBitCount: uint16,
  biCompression: uint,
  biSizeImage: uint,
  biXPelsPerMeter: int,
  biYPelsPerMeter: int,
  biClrUsed: uint,
  biClrImportant: uint,
});

export const user32 = library('user32.dll', {
  SetProcessDpiAwarenessContext: [BOOL, HANDLE],
  SetThreadDpiAwarenessContext: [HANDLE, HANDLE],
  GetDpiForWindow: [uint, HANDLE],
  EnumDisplayMonitors: [BOOL, HANDLE, pointer, callback([BOOL, HANDLE, HANDLE, pointer, word]), word],
  GetMonitorInfoW: [BOOL, HANDLE, filled(MONITORINFO)],
  MonitorFromWindow: [HANDLE, HANDLE, uint],
  GetSystemMetrics: [int, int],
  OpenInputDesktop: [HANDLE, uint, BOOL, uint],
  CloseDesktop: [BOOL, HANDLE],

  EnumChildWindows: [BOOL, HANDLE, callback([BOOL, HANDLE, word]), word],
  EnumWindows: [BOOL, callback([BOOL, HANDLE, word]), word],
  IsWindow: [BOOL, HANDLE],
  IsWindowVisible: [BOOL, HANDLE],
  IsIconic: [BOOL, HANDLE],
  IsZoomed: [BOOL, HANDLE],
  IsWindowEnabled: [BOOL, HANDLE],
  GetWindowLongW: [uint, HANDLE, int],
  GetWindowTextW: [int, HANDLE, bytes, int],
  GetClassNameW: [int, HANDLE, bytes, int],
  GetWindowRect: [BOOL, HANDLE, filled(RECT)],
  GetClientRect: [BOOL, HANDLE, filled(RECT)],
  GetMenu: [HANDLE, HANDLE],
  GetTitleBarInfo: [BOOL, HANDLE, bytes],
  MapWindowPoints: [int, HANDLE, HANDLE, filled(RECT), uint],
  GetWindowThreadProcessId: [uint, HANDLE, out(uint)],
  GetWindow: [HANDLE, HANDLE, uint],
  GetAncestor: [HANDLE, HANDLE, uint],
  GetLastActivePopup: [HANDLE, HANDLE],
  WindowFromPoint: [HANDLE, POINT],
  GetGUIThreadInfo: [BOOL, uint, filled(GUITHREADINFO)],
  GetForegroundWindow: [HANDLE],
  SetForegroundWindow: [BOOL, HANDLE],
  BringWindowToTop: [BOOL, HANDLE],
  AttachThreadInput: [BOOL, uint, uint, BOOL],
  ShowWindowAsync: [BOOL, HANDLE, int],
  SetWindowPos: [BOOL, HANDLE, HANDLE, int, int, int, int, uint],
  CreateWindowExW: [HANDLE, uint, utf16, utf16, uint, int, int, int, int, HANDLE, HANDLE, HANDLE, pointer],
  DestroyWindow: [BOOL, HANDLE],

  RegisterWindowMessageW: [uint, utf16],
  PostMessageW: [BOOL, HANDLE, uint, word, word],
  SendMessageTimeoutW: [word, HANDLE, uint, word, utf16, uint, uint, pointer],

  PeekMessageW: [BOOL, bytes, HANDLE, uint, uint, uint],
  SetWinEventHook: [HANDLE, uint, uint, HANDLE, pointer, uint, uint, uint],
  UnhookWinEvent: [BOOL, HANDLE],

  GetLastInputInfo: [BOOL, bytes],
  SendInput: [uint, uint, bytes, int],
  GetCursorPos: [BOOL, filled(POINT)],
  SetCursorPos: [BOOL, int, int],
  GetAsyncKeyState: [int16, int],
  GetKeyboardLayout: [HANDLE, uint],
  VkKeyScanExW: [int16, uint16, HANDLE],
  MapVirtualKeyExW: [uint, uint, uint, HANDLE],

  GetDC: [HANDLE, HANDLE],
  ReleaseDC: [int, HANDLE, HANDLE],
  RedrawWindow: [BOOL, HANDLE, pointerTo(RECT), HANDLE, uint],
  GetUpdateRect: [BOOL, HANDLE, pointer, BOOL],
  PrintWindow: [BOOL, HANDLE, HANDLE, uint],

  OpenClipboard: [BOOL, HANDLE],
  EmptyClipboard: [BOOL],
  SetClipboardData: [HANDLE, uint, HANDLE],
  CloseClipboard: [BOOL],
});

export const gdi32 = library('gdi32.dll', {
  CreateCompatibleDC: [HANDLE, HANDLE],
  CreateDIBSection: [HANDLE, HANDLE, pointerTo(BITMAPINFOHEADER), uint, out(pointer), HANDLE, uint],
  SelectObject: [HANDLE, HANDLE, HANDLE],
  BitBlt: [BOOL, HANDLE, int, int, int, int, HANDLE, int, int, uint],
  GdiFlush: [BOOL],
  DeleteObject: [BOOL, HANDLE],
  DeleteDC: [BOOL, HANDLE],
});

export const kernel32 = library('kernel32.dll', {
  GetLastError: [uint],
  GetCurrentThreadId: [uint],
  GetTickCount: [uint],
  GetProcessId: [uint, HANDLE],
  CloseHandle: [BOOL, HANDLE],
  OpenProcess: [HANDLE, uint, BOOL, uint],
  QueryFullProcessImageNameW: [BOOL, HANDLE, uint, bytes, inout(uint)],
  GetProcessTimes: [BOOL, HANDLE, bytes, bytes, bytes, bytes],
  CreateToolhelp32Snapshot: [HANDLE, uint, uint],
  Process32FirstW: [BOOL, HANDLE, bytes],
  Process32NextW: [BOOL, HANDLE, bytes],
  AttachConsole: [BOOL, uint],
  GetConsoleWindow: [HANDLE],
  FreeConsole: [BOOL],
  CreateMutexW: [HANDLE, pointer, BOOL, utf16],
  WaitForSingleObject: [uint, HANDLE, uint],
  ReleaseMutex: [BOOL, HANDLE],
  GlobalAlloc: [HANDLE, uint, word],
  GlobalLock: [pointer, HANDLE],
  GlobalUnlock: [BOOL, HANDLE],
  GlobalFree: [HANDLE, HANDLE],
});

export const dwmapi = library('dwmapi.dll', { DwmGetWindowAttribute: [int, HANDLE, uint, bytes, uint] });
export const shcore = library('shcore.dll', { GetDpiForMonitor: [int, HANDLE, int, out(uint), out(uint)] });
export const wtsapi32 = library('wtsapi32.dll', {
  WTSQuerySessionInformationW: [BOOL, HANDLE, uint, int, out(pointer), out(uint)],
  WTSFreeMemory: [none, pointer],
});

export type Edges = ValueOf<typeof RECT>;

export function emptyEdges(): Edges {
  return { left: 0, top: 0, right: 0, bottom: 0 };
}

export function rectOf({ left, top, right, bottom }: Edges): Rect {
  return { x: left, y: top, width: right - left, height: bottom - top };
}

const TEXT = Buffer.alloc(2 * 2048);

/** The text that a call writes into a buffer; `fill` gives its length. */
export function textFrom(fill: (buffer: Buffer, capacity: number) => number): string {
  return TEXT.toString('utf16le', 0, 2 * fill(TEXT, TEXT.length / 2));
}
