import { type Chord, parseChord } from '../../../core/keys.ts';
import type { Batch } from '../batch/batch.ts';
import { type KeyboardTarget, requireResponding, whileFocused } from './target.ts';
import { isKnownTextEntry } from './text-entry.ts';

/** These move the caret or the focus, and press no button. */
const NAVIGATION_KEY = /^(Arrow.+|Page.+|Home|End|Tab)$/;
/** A button that a key has pressed is drawn down for up to this long before it acts. */
export const KEY_BUTTON_MS = 130;

export async function pressChord(batch: Batch, target: KeyboardTarget, given: Chord | string): Promise<void> {
  const { desktop } = batch;
  const { platform, pacing, call } = desktop;
  const { window } = target;
  const chord = typeof given === 'string' ? parseChord(given, 'key') : given;
  const { key = '', modifiers } = chord;
  if (key === 'Enter' || modifiers.includes('alt')) await pacing.waitForValidation(call.deadline);
  const paced = window && modifiers.length === 0 && !NAVIGATION_KEY.test(key) && !isKnownTextEntry(desktop, target);
  const keys = [key === 'Enter' ? '\n' : key];
  if (paced) await pacing.waitBeforeKeys(window, keys, call.deadline);
  await platform.input.prepareKeyboard('', call.deadline);
  await whileFocused(desktop, target, () => platform.input.press(chord, call.deadline));
  call.recordInput('yes');
  await requireResponding(batch, target);
  if (paced) pacing.recordKeys(window, keys);
  if (modifiers.includes('alt') || (paced && key === ' ')) batch.expectTimer(KEY_BUTTON_MS);
}
