// The steps that read. In a list they are cut to fit the answer, and say so; a script gets the whole.
import { DeskhandError } from '../../core/error.ts';
import { clip } from '../../core/text.ts';
import type { ActedOn } from '../../steps/acted-on.ts';
import type { Reading } from '../../steps/result.ts';
import { hasTarget, type Step } from '../../steps/step.ts';
import { extract } from '../reading/extract.ts';
import { snapshot } from '../reading/snapshot.ts';
import { locate, retryUntilActionable } from '../targets.ts';
import type { PageAction } from './page-action.ts';

const READING_CHARS = 6000;
/** A script's engine has to hold the reading, and what is made of it. */
const MAX_WHOLE_CHARS = 8_000_000;

/** A plain selector stands for all that it matches. Any other target names one element. */
async function scopeOf({ tab, call }: PageAction, step: Step): Promise<{ selector?: string; target?: ActedOn }> {
  const { ref, selector, text, label, within } = step;
  if (!hasTarget(step) || (ref ?? text ?? label ?? within) === undefined) return { selector };
  const element = await retryUntilActionable(tab, call, () => locate(tab, step, call));
  return { selector: `@${element.actedOn.ref}`, target: element.actedOn };
}

function tooLong(): DeskhandError {
  const cause = `The reading is longer than ${MAX_WHOLE_CHARS} characters.`;
  return new DeskhandError('limit', cause, 'Read the page in parts, by a narrower target, or pass path.');
}

export async function extractStep(action: PageAction, step: Step, whole: boolean): Promise<Reading> {
  const { tab, call } = action;
  const { selector, target } = await scopeOf(action, step);
  const max = step.max_chars ?? (whole ? MAX_WHOLE_CHARS : READING_CHARS);
  // A named reading goes into fields and addresses, where Markdown's marks would be wrong.
  const format = step.format ?? (step.as !== undefined && step.path === undefined ? 'text' : undefined);
  const { value, hasMore } = await extract(tab, { ...step, selector, format }, max, call);
  const { length } = typeof value === 'string' ? value : JSON.stringify(value);
  if (length <= max || step.path !== undefined) return { kind: 'read', value, target };
  if (max === MAX_WHOLE_CHARS) throw tooLong();
  const rest = 'browser_extract reads on.';
  if (typeof value === 'string')
    return {
      kind: 'read',
      value: clip(value, max),
      partial: `${max} of ${hasMore ? 'more than ' : ''}${length} characters; ${rest}`,
    };
  const count = Math.max(1, Math.floor((value.length * max) / length));
  return { kind: 'read', value: value.slice(0, count), partial: `${count} of ${value.length} items; ${rest}` };
}

export async function snapshotStep(action: PageAction, step: Step, whole: boolean): Promise<Reading> {
  const { selector } = await scopeOf(action, { ...step, text: undefined });
  const chars = step.max_chars ?? (whole ? MAX_WHOLE_CHARS : READING_CHARS);
  const full = chars === MAX_WHOLE_CHARS;
  const { text, note } = await snapshot(
    action.tab,
    { selector, find: step.find ?? step.text, chars, full },
    action.call,
  );
  // A script gets only the value, so that has to say what it lacks.
  return whole
    ? { kind: 'read', value: [text, note].filter(Boolean).join('\n') }
    : { kind: 'read', value: text, partial: note };
}
