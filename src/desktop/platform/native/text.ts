import type { ControlText } from '../accessibility.ts';

/** Of a control's value in a snapshot. */
export const MAX_VALUE_LENGTH = 20_000;
export const MAX_TEXT_LENGTH = 10_000_000;

/** `text` was read with a limit of one more than MAX_TEXT_LENGTH. */
export function controlText(text: string): ControlText {
  if (text.length <= MAX_TEXT_LENGTH) return { text };
  return { text: text.slice(0, MAX_TEXT_LENGTH), partial: `the first ${MAX_TEXT_LENGTH} characters` };
}
