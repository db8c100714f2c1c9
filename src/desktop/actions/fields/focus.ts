import { DeskhandError } from '../../../core/error.ts';
import { parseAddress } from '../../../elements/address.ts';
import type { DesktopContext } from '../../context.ts';
import type { Control } from '../../platform/accessibility.ts';
import type { Located } from '../../reading/located.ts';
import { readControl } from '../../reading/tree.ts';
import type { Batch } from '../batch/batch.ts';
import { clickOn } from '../pointer/click.ts';
import { isFieldRole, refuseDisabled } from '../target.ts';

export function isCell({ role }: Located): boolean {
  return role === 'cell' || role === 'gridcell';
}

export function isOneLineField({ role, control }: Located): boolean {
  return isFieldRole(role) && !control?.multiline && !control?.valueDrawn;
}

/** A combo box that can be typed into keeps its text in a field inside it, which then stands for it. */
export async function withEntry({ platform, call }: DesktopContext, field: Located): Promise<Located> {
  const { control, window } = field;
  if (control?.role !== 'combobox' || !window) return field;
  const controls = (await platform.accessibility.controls(window, call.deadline)) ?? [];
  const after = controls.slice(controls.findIndex(({ id }) => id === control.id) + 1);
  const end = after.findIndex(({ depth }) => depth <= control.depth);
  const entry = after.slice(0, end < 0 ? undefined : end).find(({ role }) => role === 'textbox');
  return entry && !entry.states.includes('readonly') ? { ...field, role: entry.role, control: entry } : field;
}

/** Gives the field the keyboard focus: through accessibility if possible, or else with a click. */
export async function focusField(batch: Batch, field: Located): Promise<void> {
  const { control, window, label } = field;
  const { platform, call } = batch.desktop;
  const { accessibility } = platform;
  refuseDisabled(field);
  // A table keeps that state on its current cell while another control has the keys.
  if (!isCell(field)) {
    if ((await currentControl(batch.desktop, field))?.states.includes('focused')) return;
    const canFocus = control && window && accessibility.capabilities.focus.supported;
    if (canFocus && (await accessibility.focus(window, control.id, call.deadline))) return;
    // On anything but a field, a click would do more than give it the focus.
    if (control ? !isFieldRole(control.role) : field.role === 'button') {
      throw new DeskhandError('not_actionable', `${label} does not take the keyboard focus.`);
    }
  }
  await clickOn(batch, field);
}

/** Undefined for a field that was recognised, or has gone. */
export async function currentControl(
  desktop: DesktopContext,
  { control, window }: Located,
): Promise<Control | undefined> {
  return control && window && readControl(desktop, window, control.id);
}

/** All that the field holds now. Undefined if its program does not tell. */
export async function readValue(desktop: DesktopContext, field: Located): Promise<string | undefined> {
  const { control, window } = field;
  const { accessibility } = desktop.platform;
  if (!control || !window || control.states.includes('password')) return undefined;
  const hasText =
    accessibility.capabilities.text.supported && !isCell(field) && control.role !== 'combobox' && !control.valueDrawn;
  const whole = hasText ? await accessibility.text(window, control.id, desktop.call.deadline) : undefined;
  if (whole) return whole.text;
  const now = await currentControl(desktop, field);
  return now && (now.value ?? (isCell(field) && !parseAddress(now.name) ? now.name : ''));
}
