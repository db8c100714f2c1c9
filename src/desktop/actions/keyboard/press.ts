import { type Chord, parseChord } from '../../../core/keys.ts';
import { type DesktopWindow, isDialog } from '../../platform/window.ts';
import type { Batch } from '../batch/batch.ts';
import { type KeyboardTarget, requireResponding, whileFocused } from './target.ts';
import { isKnownTextEntry } from './text-entry.ts';

/** These move the caret or the focus, and press no button. */
const NAVIGATION_KEY = /^(Arrow.+|Page.+|Home|End|Tab)$/;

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
  if (modifiers.includes('alt') ? key.length === 1 : mayPressButton(key, window)) batch.expectButton();
}

export function mayPressButton(key: string, window: DesktopWindow | undefined): boolean {
  return window !== undefined && isDialog(window) && ['Enter', '\n', ' '].includes(key);
}
