import { nameOf } from './context.ts';
import type { DesktopWindow, Platform } from './platform/platform.ts';

interface State {
  /** By number and process, since the system gives a closed window's number to another program's. */
  windows: Map<string, DesktopWindow>;
  focused: string | undefined;
  /** How many menus the program with the focus has open. */
  menus: number;
}

const MOST_LINES = 12;

/** Tells what has happened to the windows from one answer to the next. */
export class WindowChanges {
  #told: State | undefined;

  /** Before the first call's work, so that its own effect is told too. */
  async begin(platform: Platform): Promise<void> {
    this.#told ??= await stateOf(platform);
  }

  async since(platform: Platform): Promise<string[]> {
    const now = await stateOf(platform);
    const lines = differences(this.#told ?? now, now);
    this.#told = now;
    if (lines.length <= MOST_LINES) return lines;
    return [...lines.slice(0, MOST_LINES), `${lines.length - MOST_LINES} more changes: see desktop_windows_list.`];
  }
}

async function stateOf(platform: Platform): Promise<State> {
  const [windows, hwnd, popups = []] = await Promise.all([
    platform.windows(),
    platform.focusedWindow(),
    platform.popups?.(),
  ]);
  const keyOf = ({ hwnd, processId }: DesktopWindow) => `${hwnd} ${processId}`;
  const focused = windows.find((window) => window.hwnd === hwnd);
  return {
    windows: new Map(windows.map((window) => [keyOf(window), window])),
    focused: focused && keyOf(focused),
    menus: popups.filter(({ processId }) => processId === focused?.processId).length,
  };
}

function differences(before: State, now: State): string[] {
  const lines: string[] = [];
  const focused = now.windows.get(now.focused ?? '');
  if (now.focused !== before.focused && (!now.focused || before.windows.has(now.focused))) {
    lines.push(`Focus: ${focused ? nameOf(focused) : 'no window'}`);
  }
  for (const [key, window] of now.windows) {
    const was = before.windows.get(key);
    if (!was) lines.push(`Window opened: ${nameOf(window)}${window === focused ? ', with the focus' : ''}`);
    else if (was.title !== window.title) lines.push(`Title changed: ${nameOf(window)}`);
    if (was && was.minimized !== window.minimized) {
      lines.push(`Window ${window.minimized ? 'minimized' : 'restored'}: ${nameOf(window)}`);
    }
  }
  for (const [key, window] of before.windows) {
    if (!now.windows.has(key)) lines.push(`Window closed: ${nameOf(window)}`);
  }
  if (now.menus > before.menus) lines.push('A menu or pop-up opened.');
  return lines;
}
