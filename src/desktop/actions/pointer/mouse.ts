import { DeskhandError } from '../../../core/error.ts';
import { centerOf, contains } from '../../../core/geometry.ts';
import type { DesktopContext } from '../../context.ts';
import type { Button, DesktopWindow } from '../../platform/platform.ts';
import { onlyHolds } from '../../reading/outline.ts';
import { describePoint } from '../answer.ts';
import type { Gesture, MouseResult } from '../result.ts';
import { type ResolvedTarget, resolveTarget, type TargetQuery } from '../target.ts';
import { checkHitTarget, raiseIfCovered } from './hit-target.ts';

/** Moves the pointer to the target, and clicks or scrolls there. */
export async function mouse(desktop: DesktopContext, query: TargetQuery, gesture: Gesture): Promise<MouseResult> {
  if (gesture.kind === 'click') await desktop.pacing.waitForValidation(desktop.call.deadline);
  return desktop.withInputLock(async () =>
    sendGesture(desktop, await resolveMouseTarget(desktop, query, gesture), gesture),
  );
}

/** A scroll that names only a window goes to its centre, unless the pointer is already over it. */
export async function resolveMouseTarget(
  desktop: DesktopContext,
  query: TargetQuery,
  gesture: Gesture,
): Promise<ResolvedTarget> {
  const target = await resolveTarget(desktop, query);
  const { window, point } = target;
  const outside = window && !contains(window.client, point);
  return gesture.kind === 'scroll' && !namesPlace(query) && outside
    ? { window, point: centerOf(window.client) }
    : target;
}

export function namesPlace({ x, y, ref, text }: TargetQuery): boolean {
  return (x ?? y ?? ref ?? text) !== undefined;
}

/** The caller holds the input lock. */
export async function sendGesture(
  desktop: DesktopContext,
  target: ResolvedTarget,
  gesture: Gesture,
): Promise<MouseResult> {
  const { platform, pacing, call } = desktop;
  const { point, label } = target;
  const mayPressButton = gesture.kind === 'click' && target.role !== 'textbox';
  if (gesture.kind === 'click') refuseUnclickable(target);
  if (mayPressButton) await pacing.waitBeforeClick(call.deadline);
  await raiseIfCovered(desktop, target);
  const subject = await desktop.atomically(async () => {
    const hit = { point, label, window: await checkHitTarget(desktop, target) };
    call.recordTarget(describePoint(hit));
    await platform.input.movePointer(point);
    call.recordInput('unknown');
    if (gesture.kind === 'scroll') await platform.input.scroll(gesture.direction, gesture.notches);
    for (let count = 1; gesture.kind === 'click' && count <= gesture.clicks; count++) {
      await withButtonDown(desktop, gesture.button, count, async () => {});
    }
    return hit;
  });
  const unresponsive = await flushTo(desktop, [subject.window]);
  if (gesture.kind === 'click') {
    pacing.recordClick(point, mayPressButton && unresponsive.length === 0 ? subject.window : undefined);
  }
  return { action: 'mouse', gesture, subject, unresponsive };
}

export async function withButtonDown(
  { platform }: DesktopContext,
  button: Button,
  clickCount: number,
  work: () => Promise<void>,
): Promise<void> {
  try {
    await platform.input.button(button, true, clickCount);
    await work();
  } finally {
    await platform.input.button(button, false, clickCount);
  }
}

/** Waits until these windows' programs have read the input, and returns the windows of those that did not respond. */
export async function flushTo(
  desktop: DesktopContext,
  windows: (DesktopWindow | undefined)[],
): Promise<DesktopWindow[]> {
  await desktop.platform.input.flush();
  desktop.call.recordInput('yes');
  const unresponsive: DesktopWindow[] = [];
  for (const window of windows) {
    if (window && !(await desktop.inputAcknowledged(window.hwnd))) unresponsive.push(window);
  }
  return unresponsive;
}

function refuseUnclickable({ control, role = '', label }: ResolvedTarget): void {
  if (control?.states.includes('disabled')) throw new DeskhandError('not_actionable', `${label} is disabled.`);
  if (onlyHolds(role)) {
    throw new DeskhandError('not_actionable', `${label} only holds other controls.`, 'Click one of those.');
  }
}
