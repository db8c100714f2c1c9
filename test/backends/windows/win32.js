// The tests' own view of Windows, which shares nothing with the back end's.
import { createRequire } from 'node:module';

export const koffi = createRequire(import.meta.url)('koffi');
const [user32, kernel32] = ['user32.dll', 'kernel32.dll'].map((name) => koffi.load(name));

/** Wine reads six arguments in every system call, even past the end of koffi's stack, so each call gets six more. */
const PADDING = Array(6).fill(0);

function declare(library, ...prototypes) {
  const functions = prototypes.map((prototype) => {
    const [, head, name, parameters] = /^(.*?(\w+))\((.*)\)$/.exec(prototype);
    const call = library.func(`${head}(${[parameters, ...PADDING.map(() => 'intptr')].filter(Boolean)})`);
    return [name, (...args) => call(...args, ...PADDING)];
  });
  return Object.fromEntries(functions);
}

koffi.struct('WNDCLASSW', {
  style: 'uint',
  procedure: 'void *',
  classExtra: 'int',
  windowExtra: 'int',
  instance: 'intptr',
  icon: 'intptr',
  cursor: 'intptr',
  background: 'intptr',
  menu: 'intptr',
  name: 'str16',
});
koffi.struct('MSG', {
  hwnd: 'intptr',
  message: 'uint',
  wParam: 'intptr',
  lParam: 'intptr',
  time: 'uint',
  x: 'int',
  y: 'int',
  rest: 'uint',
});

export const win32 = {
  ...declare(
    user32,
    'int SetProcessDpiAwarenessContext(intptr)',
    'int GetClassInfoW(intptr, str16, _Out_ void *)',
    'uint16 RegisterClassW(WNDCLASSW *)',
    'intptr CreateWindowExW(uint, str16, str16, uint, int, int, int, int, intptr, intptr, intptr, intptr)',
    'intptr DefWindowProcW(intptr, uint, intptr, intptr)',
    'intptr GetParent(intptr)',
    'int ShowWindow(intptr, int)',
    'int ShowWindowAsync(intptr, int)',
    'int EnableWindow(intptr, int)',
    'intptr SetFocus(intptr)',
    'int GetMessageW(_Out_ MSG *, intptr, uint, uint)',
    'int TranslateMessage(MSG *)',
    'intptr DispatchMessageW(MSG *)',
    'int PostMessageW(intptr, uint, intptr, intptr)',
    'intptr SendMessageW(intptr, uint, intptr, void *)',
    'intptr FindWindowExW(intptr, intptr, str16, str16)',
    'int16 GetKeyState(int)',
    'int16 GetAsyncKeyState(int)',
    'void keybd_event(uint8, uint8, uint, intptr)',
    'void mouse_event(uint, int, int, uint, intptr)',
    'intptr GetForegroundWindow()',
    'int GetCursorPos(void *)',
    'int OpenClipboard(intptr)',
    'intptr GetClipboardData(uint)',
    'int CloseClipboard()',
    'void NotifyWinEvent(uint, intptr, int, int)',
  ),
  ...declare(
    kernel32,
    'str16 GlobalLock(intptr)',
    'int GlobalUnlock(intptr)',
    'void Sleep(uint)',
    'intptr CreateToolhelp32Snapshot(uint, uint)',
    'int Process32NextW(intptr, void *)',
    'int CloseHandle(intptr)',
  ),
};

export function pointerY() {
  const point = new Int32Array(2);
  win32.GetCursorPos(point);
  return point[1];
}

export function readClipboard() {
  if (!win32.OpenClipboard(0)) return '';
  const CF_UNICODETEXT = 13;
  const memory = win32.GetClipboardData(CF_UNICODETEXT);
  const text = memory ? win32.GlobalLock(memory) : '';
  if (memory) win32.GlobalUnlock(memory);
  win32.CloseClipboard();
  return text;
}

export function textOfChild(hwnd, className) {
  const WM_GETTEXT = 13;
  const buffer = Buffer.alloc(20_000);
  const length = win32.SendMessageW(
    win32.FindWindowExW(hwnd, 0, className, null),
    WM_GETTEXT,
    buffer.length / 2,
    buffer,
  );
  return buffer.toString('utf16le', 0, 2 * length);
}

export function childrenOf(parent, name) {
  const snapshot = win32.CreateToolhelp32Snapshot(2, 0);
  const entry = Buffer.alloc(568);
  entry.writeUInt32LE(entry.length);
  const children = [];
  while (win32.Process32NextW(snapshot, entry)) {
    if (entry.readUInt32LE(32) === parent && entry.toString('utf16le', 44).startsWith(name))
      children.push(entry.readUInt32LE(8));
  }
  win32.CloseHandle(snapshot);
  return children;
}
