import { DeskhandError } from '../../../core/error.ts';
import type { ActedOn } from '../../../steps/acted-on.ts';
import { describeSpot } from '../../../steps/desktop/text.ts';
import type { DesktopContext } from '../../context.ts';
import type { Control } from '../../platform/accessibility.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import { DesktopRefs } from '../../reading/refs.ts';
import type { Batch } from '../batch/batch.ts';
import { notResponding, refuseBlocked, refuseUnreachable } from '../guards.ts';
import { describeFocus, focusWindow } from '../windows.ts';

/** Reading a large tree could take longer than the typing. */
const TREE_TIMEOUT_MS = 1000;

/** Where keys go. `hwnd` without `window` is something that is not listed, such as a launcher. */
export interface KeyboardTarget {
  hwnd?: number;
  window?: DesktopWindow;
  /** Keys are known to enter text there, and to press no button. */
  takesText?: boolean;
}

/** Gives that window the focus. With none, keys go to whatever has it. */
export async function takeKeyboard(batch: Batch, window: DesktopWindow | undefined): Promise<KeyboardTarget> {
  const { desktop } = batch;
  const focused = await desktop.platform.windows.focused();
  if (!window) refuseUnreachable(desktop, 'The focus is on no window');
  await batch.beforeInput(window);
  if (window && focused !== window.hwnd) await focusWindow(desktop, window);
  if (window) await refuseBlocked(desktop, window);
  const target = { hwnd: window?.hwnd ?? focused, window };
  await requireResponding(batch, target);
  return target;
}

/** Runs `send` only if the target still has the focus and the person has kept still, with nothing in between. */
export function whileFocused(
  desktop: DesktopContext,
  target: KeyboardTarget,
  send: () => Promise<void>,
): Promise<void> {
  return desktop.atomically(async () => {
    const [focused] = await Promise.all([desktop.platform.windows.focused(), desktop.person.assertUndisturbed()]);
    if (focused === target.hwnd) return send();
    const moved = `from ${describeSpot({ window: target.window })} to ${await describeFocus(desktop)}`;
    throw new DeskhandError('not_actionable', `The focus went ${moved}, so nothing more was sent.`);
  });
}

/** Waits until the target's program has read the input sent so far, or throws. */
export async function requireResponding(batch: Batch, { hwnd, window }: KeyboardTarget): Promise<void> {
  const { desktop } = batch;
  if (hwnd === undefined || (await desktop.inputAcknowledged(hwnd))) return;
  batch.skipSettling();
  throw new DeskhandError(desktop.call.sentInStep === 'yes' ? 'unverified' : 'failed', `${notResponding(window)}.`);
}

/** Undefined where the program does not tell, or not soon. */
export async function focusedControl(
  { platform, call }: DesktopContext,
  window: DesktopWindow | undefined,
): Promise<Control | undefined> {
  using deadline = call.deadline.within(TREE_TIMEOUT_MS);
  return window && (await platform.accessibility.focused(window, deadline).catch(() => undefined));
}

/** What keys at the caret act on. Where that is not known, it may be a password field. */
export function caretTarget(
  { app }: DesktopContext,
  window: DesktopWindow | undefined,
  control: Control | undefined,
): ActedOn {
  if (!window || !control) return { ref: 0, locator: { role: 'window', name: '', within: [] }, password: true };
  const { role, name } = control;
  const ref = app.use(DesktopRefs).forControl(window, { control, role, name, children: [] });
  return { ref, locator: { role, name, within: [] }, ...(control.states.includes('password') && { password: true }) };
}
