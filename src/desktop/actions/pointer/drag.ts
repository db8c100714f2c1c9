import { DeskhandError } from '../../../core/error.ts';
import type { Point } from '../../../core/geometry.ts';
import { parseRef } from '../../../elements/refs.ts';
import type { DesktopEffect } from '../../../steps/desktop/result.ts';
import { describePoint, describeSpot } from '../../../steps/desktop/text.ts';
import type { Step } from '../../../steps/step.ts';
import type { DesktopContext } from '../../context.ts';
import { Desktop } from '../../desktop.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import type { Batch } from '../batch/batch.ts';
import { notResponding, refuseBlocked, refuseOffScreen } from '../guards.ts';
import { actedOn, checkTarget, type ResolvedTarget, resolveTarget, type TargetQuery } from '../target.ts';
import { confirmInput, modifiersOf, releaseAt, withModifiers } from './gesture.ts';
import { checkHitTarget, raiseIfCovered } from './hit-target.ts';

const DRAG_STEPS = 12;
/** Programs read pointer moves once a frame and start drag and drop on a timer, and neither can be observed. */
const FRAME_MS = 17;
/** Short first moves cross a program's drag threshold while the pointer is still on the thing that it drags. */
const LEAD_IN_PIXELS = [3, 7, 12];
/** Time for a program to see that a cancelled drag is back at its start. */
const RETURN_MS = 100;

const queryFor = (given: string): TargetQuery =>
  given.startsWith('@') && parseRef(given) !== undefined ? { ref: given } : { text: given };

export function checkDrag(step: Step): void {
  const { from, x, to, to_x, to_y, dx, dy } = step;
  checkTarget(step);
  modifiersOf(step.modifiers);
  if ((from === undefined) === (x === undefined))
    throw new DeskhandError('bad_argument', 'drag needs one start: from, or a position.');
  if ((to_x === undefined) !== (to_y === undefined) || (to !== undefined && to_x !== undefined))
    throw new DeskhandError('bad_argument', 'drag needs one end: to, or both coordinates of a position.');
  if ((to ?? to_x ?? dx ?? dy) === undefined) throw new DeskhandError('bad_argument', 'drag needs to, or dx and dy.');
}

/** With no end named, `dx,dy` count from the start. */
export async function resolveDrag(batch: Batch, step: Step): Promise<[ResolvedTarget, ResolvedTarget]> {
  const { desktop } = batch;
  const { from, to, to_x, to_y, dx = 0, dy = 0, space } = step;
  const start = await resolveTarget(batch, from === undefined ? step : { ...queryFor(from), within: step.within });
  let end: ResolvedTarget = { point: start.point };
  if (to !== undefined) end = await resolveTarget(batch, queryFor(to));
  else if (to_x !== undefined && to_y !== undefined) {
    const { coordinates } = desktop.app.use(Desktop);
    end = { point: (await coordinates.resolve(desktop, { x: to_x, y: to_y }, space)).point };
  }
  const point = { x: Math.round(end.point.x + dx), y: Math.round(end.point.y + dy) };
  return [start, { ...end, point, window: dx || dy ? undefined : end.window }];
}

export async function drag(batch: Batch, step: Step): Promise<DesktopEffect> {
  const { desktop } = batch;
  const { call } = desktop;
  batch.refuseInBackground('Dragging');
  // Otherwise the press would complete a double click, which selects a word or opens the thing to be dragged.
  await desktop.pacing.waitOutDoubleClick(call.deadline);
  const [start, end] = await resolveDrag(batch, step);
  await refuseOffScreen(desktop, end.point);
  const target = end.window ?? (await checkHitTarget(desktop, end));
  batch.allowDrag(start.window ?? (await checkHitTarget(desktop, start)), target);
  if (start.window) await batch.beforeInput(start.window);
  await raiseIfCovered(desktop, start);
  const destination = await checkHitTarget(desktop, end);
  const source = await checkHitTarget(desktop, start);
  if (source) await refuseBlocked(desktop, source, start.point);
  if (!start.window) await batch.beforeInput(source);
  batch.assertApproved(destination);
  const from = { window: source, target: actedOn(start), at: start.point };
  call.recordTarget(`from ${describeSpot(from)} to ${describePoint(end.point)}`);
  await withModifiers(desktop, step.modifiers, () => sendDrag(desktop, step, start, end, [source, destination]));
  await confirmInput(batch, [source, destination]);
  return { kind: 'desktop', did: 'drag', ...from, destination: actedOn(end), to: end.point };
}

async function sendDrag(
  desktop: DesktopContext,
  { button = 'left', hold_ms = 0 }: Step,
  { point: start }: ResolvedTarget,
  end: ResolvedTarget,
  [source, destination]: (DesktopWindow | undefined)[],
): Promise<void> {
  const { platform, call, person } = desktop;
  await desktop.atomically(async () => {
    await person.assertUndisturbed();
    // Where `hitTest` does not know everything, only the pointer finds out what would take the drop.
    if (!platform.input.capabilities.outsideWindows.supported) await desktop.movePointer(end.point);
    await desktop.movePointer(start);
    call.recordInput('partly');
    await platform.input.button(button, true, 1);
  });
  try {
    if (hold_ms) await call.deadline.sleep(hold_ms);
    for (const point of [start, ...stepsBetween(start, end.point), end.point]) {
      await desktop.movePointer(point);
      if (source && !(await desktop.inputAcknowledged(source.hwnd))) {
        throw new DeskhandError('failed', `${notResponding(source)}.`);
      }
      await call.deadline.sleep(FRAME_MS);
      await person.assertUndisturbed({ pointer: true });
    }
    // The drop target must have accepted the drag before the button is released.
    for (const window of [destination, source]) if (window) await desktop.inputAcknowledged(window.hwnd);
    await desktop.atomically(async () => {
      await person.assertUndisturbed({ pointer: true });
      await checkHitTarget(desktop, { point: end.point });
      await platform.input.button(button, false, 1);
    });
  } catch (cause) {
    // Releasing half-way would drop the thing on whatever is there.
    try {
      await desktop.movePointer(start);
      await new Promise((resolve) => setTimeout(resolve, RETURN_MS));
    } finally {
      await releaseAt(desktop, start, button, 1);
    }
    if (!(cause instanceof DeskhandError)) throw cause;
    throw new DeskhandError(cause.code, `${cause.message} The drag was taken back to its start.`, cause.remedy);
  }
}

function stepsBetween(from: Point, to: Point): Point[] {
  const distance = Math.hypot(to.x - from.x, to.y - from.y);
  const steps = Array.from({ length: DRAG_STEPS }, (_, index) => (index + 1) / DRAG_STEPS);
  const leadIn = LEAD_IN_PIXELS.map((pixels) => pixels / distance).filter((part) => part < 1 / DRAG_STEPS);
  return [...leadIn, ...steps].map((part) => ({
    x: Math.round(from.x + (to.x - from.x) * part),
    y: Math.round(from.y + (to.y - from.y) * part),
  }));
}
