// The `type` and `press` steps.
import { DeskhandError } from '../../../core/error.ts';
import { chordName, parseChord } from '../../../core/keys.ts';
import type { DesktopEffect, Typed } from '../../../steps/desktop/result.ts';
import { describeSpot } from '../../../steps/desktop/text.ts';
import { fieldTarget, type Step } from '../../../steps/step.ts';
import type { Located } from '../../reading/located.ts';
import type { Batch } from '../batch/batch.ts';
import { expectText } from '../batch/known-effects.ts';
import { fillTarget } from '../fields/fill.ts';
import { focusField, isCell, isOneLineField, readValue, withEntry } from '../fields/focus.ts';
import { replaceText } from '../fields/text.ts';
import { actedOn, isFieldRole, namesControl, resolveControl } from '../target.ts';
import { pressChord } from './press.ts';
import { caretTarget, focusedControl, takeKeyboard } from './target.ts';
import { Typing, toTypeable, withSecrets } from './type.ts';

export async function press(batch: Batch, step: Step): Promise<DesktopEffect> {
  const { desktop } = batch;
  const { key = '', repeat = 1 } = step;
  batch.refuseInBackground('Pressing a key');
  const chord = parseChord(key, 'key');
  const field = await namedField(batch, step);
  const window = field ? field.window : await batch.window();
  desktop.call.recordTarget(describeSpot({ window, target: field && actedOn(field) }));
  const keyboard = { ...(await takeKeyboard(batch, window)), takesText: isFieldRole(field?.role) };
  if (field) await focusField(batch, field);
  const isCharacter = chord.modifiers.every((each) => each === 'shift') && [...(chord.key ?? '')].length === 1;
  const target = field
    ? actedOn(field)
    : isCharacter
      ? caretTarget(desktop, window, await focusedControl(desktop, window))
      : undefined;
  for (let count = 0; count < repeat; count++) await pressChord(batch, keyboard, chord);
  return { kind: 'desktop', did: 'type', window, target, chord: chordName(chord), repeat };
}

/** Types at the caret, or into the control that the step names, and then presses `key`. */
export async function type(batch: Batch, step: Step): Promise<DesktopEffect> {
  const { desktop } = batch;
  const { text: given = '', key, submit } = step;
  batch.refuseInBackground('Typing at the caret');
  const chord = key === undefined && !submit ? undefined : parseChord(key ?? 'Enter', 'key');
  const field = await namedField(batch, step);
  if (field && given === '' && !chord) {
    if (isFieldRole(field.role) || isCell(field)) return fillTarget(batch, field, { op: 'fill', text: '' });
    throw new DeskhandError('not_actionable', `${field.label} is not a field, so an empty text does not clear it.`);
  }
  const window = field ? field.window : await batch.window();
  desktop.call.recordTarget(describeSpot({ window, target: field && actedOn(field) }));
  // Whatever can be refused is worked out before any input is sent.
  const text = toTypeable(withSecrets(desktop, given, window));
  const keyboard = await takeKeyboard(batch, window);
  if (keyboard.hwnd === undefined && text)
    throw new DeskhandError('not_actionable', 'No window has the focus.', 'Pass hwnd.');
  const control = field ? field.control : await focusedControl(desktop, window);
  if (control?.states.includes('password')) desktop.app.secrets.assertFilled(given);
  keyboard.takesText = isFieldRole(control?.role ?? field?.role) && !control?.states.includes('readonly');

  const rest = field ? await enterField(batch, field, text) : text;
  const typing = new Typing(batch, keyboard, rest);
  try {
    await typing.run({ delayMs: step.delay_ms, chordFollows: chord !== undefined });
    if (chord) await pressChord(batch, keyboard, chord);
  } catch (cause) {
    throw typing.withProgress(cause);
  }
  const named = field && actedOn(field);
  const typed: Typed = {
    did: 'type',
    window,
    target: named ? { ...named, password: named.password || !control } : caretTarget(desktop, window, control),
    characters: [...given].length,
    chord: chord && chordName(chord),
  };
  if (window && control && !chord) expectText(batch, window, control, text);
  if (!field) return { kind: 'desktop', ...typed };
  if (isCell(field) && !chord && !/[\n\t]/.test(text)) return { kind: 'desktop', ...typed, editing: true };
  if (isCell(field)) await batch.settle();
  return { kind: 'desktop', ...typed, value: await shownValue(batch, field) };
}

async function namedField(batch: Batch, step: Step): Promise<Located | undefined> {
  const target = fieldTarget(step);
  return namesControl(target) ? withEntry(batch.desktop, await resolveControl(batch, target)) : undefined;
}

/** Focuses the field. A one-line field is given the text up to the first Enter or Tab; what is left is returned. */
async function enterField(batch: Batch, field: Located, text: string): Promise<string> {
  const [line = ''] = text.split(/[\n\t]/, 1);
  if (line === '' || !isOneLineField(field)) {
    await focusField(batch, field);
    return text;
  }
  await replaceText(batch, field, line);
  return text.slice(line.length);
}

async function shownValue({ desktop }: Batch, field: Located): Promise<string | undefined> {
  // The keys have been sent, so a program that does not answer now must not fail the step.
  const value = await readValue(desktop, field).catch(() => undefined);
  return value && desktop.app.secrets.redact(value);
}
