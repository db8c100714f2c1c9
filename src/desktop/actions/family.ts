// How windows belong together.
import type { DesktopWindow } from '../platform/platform.ts';

/** The system may reuse a closed window's hwnd for another program's window. */
export function isSameWindow(a: DesktopWindow, b: DesktopWindow): boolean {
  return a.hwnd === b.hwnd && a.processId === b.processId;
}

/** The window that a dialog belongs to, the one that this belongs to, and so on. */
export function ownersOf(window: DesktopWindow, windows: DesktopWindow[]): DesktopWindow[] {
  const chain = new Set([window]);
  for (const { ownerHwnd } of chain) for (const each of windows) if (each.hwnd === ownerHwnd) chain.add(each);
  return [...chain].filter(({ hwnd }) => hwnd !== window.hwnd);
}

/** The frontmost modal dialog that keeps input from this window. */
export function blockerOf(window: DesktopWindow, windows: DesktopWindow[]): DesktopWindow | undefined {
  const isAmong = (list: DesktopWindow[], { hwnd }: DesktopWindow) => list.some((each) => each.hwnd === hwnd);
  return windows.find((dialog) => {
    if (!dialog.modal || !dialog.visible || dialog.hwnd === window.hwnd) return false;
    const owners = ownersOf(dialog, windows);
    if (owners.length > 0) return isAmong(owners, window);
    return dialog.processId === window.processId && !window.modal && !isAmong(ownersOf(window, windows), dialog);
  });
}
