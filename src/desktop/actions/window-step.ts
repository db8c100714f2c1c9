// The `window` step: chooses the batch's window, and does what the buttons of its title bar do.
import { DeskhandError } from '../../core/error.ts';
import { quote } from '../../core/text.ts';
import type { DesktopEffect } from '../../steps/desktop/result.ts';
import type { Step } from '../../steps/step.ts';
import { nameOf } from '../context.ts';
import { requireCapability } from '../platform/capability.ts';
import type { DesktopWindow, WindowAction } from '../platform/platform.ts';
import type { Batch } from './batch/batch.ts';
import { isSameWindow } from './family.ts';
import { refuseBlocked } from './guards.ts';
import { titleKey } from './places.ts';
import { findWindow, focusWindow, windowsTitled } from './windows.ts';

const ACTIONS = ['activate', 'close', 'maximize', 'minimize', 'restore'] as const;
/** For a window that an earlier step may still open, and for one to do as it is told. */
const TIMEOUT_MS = 5000;
const POLL_MS = 25;

const IS_REACHED: Record<WindowAction, (now: DesktopWindow | undefined, before: DesktopWindow) => boolean> = {
  close: (now) => now === undefined,
  maximize: (now) => Boolean(now?.maximized && !now.minimized),
  minimize: (now) => Boolean(now?.minimized),
  restore: (now, before) => now !== undefined && !now.minimized && (before.minimized || !now.maximized),
};

export function actionOf({ action }: Step): (typeof ACTIONS)[number] | undefined {
  const known = ACTIONS.find((each) => each === action?.trim().toLowerCase());
  if (known || action === undefined) return known;
  throw new DeskhandError('bad_argument', `action: expected one of ${ACTIONS.join(', ')}, got ${quote(action)}.`);
}

export async function windowOfStep(batch: Batch, { hwnd, window: title }: Step): Promise<DesktopWindow> {
  const { desktop } = batch;
  if (hwnd === undefined && title === undefined) return (await batch.window()) ?? findWindow(desktop, {});
  const end = performance.now() + (batch.hasActed ? TIMEOUT_MS : 0);
  while (title !== undefined && performance.now() < end && (await windowsTitled(desktop, title)).length === 0)
    await desktop.call.deadline.sleep(POLL_MS);
  return findWindow(desktop, { hwnd, title });
}

export async function controlWindow(batch: Batch, step: Step): Promise<DesktopEffect> {
  const { desktop, options } = batch;
  const action = actionOf(step) ?? (options.background ? 'choose' : 'activate');
  const window = await windowOfStep(batch, step);
  desktop.call.recordTarget(nameOf(window));
  batch.working.choose(window, step.window === undefined ? undefined : titleKey(step.window));
  if (action === 'choose') return { kind: 'desktop', did: action, window };
  if (action === 'activate') {
    batch.refuseInBackground('Activating a window');
    // Bringing the client's own window to the front gives it no input.
    batch.assertApproved(window);
    await focusWindow(desktop, window);
    desktop.pacing.expectPaint(window.hwnd);
    return { kind: 'desktop', did: action, window };
  }
  if (action === 'maximize' || action === 'restore') batch.refuseInBackground('Bringing a window forward');
  requireCapability(desktop.platform.windows.capabilities.setState);
  if (action === 'close') await refuseBlocked(desktop, window);
  await batch.beforeInput(window);
  desktop.call.recordInput('yes');
  await desktop.platform.windows.setState(window.hwnd, action, desktop.call.deadline);
  return { kind: 'desktop', did: await outcomeOf(batch, window, action), window };
}

async function outcomeOf(batch: Batch, window: DesktopWindow, action: WindowAction): Promise<WindowAction | 'ask'> {
  const { desktop, working } = batch;
  for (const end = performance.now() + TIMEOUT_MS; ; await desktop.call.deadline.sleep(POLL_MS)) {
    const now = (await desktop.windows()).find((each) => isSameWindow(each, window));
    if (IS_REACHED[action](now, window)) return action;
    const current = await working.follow();
    if (action === 'close' && current && working.isNew(current) && !isSameWindow(current, window)) return 'ask';
    if (performance.now() > end) throw new DeskhandError('unverified', `${nameOf(window)} was not seen to ${action}.`);
  }
}
