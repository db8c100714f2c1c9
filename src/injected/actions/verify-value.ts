import { normalizeForMatch } from '../../elements/text.ts';
import { isEditor } from '../dom/roles.ts';
import { focusedElement, isWithin } from '../dom/tree.ts';
import { fieldValueOf } from '../dom/values.ts';
import { nextTask } from '../settling/waits.ts';
import type { ValueCheck } from './protocol.ts';

/** What the field that is being typed into held before. */
let valueBefore: string | undefined;

export function rememberValue(field: Element): void {
  valueBefore = fieldValueOf(field);
}

const lettersAndDigits = (value: string) => normalizeForMatch(value).replace(/[^\p{L}\p{N}]/gu, '');

export async function verifyValue(field: Element | undefined, text: string): Promise<ValueCheck> {
  // A framework puts its own value back in a task that the input event has queued.
  await nextTask();
  const focused = focusedElement();
  // A field that was rendered again, or that passed the focus on, took the text in its own way.
  if (!field?.isConnected || (focused && !isWithin(focused, field) && fieldValueOf(field))) return 'same';
  const held = fieldValueOf(field);
  if (held === undefined || held === text) return 'same';
  if (isEditor(field) && normalizeForMatch(held) === normalizeForMatch(text)) return 'same';
  const wanted = lettersAndDigits(text);
  if (wanted !== '' && lettersAndDigits(held) === wanted) return 'reformatted';
  return held === '' || held === valueBefore ? 'unchanged' : 'different';
}
