import { DeskhandError } from '../../../core/error.ts';
import type { Point } from '../../../core/geometry.ts';
import type { DesktopContext } from '../../context.ts';
import type { Button } from '../../platform/platform.ts';
import { describeDrag, notResponding } from '../answer.ts';
import { refuseOffScreen } from '../guards.ts';
import type { DragResult } from '../result.ts';
import { type ResolvedTarget, resolveTarget, type TargetQuery } from '../target.ts';
import { checkHitTarget, raiseIfCovered } from './hit-target.ts';
import { flushTo, withButtonDown } from './mouse.ts';

const DRAG_STEPS = 12;
/** Programs read pointer moves once a frame and start drag and drop on a timer, and neither can be observed. */
const FRAME_MS = 17;
/** Short first moves cross a program's drag threshold while the pointer is still on the thing that it drags. */
const LEAD_IN_PIXELS = [3, 7, 12];

export interface DragRequest {
  from: TargetQuery;
  to: TargetQuery;
  button: Button;
}

export function drag(desktop: DesktopContext, { from, to, button }: DragRequest): Promise<DragResult> {
  return desktop.withInputLock(async () => {
    const start = await resolveTarget(desktop, from);
    return sendDrag(desktop, start, (await resolveTarget(desktop, to)).point, button);
  });
}

async function sendDrag(
  desktop: DesktopContext,
  start: ResolvedTarget,
  end: Point,
  button: Button,
): Promise<DragResult> {
  const { platform, call } = desktop;
  await refuseOffScreen(desktop, end);
  // Otherwise the press would complete a double click, which selects a word or opens the thing to be dragged.
  await desktop.pacing.waitOutDoubleClick(call.deadline);
  await raiseIfCovered(desktop, start);
  const destination = await checkHitTarget(desktop, { point: end });
  const source = await checkHitTarget(desktop, start);
  const from = { point: start.point, label: start.label, window: source };
  call.recordTarget(describeDrag(from, end));
  await platform.input.movePointer(start.point);
  call.recordInput('partly');
  await withButtonDown(desktop, button, 1, async () => {
    try {
      for (const step of [start.point, ...stepsBetween(start.point, end), end]) {
        await platform.input.movePointer(step);
        if (source && !(await desktop.inputAcknowledged(source.hwnd))) {
          throw new DeskhandError('failed', `${notResponding(source)}.`);
        }
        await call.deadline.sleep(FRAME_MS);
      }
      await checkHitTarget(desktop, { point: end });
      // The drop target must have accepted the drag before the button is released.
      for (const window of [destination, source]) if (window) await desktop.inputAcknowledged(window.hwnd);
    } catch (error) {
      // Releasing half-way would drop the thing on whatever is there.
      await platform.input.movePointer(start.point);
      throw error;
    }
  });
  const unresponsive = await flushTo(desktop, destination?.hwnd === source?.hwnd ? [source] : [source, destination]);
  return { action: 'drag', from, to: { point: end, window: destination }, unresponsive };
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
