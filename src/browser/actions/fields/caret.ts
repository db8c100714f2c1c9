// Foresees whether a batch's `type` steps will go into a password field, so that a question need not show their text.
import { hasTarget, type Step, sendsInput, type Target } from '../../../steps/step.ts';
import type { ElementHandle } from '../../documents/documents.ts';
import type { Tab } from '../../tabs/tab.ts';
import { isPasswordLine, type Located } from '../../targets.ts';
import { focusedDocument, keyOf } from '../press.ts';

/** Where the focus is expected to be. There is no element if that cannot be seen yet. */
export interface Caret {
  element?: ElementHandle;
  isPassword: boolean;
}

const UNKNOWN: Caret = { isPassword: false };
const PASSWORD_NAME = /passw|passphrase|passcode|pwd|\bpin\b/i;

/** Where the focus is now, if any of the steps types there. */
export async function caretFor(steps: Step[], tab: Tab | undefined): Promise<Caret> {
  if (!tab || tab.dialog || !steps.some(({ op }) => op === 'type')) return UNKNOWN;
  const document = await focusedDocument(tab);
  const line = await document.call('describeFocused');
  return line?.id ? { element: { document, id: line.id }, isPassword: isPasswordLine(line) } : UNKNOWN;
}

/** A field that is not there yet, or is reached through its label, is judged by its name. */
export function caretIn({ label, selector, text }: Target, found: Located | undefined): Caret {
  const isField = found && found.line.role !== 'generic' && found.line.role !== 'clickable';
  const isPassword = isField ? isPasswordLine(found.line) : PASSWORD_NAME.test(label ?? selector ?? text ?? '');
  return { element: found, isPassword };
}

export async function caretAfter(
  step: Step,
  target: Target,
  found: Located | undefined,
  before: Caret,
): Promise<Caret> {
  if (!sendsInput(step) || step.hover || step.op === 'scroll') return before;
  if (step.submit || !['click', 'fill', 'type', 'press'].includes(step.op)) return UNKNOWN;
  const caret = hasTarget(target) ? caretIn(target, found) : before;
  const [key = '', shift] = step.op === 'press' ? (/^(shift\+)?tab$|^enter$/i.exec(keyOf(step)) ?? []) : [];
  if (!key) return caret;
  if (!caret.element || /enter/i.test(key)) return UNKNOWN;
  const { document, id } = caret.element;
  const line = await document.call('describeTabStop', id, (step.repeat ?? 1) * (shift ? -1 : 1));
  return line?.id ? { element: { document, id: line.id }, isPassword: isPasswordLine(line) } : UNKNOWN;
}
