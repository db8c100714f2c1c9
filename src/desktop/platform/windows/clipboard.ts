import { DeskhandError } from '../../../core/error.ts';
import { koffi } from '../native/ffi.ts';
import { waitUntil } from '../native/wait.ts';
import { kernel32, user32 } from './api.ts';

const HWND_MESSAGE = -3;
const GMEM_MOVEABLE = 2;
const CF_UNICODETEXT = 13;
const OPEN_TIMEOUT_MS = 2_000;

export function setClipboard(text: string | undefined): void {
  // The clipboard needs an owner window. Ours has no message loop and would block the next program that copies, so it is
  // destroyed at once.
  const owner = user32.CreateWindowExW(0, 'STATIC', null, 0, 0, 0, 0, 0, HWND_MESSAGE, 0, 0, null);
  try {
    if (!waitUntil(() => user32.OpenClipboard(owner) !== 0, OPEN_TIMEOUT_MS)) {
      throw new DeskhandError(
        'in_use',
        'Another program holds the clipboard, or the desktop is locked.',
        'Try again later.',
      );
    }
    const done = user32.EmptyClipboard() && (text === undefined || putText(text));
    user32.CloseClipboard();
    if (!done) throw new DeskhandError('failed', 'Windows did not let the clipboard be changed.');
  } finally {
    user32.DestroyWindow(owner);
  }
}

function putText(text: string): boolean {
  // The format's lines end in CR LF; older controls paste anything else as one line.
  const data = Buffer.from(`${text.replace(/\r?\n/g, '\r\n')}\0`, 'utf16le');
  const memory = kernel32.GlobalAlloc(GMEM_MOVEABLE, data.length);
  const address = kernel32.GlobalLock(memory);
  if (!address) return false;
  new Uint8Array(koffi.view(address, data.length)).set(data);
  kernel32.GlobalUnlock(memory);
  if (user32.SetClipboardData(CF_UNICODETEXT, memory)) return true;
  kernel32.GlobalFree(memory);
  return false;
}
