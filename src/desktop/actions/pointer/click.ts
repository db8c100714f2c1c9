import { DeskhandError } from '../../../core/error.ts';
import { centerOf, contains } from '../../../core/geometry.ts';
import { MAX_NOTCHES } from '../../../steps/desktop/language.ts';
import type { DesktopEffect, Gesture, Spot } from '../../../steps/desktop/result.ts';
import { describeSpot } from '../../../steps/desktop/text.ts';
import type { Step } from '../../../steps/step.ts';
import { onlyHolds } from '../../reading/outline.ts';
import { invokeControl } from '../background.ts';
import type { Batch } from '../batch/batch.ts';
import { closeMenusBefore } from '../open-menus.ts';
import { actedOn, namesControl, namesPlace, type ResolvedTarget, refuseDisabled, resolveTarget } from '../target.ts';
import { modifiersOf, sendGesture } from './gesture.ts';

const DEFAULT_NOTCHES = 3;

export function gestureOf(step: Step): Gesture {
  const { op, hover, button = 'left', clicks = 1, direction = 'down', amount = DEFAULT_NOTCHES, hold_ms } = step;
  if (op === 'scroll') {
    if (Number.isInteger(amount) && amount >= 1 && amount <= MAX_NOTCHES)
      return { kind: 'scroll', direction, notches: amount };
    throw new DeskhandError(
      'bad_argument',
      `amount: expected 1 to ${MAX_NOTCHES} notches of the wheel, got ${amount}.`,
    );
  }
  if (!hover) return { kind: 'click', button, clicks, modifiers: modifiersOf(step.modifiers), holdMs: hold_ms };
  if (namesPlace(step)) return { kind: 'move' };
  throw new DeskhandError('bad_argument', 'hover: expected x,y or ref or text.');
}

/** Clicks, hovers or scrolls. */
export async function usePointer(batch: Batch, step: Step): Promise<DesktopEffect> {
  const gesture = gestureOf(step);
  const isPlainClick = gesture.kind === 'click' && gesture.button === 'left' && gesture.clicks === 1;
  if (!isPlainClick || gesture.modifiers?.length || gesture.holdMs || !namesControl(step))
    batch.refuseInBackground(gesture.kind === 'scroll' ? 'Scrolling' : 'Anything but a plain click on a control');
  if (gesture.kind === 'click') await batch.desktop.pacing.waitForValidation(batch.desktop.call.deadline);
  const target = await resolvePointerTarget(batch, step);
  const spot = await (isPlainClick && gesture.holdMs === undefined && !gesture.modifiers?.length
    ? clickOn(batch, target)
    : sendChecked(batch, target, gesture));
  return { kind: 'desktop', did: 'gesture', gesture, ...spot };
}

/** A scroll that names only a window goes to its centre, unless the pointer is already over it. */
export async function resolvePointerTarget(batch: Batch, step: Step): Promise<ResolvedTarget> {
  const scrollsWindow = step.op === 'scroll' && !namesPlace(step);
  if (scrollsWindow && !batch.options.wholeScreen) await batch.window();
  const target = await resolveTarget(batch, step);
  const { window, point } = target;
  return scrollsWindow && window && !contains(window.client, point)
    ? { window, point: centerOf(window.client) }
    : target;
}

/** One click, or in the background the control's own action. */
export async function clickOn(batch: Batch, target: ResolvedTarget): Promise<Spot> {
  if (!batch.options.background) return sendChecked(batch, target, { kind: 'click', button: 'left', clicks: 1 });
  refuseUnclickable(target);
  const spot = { window: target.window, target: actedOn(target) };
  batch.desktop.call.recordTarget(describeSpot(spot));
  await invokeControl(batch, target.window, target.control?.id, `Clicking ${target.label}`);
  return spot;
}

async function sendChecked(batch: Batch, target: ResolvedTarget, gesture: Gesture): Promise<Spot> {
  if (gesture.kind === 'click') {
    refuseUnclickable(target);
    await closeMenusBefore(batch, target);
  }
  return sendGesture(batch, target, gesture);
}

function refuseUnclickable(target: ResolvedTarget): void {
  refuseDisabled(target);
  if (!onlyHolds(target.role ?? '')) return;
  throw new DeskhandError('not_actionable', `${target.label} only holds other controls.`, 'Click one of those.');
}
