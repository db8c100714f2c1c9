// Acts through accessibility, which leaves the pointer and the focus alone.
import { DeskhandError } from '../../core/error.ts';
import type { ControlValue } from '../platform/accessibility.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import type { Batch } from './batch/batch.ts';
import { refuseBlocked } from './guards.ts';
import { confirmInput } from './pointer/gesture.ts';

/** Does the control's own action, or refuses `what` by name. */
export async function invokeControl(
  batch: Batch,
  window: DesktopWindow | undefined,
  id: string | undefined,
  what: string,
): Promise<void> {
  const { platform, call } = batch.desktop;
  const invoke = () => !!window && id !== undefined && platform.accessibility.invoke(window, id, call.deadline);
  if (window && (await request(batch, window, invoke))) batch.expectButton();
  else {
    batch.refuseInBackground(what);
    throw new DeskhandError('not_actionable', `${what} is not possible: it does not show, and takes no action.`);
  }
}

/** False if the control does not offer that; nothing was then done. */
export async function setControlValue(
  batch: Batch,
  window: DesktopWindow,
  id: string,
  value: ControlValue,
): Promise<boolean> {
  const { platform, call, pacing } = batch.desktop;
  const taken = await request(batch, window, () => platform.accessibility.setValue(window, id, value, call.deadline));
  if (taken) pacing.recordText(window);
  return taken;
}

async function request(batch: Batch, window: DesktopWindow, send: () => Promise<boolean> | false): Promise<boolean> {
  const { desktop } = batch;
  const { call } = desktop;
  if (!desktop.platform.accessibility.capabilities.actions.supported) return false;
  // A program lets accessibility past its own modal dialog.
  await refuseBlocked(desktop, window);
  await batch.beforeInput(window);
  const before = call.sentInStep;
  call.recordInput('unknown');
  const taken = await send();
  if (taken) await confirmInput(batch, [window]);
  else call.recordInput(before);
  return taken;
}
