import { nameOf } from './context.ts';
import type { DesktopWindow, Windows } from './platform/platform.ts';

interface State {
  /** Keyed by hwnd and process, since the system reuses the hwnd of a closed window. */
  windows: Map<string, DesktopWindow>;
  focused: string | undefined;
  /** How many menus the program with the focus has open. */
  menus: number;
}

const MAX_LINES = 12;

/** Reports what has happened to the windows from one answer to the next. */
export class WindowChanges {
  #reported: State | undefined;

  /** What had the focus when the agent was last told. Undefined before the first answer. */
  get toldFocus(): { window: DesktopWindow | undefined } | undefined {
    const state = this.#reported;
    return state && { window: state.windows.get(state.focused ?? '') };
  }

  /** Records the state before the first call's work, so that its effect is reported too. */
  async begin(source: Windows): Promise<void> {
    this.#reported ??= await readState(source);
  }

  async since(source: Windows): Promise<string[]> {
    const now = await readState(source);
    const lines = differences(this.#reported ?? now, now);
    this.#reported = now;
    if (lines.length <= MAX_LINES) return lines;
    return [...lines.slice(0, MAX_LINES), `${lines.length - MAX_LINES} more changes: see desktop_windows_list.`];
  }
}

async function readState(source: Windows): Promise<State> {
  const [windows, hwnd, popups] = await Promise.all([source.list(), source.focused(), source.popups()]);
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
