// WinEvents, which UI Automation providers raise as well. Its own handlers would be called on other threads.
import { int, none, type Pointer, register, uint, word } from '../../native/ffi.ts';
import type { DesktopWindow } from '../../window.ts';
import { user32 } from '../api.ts';
import { contentProcessOf } from '../window-list.ts';

const EVENT_SYSTEM_FOREGROUND = 0x3;
const EVENT_OBJECT_END = 0x80ff;
const WINEVENT_OUTOFCONTEXT = 0;
const OBJID_CARET = -8;
const OBJID_CURSOR = -9;
const PM_REMOVE = 1;
const MSG_SIZE = 48;

/** By hook. */
const counts = new Map<number, number>();
let handler: Pointer | undefined;

export function watch({ hwnd }: DesktopWindow): number | undefined {
  handler ??= register([none, word, uint, word, int, int, uint, uint], (hook, _event, _hwnd, object) => {
    const count = counts.get(hook);
    if (count !== undefined && object !== OBJID_CARET && object !== OBJID_CURSOR) counts.set(hook, count + 1);
  });
  // A process id of 0 would watch every program.
  const processId = contentProcessOf(hwnd);
  const hook =
    processId &&
    user32.SetWinEventHook(EVENT_SYSTEM_FOREGROUND, EVENT_OBJECT_END, 0, handler, processId, 0, WINEVENT_OUTOFCONTEXT);
  if (hook) counts.set(hook, 0);
  return hook || undefined;
}

export function changeCount(hook: number): number {
  // The events wait in this thread's queue, and Windows calls the handler while we look for messages.
  const message = Buffer.alloc(MSG_SIZE);
  while (user32.PeekMessageW(message, 0, 0, 0, PM_REMOVE));
  return counts.get(hook) ?? 0;
}

export function unwatch(hook: number): void {
  if (counts.delete(hook)) user32.UnhookWinEvent(hook);
}
