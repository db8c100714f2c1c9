import { DeskhandError } from '../../../core/error.ts';
import type { DesktopContext } from '../../context.ts';
import { notResponding } from '../answer.ts';
import { sendGesture } from '../pointer/mouse.ts';
import { isFieldRole, type ResolvedTarget } from '../target.ts';

/** Gives the field the keyboard focus: through accessibility if possible, or else with a click. */
export async function focusField(desktop: DesktopContext, field: ResolvedTarget): Promise<void> {
  const { control, window, label } = field;
  const { accessibility } = desktop.platform;
  const { deadline } = desktop.call;
  if (control?.states.includes('disabled')) throw new DeskhandError('not_actionable', `${label} is disabled.`);
  if (control?.states.includes('focused')) return;
  const canFocus = control && window && accessibility.capabilities.focus.supported;
  if (canFocus && (await accessibility.focus(window, control.id, deadline))) return;
  // On anything but a field, a click would do more than give it the focus.
  if (control ? !isFieldRole(control.role) : field.role === 'button') {
    throw new DeskhandError('not_actionable', `${label} does not take the keyboard focus.`);
  }
  // A double click would select a word, which the text would then replace.
  await desktop.pacing.waitOutDoubleClick(deadline, field.point);
  const { unresponsive } = await sendGesture(desktop, field, { kind: 'click', button: 'left', clicks: 1 });
  if (unresponsive.length > 0) throw new DeskhandError('failed', `${notResponding(window)}.`);
}

/** The chords to press in a field before text is typed into it. */
export function chordsBeforeText(field: ResolvedTarget): string[] {
  // The click that focuses the field may put the caret in the middle of its text.
  if (isRecognisedField(field)) return ['End'];
  // Appending digits would make a different number, so the value is replaced.
  return field.control?.role === 'spinbutton' ? ['mod+a'] : [];
}

export function chordsToClear(field: ResolvedTarget): string[] {
  const { control, label } = field;
  if (control?.states.includes('readonly')) throw new DeskhandError('not_actionable', `${label} is read-only.`);
  const deleteAll = ['mod+a', 'Backspace'];
  // In Tk and Motif ctrl+a only goes to the start of the line.
  if (isRecognisedField(field)) return [...deleteAll, 'shift+End', 'Delete'];
  if (isFieldRole(control?.role)) return deleteAll;
  throw new DeskhandError('not_actionable', `${label} is not a field, so an empty text does not clear it.`);
}

/** The field's value now, if its program exposes it. Toolkits differ in what typing replaces. */
export async function readValue(
  desktop: DesktopContext,
  { control, window }: ResolvedTarget,
): Promise<string | undefined> {
  if (!control || !window) return undefined;
  // The keys have been sent, so a program that does not answer now must not fail the call.
  const now = await desktop.platform.accessibility
    .control(window, control.id, desktop.call.deadline)
    .catch(() => undefined);
  return now?.value && desktop.app.secrets.redact(now.value);
}

/** A field that was found in the pixels, with no accessibility node. */
function isRecognisedField({ role, control }: ResolvedTarget): boolean {
  return role === 'textbox' && !control;
}
