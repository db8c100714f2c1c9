// The steps that read. In a list they are cut to fit the answer, and say so; a script gets the whole.
import { DeskhandError } from '../../core/error.ts';
import { clip } from '../../core/text.ts';
import type { Reading } from '../../steps/result.ts';
import type { Step } from '../../steps/step.ts';
import type { DesktopContext } from '../context.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { extract, renderContent } from './extract/extract.ts';
import { snapshot } from './snapshot.ts';

const READING_CHARS = 6000;
const MAX_WHOLE_CHARS = 8_000_000;

export async function snapshotStep(
  desktop: DesktopContext,
  window: DesktopWindow,
  step: Step,
  whole = false,
): Promise<Reading> {
  const max_chars = step.max_chars ?? (whole ? MAX_WHOLE_CHARS : READING_CHARS);
  const { text, notes } = await snapshot(desktop, window, { find: step.find ?? step.text, max_chars });
  // A script gets only the value, so that has to say what it lacks.
  if (whole) return { kind: 'read', value: [text, ...notes].join('\n') };
  return { kind: 'read', value: text, partial: notes.join(' ') || undefined };
}

export async function extractStep(
  desktop: DesktopContext,
  window: DesktopWindow,
  step: Step,
  whole = false,
): Promise<Reading> {
  const max = step.max_chars ?? (whole ? Infinity : READING_CHARS);
  const extraction = await extract(desktop, step.ref === undefined ? window : undefined, { ...step, maxChars: max });
  const { content, notes } = extraction;
  // One cell is a value to use in a later step, and not a table.
  const [only, second] = typeof content === 'string' || content.header ? [] : content.rows.flat();
  const text =
    only !== undefined && second === undefined && !step.format ? only : renderContent(extraction, step.format);
  if (text.length > MAX_WHOLE_CHARS) {
    throw new DeskhandError('limit', `The reading is longer than ${MAX_WHOLE_CHARS} characters.`, 'Read it in parts.');
  }
  const cut = text.length > max ? `Cut at ${max} characters; desktop_extract reads on.` : undefined;
  const partial = [cut, extraction.partial].filter(Boolean).join(' ') || undefined;
  desktop.call.notices.push(...notes, ...(whole && partial ? [partial] : []));
  if (cut) return { kind: 'read', value: clip(text, max), partial };
  return { kind: 'read', value: step.format === 'json' ? JSON.parse(text) : text, partial };
}
