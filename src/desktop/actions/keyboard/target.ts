import { DeskhandError } from '../../../core/error.ts';
import type { DesktopContext } from '../../context.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import { describeSubject, notResponding } from '../answer.ts';
import { refuseOwn } from '../guards.ts';
import type { Subject } from '../result.ts';
import { type ResolvedTarget, resolveTarget } from '../target.ts';
import { describeFocus } from '../windows.ts';

export interface KeyboardQuery {
  hwnd?: number;
  ref?: string;
}

/** Where keys are to go. `hwnd` without `window` is something that is not listed, such as a launcher. */
export interface KeyboardTarget {
  hwnd?: number;
  window?: DesktopWindow;
  field?: ResolvedTarget;
}

/** Finds where keys would go: the named field or window, or else whatever has the focus. It sends no input. */
export async function resolveKeyboardTarget(
  desktop: DesktopContext,
  { hwnd, ref }: KeyboardQuery,
): Promise<KeyboardTarget> {
  const field = ref === undefined ? undefined : await resolveTarget(desktop, { ref, hwnd });
  let window = field?.window ?? (hwnd === undefined ? undefined : await desktop.window(hwnd));
  const focused = window?.hwnd ?? (await desktop.platform.windows.focused());
  window ??= (await desktop.windows()).find((each) => each.hwnd === focused);
  if (window) refuseOwn(desktop, window);
  return { hwnd: focused, window, field };
}

export function subjectOf({ window, field }: KeyboardTarget): Subject {
  return { window, label: field?.label };
}

/** Runs `send` only if the target still has the focus, with nothing in between. */
export function whileFocused(
  desktop: DesktopContext,
  target: KeyboardTarget,
  send: () => Promise<void>,
): Promise<void> {
  return desktop.atomically(async () => {
    if ((await desktop.platform.windows.focused()) === target.hwnd) return send();
    const moved = `from ${describeSubject(subjectOf(target))} to ${await describeFocus(desktop)}`;
    throw new DeskhandError('not_actionable', `The focus went ${moved}, so nothing more was sent.`);
  });
}

/** Waits until the target's program has read the input sent so far, or throws. */
export async function requireResponding(desktop: DesktopContext, { hwnd, window }: KeyboardTarget): Promise<void> {
  if (hwnd === undefined || (await desktop.inputAcknowledged(hwnd))) return;
  throw new DeskhandError('failed', `${notResponding(window)}.`);
}
