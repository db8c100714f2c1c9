// Makes a text field hold exactly some text, and reads it back.
import { DeskhandError } from '../../../core/error.ts';
import { clip, quote } from '../../../core/text.ts';
import type { Located } from '../../reading/located.ts';
import { setControlValue } from '../background.ts';
import type { Batch } from '../batch/batch.ts';
import { pressChord } from '../keyboard/press.ts';
import { type KeyboardTarget, takeKeyboard } from '../keyboard/target.ts';
import { Typing } from '../keyboard/type.ts';
import { refuseDisabled } from '../target.ts';
import { lookAt, looksLike, looksMasked } from './by-sight.ts';
import { focusField, readValue } from './focus.ts';
import { isSameNumber } from './numbers.ts';

/** Up to this length a line is typed, since some programs notice only keys. Longer text is set at once. */
const MAX_TYPED_LENGTH = 100;

/** Returns what the field then holds; undefined for a password. In the foreground the field ends with the focus. */
export async function replaceText(
  batch: Batch,
  field: Located,
  text: string,
  { focused = false } = {},
): Promise<string | undefined> {
  const { desktop } = batch;
  const { control, window, label } = field;
  refuseDisabled(field);
  if (control?.states.includes('readonly')) throw new DeskhandError('not_actionable', `${label} is read-only.`);
  if (/[\n\t]/.test(text) && !control?.multiline)
    throw new DeskhandError('bad_argument', `${label} holds one line, with no tab.`, 'submit presses Enter after it.');
  const set = async () => !!control && !!window && setControlValue(batch, window, control.id, { kind: 'text', text });
  if (batch.options.background) {
    if (!(await set())) batch.refuseInBackground(`Filling ${label}`);
    return verify(batch, field, text);
  }
  const keys = { ...(await takeKeyboard(batch, window)), takesText: true };
  if (!focused) await focusField(batch, field);
  // An editor would indent typed lines, and close their brackets.
  if ((control?.multiline || text.length > MAX_TYPED_LENGTH) && (await set())) return verify(batch, field, text);
  await retype(batch, keys, field, text);
  const value = await readValue(desktop, field);
  // A field may complete what is typed, or filter keys that it would take as a value.
  if (value !== undefined && !matches(field, value, text) && !(await set()) && value.startsWith(text))
    await pressChord(batch, keys, 'Delete');
  return verify(batch, field, text);
}

async function retype(batch: Batch, keys: KeyboardTarget, { control }: Located, text: string): Promise<void> {
  // In Tk and Motif ctrl+a only goes to the start of the line.
  const clearing = control ? [] : ['Backspace', 'shift+End', 'Delete'];
  for (const chord of ['mod+a', ...clearing, ...(control && text === '' ? ['Backspace'] : [])])
    await pressChord(batch, keys, chord);
  const typing = new Typing(batch, keys, text);
  await typing.run({}).catch((cause) => Promise.reject(typing.withProgress(cause)));
}

async function verify(batch: Batch, field: Located, text: string): Promise<string | undefined> {
  const { desktop } = batch;
  const show = (value: string) => quote(clip(desktop.app.secrets.redact(value), 300));
  if (field.password) return undefined;
  const told = await readValue(desktop, field);
  if (told !== undefined && matches(field, told, text)) return told;
  await batch.settle();
  if (told === undefined) {
    const { seen, fits } = await lookAt(
      desktop,
      field,
      (each) => looksLike(each, text) || (text !== '' && looksMasked(each)),
    );
    if (fits) return looksLike(seen, text) ? text : undefined;
    throw new DeskhandError(
      'unverified',
      `The program does not tell what ${field.label} holds, and it looks like ${show(seen)}.`,
    );
  }
  const value = (await readValue(desktop, field)) ?? told;
  if (matches(field, value, text)) return value;
  throw new DeskhandError('failed', `${field.label} holds ${show(value)} instead.`);
}

/** A number field may add its unit or its decimals. */
function matches({ role }: Located, value: string, text: string): boolean {
  return value.replaceAll('\r\n', '\n') === text || (role === 'spinbutton' && isSameNumber(value, text));
}
