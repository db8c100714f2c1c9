import type { DesktopBackend, DesktopWindow } from './backend.ts';
import { nameOf } from './turn.ts';

interface State {
  windows: Map<number, DesktopWindow>;
  focused: number | undefined;
}

const MOST_LINES = 12;

/** Tells what has happened to the windows from one answer to the next. */
export class WindowChanges {
  #told: State | undefined;

  /** Before the first call's work, so that its own effect is told too. */
  async begin(backend: DesktopBackend): Promise<void> {
    this.#told ??= await stateOf(backend);
  }

  async since(backend: DesktopBackend): Promise<string[]> {
    const now = await stateOf(backend);
    const lines = differences(this.#told ?? now, now);
    this.#told = now;
    if (lines.length <= MOST_LINES) return lines;
    return [...lines.slice(0, MOST_LINES), `${lines.length - MOST_LINES} more changes: see desktop_windows_list.`];
  }
}

async function stateOf(backend: DesktopBackend): Promise<State> {
  const [windows, focused] = await Promise.all([backend.windows(), backend.focusedWindow()]);
  return { windows: new Map(windows.map((window) => [window.hwnd, window])), focused };
}

function differences(before: State, now: State): string[] {
  const lines: string[] = [];
  const focused = now.windows.get(now.focused ?? 0);
  if (now.focused !== before.focused && (!focused || before.windows.has(focused.hwnd))) {
    lines.push(`Focus: ${focused ? nameOf(focused) : 'no window'}`);
  }
  for (const window of now.windows.values()) {
    const was = before.windows.get(window.hwnd);
    if (!was) lines.push(`Window opened: ${nameOf(window)}${window === focused ? ', with the focus' : ''}`);
    else if (was.title !== window.title) lines.push(`Title changed: ${nameOf(window)}`);
    if (was && was.minimized !== window.minimized) {
      lines.push(`Window ${window.minimized ? 'minimized' : 'restored'}: ${nameOf(window)}`);
    }
  }
  for (const window of before.windows.values()) {
    if (!now.windows.has(window.hwnd)) lines.push(`Window closed: ${nameOf(window)}`);
  }
  return lines;
}
