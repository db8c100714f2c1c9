import { DeskhandError } from '../../../core/error.ts';
import { clip, quote } from '../../../core/text.ts';
import type { DesktopEffect } from '../../../steps/desktop/result.ts';
import { describeSpot } from '../../../steps/desktop/text.ts';
import { fieldTarget, type Step } from '../../../steps/step.ts';
import type { Located } from '../../reading/located.ts';
import type { Batch } from '../batch/batch.ts';
import { expectNoMore } from '../batch/known-effects.ts';
import { pressChord } from '../keyboard/press.ts';
import { takeKeyboard } from '../keyboard/target.ts';
import { Typing, toTypeable, withSecrets } from '../keyboard/type.ts';
import { hasOpenMenu } from '../open-menus.ts';
import { actedOn, checkTarget, isFieldRole, namesControl, refuseDisabled, resolveControl } from '../target.ts';
import { lookAt } from './by-sight.ts';
import { chooseInOpenList, chooseOption, optionsOf, selectItems, setChecked, setNumber } from './choice.ts';
import { focusField, isCell, readValue, withEntry } from './focus.ts';
import { isNumber, isSameNumber } from './numbers.ts';
import { replaceText } from './text.ts';

const TICKS = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
/** A recognised field that is higher may have several lines, and take Tab as text. */
const MAX_LINE_PIXELS = 72;
const LISTS = /^(list|listbox|table|tree)$/;

export function checkFill(step: Step): void {
  checkTarget(fieldTarget(step));
  if (!namesControl(fieldTarget(step))) throw new DeskhandError('bad_argument', 'fill needs ref or label.');
  if ((step.text === undefined) === (step.values === undefined))
    throw new DeskhandError('bad_argument', 'fill needs either text or values.');
}

export async function fill(batch: Batch, step: Step): Promise<DesktopEffect> {
  if (step.submit) batch.refuseInBackground('Pressing Enter');
  return fillTarget(batch, await resolveControl(batch, fieldTarget(step)), step);
}

export async function fillTarget(batch: Batch, field: Located, step: Step): Promise<DesktopEffect> {
  const { desktop } = batch;
  const { window, control } = field;
  const given = step.values ?? [step.text ?? ''];
  const target = actedOn(field);
  desktop.call.recordTarget(describeSpot({ window, target }));
  refuseDisabled(field);
  if (target?.password) for (const each of given) desktop.app.secrets.assertFilled(each);
  const texts = given.map((each) => toTypeable(withSecrets(desktop, each, window)));
  if (window) batch.working.choose(window);
  // A number that is selected in its field is drawn like a button.
  const isLabelledNumber = !control && step.label !== undefined && isNumber(field.name);
  const held = await enter(
    batch,
    isLabelledNumber ? { ...field, role: 'textbox' } : await withEntry(desktop, field),
    texts,
    step.submit ?? false,
  );
  if (step.submit && !isCell(field))
    await pressChord(batch, { ...(await takeKeyboard(batch, window)), takesText: true }, 'Enter');
  else if (control?.role === 'textbox' && held !== undefined) expectNoMore(batch, control);
  // Pixels do not tell a password field from another for certain.
  const password = target?.password || (!control && held === undefined);
  return {
    kind: 'desktop',
    did: 'fill',
    window,
    target: target && { ...target, ...(password && { password }) },
    value: held && desktop.app.secrets.redact(held),
    reformatted: held !== undefined && held !== texts.join(', ') && !TICKS.test(field.role),
  };
}

/** Returns what the control then holds. */
async function enter(batch: Batch, field: Located, texts: string[], submits: boolean): Promise<string | undefined> {
  const { role, control, label } = field;
  const [text = ''] = texts;
  const options = role === 'combobox' || LISTS.test(role) ? await optionsOf(batch, field) : undefined;
  if (LISTS.test(role) && options) return selectItems(batch, field, texts, options);
  if (texts.length !== 1) throw new DeskhandError('bad_argument', `${label} takes one value.`);
  if (TICKS.test(role) || (role === 'button' && control?.states.includes('pressed')))
    return setChecked(batch, field, text);
  if (role === 'slider') return setNumber(batch, field, text);
  if (isCell(field)) return fillCell(batch, field, text);
  if (role === 'combobox' && (options || control?.valueDrawn)) return chooseOption(batch, field, text, options);
  if (!isFieldRole(role)) throw new DeskhandError('not_actionable', `${label} is not a field.`);
  if (role === 'spinbutton' && batch.options.background) return setNumber(batch, field, text);
  if (!control && !batch.options.background && (await opensList(batch, field)))
    return chooseInOpenList(batch, field, text);
  const held = await replaceText(batch, field, text, { focused: !control });
  if (!control && !submits && isNumber(held ?? '') && field.rect.height <= MAX_LINE_PIXELS)
    await commitDrawnNumber(batch, field, text);
  return role === 'spinbutton' && !submits ? commitNumber(batch, field, held) : held;
}

/** Clicks a box that was recognised. Only then does it show whether it is a field or a drop-down list. */
async function opensList(batch: Batch, field: Located): Promise<boolean> {
  await focusField(batch, field);
  await batch.settle();
  return hasOpenMenu(batch.desktop, field.window);
}

/** A number field takes its text as its value, within its limits, only when the focus leaves it. */
async function commitNumber(batch: Batch, field: Located, typed: string | undefined): Promise<string | undefined> {
  await pressChord(batch, await takeKeyboard(batch, field.window), 'Tab');
  await focusField(batch, field);
  const value = await readValue(batch.desktop, field);
  if (value === undefined || typed === undefined || isSameNumber(value, typed)) return value ?? typed;
  throw new DeskhandError('failed', `${field.label} made ${quote(clip(value, 100))} of it.`);
}

/** Pixels do not tell a number field from another, so it is taken for one if it is given a number. */
async function commitDrawnNumber(batch: Batch, field: Located, typed: string): Promise<void> {
  await pressChord(batch, await takeKeyboard(batch, field.window), 'Tab');
  await batch.settle();
  const { seen, fits } = await lookAt(batch.desktop, field, (each) => isSameNumber(each, typed));
  // Coming back selects the text, which is harder to read.
  const keys = await takeKeyboard(batch, field.window);
  for (const chord of ['shift+Tab', 'End']) await pressChord(batch, keys, chord);
  if (!fits)
    throw new DeskhandError('unverified', `${field.label} looks like ${quote(clip(seen, 100))} once it is left.`);
}

/** A cell's editor opens with the first key, and Enter closes it. Select-all would select the table. */
async function fillCell(batch: Batch, field: Located, text: string): Promise<string | undefined> {
  const { desktop } = batch;
  batch.refuseInBackground(`Filling ${field.label}`);
  if (/[\n\t]/.test(text)) throw new DeskhandError('bad_argument', `${field.label} takes one line, with no tab.`);
  const before = await readValue(desktop, field);
  const keys = { ...(await takeKeyboard(batch, field.window)), takesText: true };
  await focusField(batch, field);
  await new Typing(batch, keys, text).run({ chordFollows: true });
  // After text, Delete removes what the program has added to complete it.
  for (const key of text === '' ? ['Delete'] : ['Delete', 'Enter']) await pressChord(batch, keys, key);
  await batch.settle();
  const value = await readValue(desktop, field);
  if (value === undefined) throw new DeskhandError('unverified', `${field.label} can no longer be read.`);
  if (value === text || value !== before || text.startsWith('=') || isSameNumber(value, text)) return value;
  throw new DeskhandError(
    'failed',
    `${field.label} still holds ${quote(clip(desktop.app.secrets.redact(value), 300))}.`,
  );
}
