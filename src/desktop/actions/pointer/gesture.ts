// Sends the pointer's input. The caller holds the input lock, and has waited for the person.
import { DeskhandError } from '../../../core/error.ts';
import type { Point } from '../../../core/geometry.ts';
import { type Modifier, parseChord } from '../../../core/keys.ts';
import type { Gesture, Spot } from '../../../steps/desktop/result.ts';
import { describeSpot } from '../../../steps/desktop/text.ts';
import type { DesktopContext } from '../../context.ts';
import { requireCapability } from '../../platform/capability.ts';
import { type DesktopWindow, isDialog } from '../../platform/window.ts';
import type { Batch } from '../batch/batch.ts';
import { expectCaretMove } from '../batch/known-effects.ts';
import { notResponding, refuseBlocked } from '../guards.ts';
import { actedOn, type ResolvedTarget } from '../target.ts';
import { checkHitTarget, raiseIfCovered } from './hit-target.ts';

/** Three frames. A program that polls the button, as games and remote screens do, misses a shorter press. */
const POLLED_PRESS_MS = 50;
/** To these, a double click is two clicks. */
const COUNTS_EACH_PRESS = /^(button|checkbox|radio|switch|menuitem.*)$/;

type Click = Extract<Gesture, { kind: 'click' }>;

export async function sendGesture(batch: Batch, target: ResolvedTarget, gesture: Gesture): Promise<Spot> {
  const { desktop } = batch;
  const { platform, pacing, call } = desktop;
  const { point, control } = target;
  const isClick = gesture.kind === 'click';
  const mayPressButton = isClick && target.role !== 'textbox';
  if (mayPressButton) await pacing.waitBeforeClick(call.deadline);
  if (isClick && !COUNTS_EACH_PRESS.test(control?.role ?? '')) await pacing.waitOutDoubleClick(call.deadline, point);
  if (isClick && target.window) await refuseBlocked(desktop, target.window, point);
  if (target.window) await batch.beforeInput(target.window);
  await raiseIfCovered(desktop, target);
  const window = await checkHitTarget(desktop, target);
  if (isClick && window) await refuseBlocked(desktop, window, point);
  if (!target.window) await batch.beforeInput(window);
  const spot = { window, target: actedOn(target), at: point };
  call.recordTarget(describeSpot(spot));
  const hit = control ?? (window && batch.controlAt(window, point));

  const arrive = async () => {
    await desktop.person.assertUndisturbed();
    // With a menu open, the window that it was found in is only a guess.
    batch.assertApproved(await checkHitTarget(desktop, target));
    await desktop.movePointer(point);
    call.recordInput('unknown');
  };
  if (isClick)
    await withModifiers(desktop, gesture.modifiers, () =>
      click(desktop, { point, control: hit }, window, gesture, arrive),
    );
  else {
    await desktop.atomically(async () => {
      await arrive();
      if (gesture.kind === 'scroll') await platform.input.scroll(gesture.direction, gesture.notches);
    });
  }
  await confirmInput(batch, [window]);
  if (isClick && (target.role ?? hit?.role) === 'button' && window && isDialog(window)) batch.expectButton();
  if (isClick && gesture.button === 'left' && window && hit) expectCaretMove(batch, window, hit);
  if (isClick) pacing.recordClick(point, mayPressButton ? window : undefined);
  return spot;
}

/** The check and the press go together, and so do the last move and the release: the person cannot come between. */
async function click(
  desktop: DesktopContext,
  { point, control }: ResolvedTarget,
  window: DesktopWindow | undefined,
  { button, clicks, holdMs }: Click,
  arrive: () => Promise<void>,
): Promise<void> {
  const { platform, call, person } = desktop;
  const { input } = platform;
  const pressMs = holdMs ?? (control && control.role !== 'canvas' ? 0 : POLLED_PRESS_MS);
  if (pressMs === 0 && clicks === 1) {
    return desktop.atomically(async () => {
      await arrive();
      await input.button(button, true, 1).finally(() => input.button(button, false, 1));
    });
  }
  for (let count = 1; count <= clicks; count++) {
    // A list that allows drags misses a double click whose two clicks it reads at once.
    if (count > 1) await call.deadline.sleep(POLLED_PRESS_MS);
    await desktop.atomically(async () => {
      await (count === 1 ? arrive() : returnTo(desktop, point));
      await input.button(button, true, count);
    });
    try {
      await input.flush();
      // The window manager may hold the press back. A double click cannot wait for that.
      if (window && clicks === 1 && pressMs === holdMs) await desktop.inputAcknowledged(window.hwnd);
      await call.deadline.sleep(pressMs);
    } finally {
      await releaseAt(desktop, point, button, count);
    }
    await person.assertUndisturbed();
  }
}

/** Releases the button there, wherever the person has moved the pointer, and even if the call is out of time. */
export function releaseAt(
  desktop: DesktopContext,
  point: Point,
  button: Click['button'],
  count: number,
): Promise<void> {
  const { input } = desktop.platform;
  return input.atomically(() => returnTo(desktop, point).finally(() => input.button(button, false, count)));
}

/** Any move between press and release, even one of no length, makes a drop-down list take the release as a choice. */
async function returnTo(desktop: DesktopContext, point: Point): Promise<void> {
  if (await desktop.person.hasMovedPointer()) await desktop.movePointer(point);
}

export function modifiersOf(names: string[] = []): Modifier[] {
  if (names.length === 0) return [];
  const { modifiers, key } = parseChord(names, 'modifiers');
  if (key === undefined) return modifiers;
  throw new DeskhandError('bad_argument', 'modifiers: expected any of ctrl, shift, alt and meta.');
}

export async function withModifiers(
  { platform }: DesktopContext,
  names: string[] | undefined,
  work: () => Promise<void>,
): Promise<void> {
  const modifiers = modifiersOf(names);
  if (modifiers.length === 0) return work();
  requireCapability(platform.input.capabilities.holdModifiers);
  try {
    await platform.input.holdModifiers(modifiers, true);
    await work();
  } finally {
    await platform.input.holdModifiers(modifiers, false);
  }
}

/** Waits until these windows' programs have read the input, and throws if one does not. */
export async function confirmInput(batch: Batch, windows: (DesktopWindow | undefined)[]): Promise<void> {
  const { desktop } = batch;
  await desktop.platform.input.flush();
  desktop.call.recordInput('yes');
  for (const window of new Map(windows.map((each) => [each?.hwnd, each])).values()) {
    if (!window || (await desktop.inputAcknowledged(window.hwnd))) continue;
    batch.skipSettling();
    throw new DeskhandError('unverified', `${notResponding(window)}: it will get the input when it does.`);
  }
}
