import { normalizeWhiteSpace } from '../../elements/text.ts';
import { ariaOf } from './aria.ts';
import { isEditor } from './roles.ts';
import { renderedText } from './text.ts';

const VALUELESS = new Set(['checkbox', 'radio', 'button', 'submit', 'reset', 'image']);
const passwords = new WeakSet<Element>();

/** A password field stays one when the page offers to show what is in it. */
export function isMasked(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  const drawnAsDots = () => getComputedStyle(element).getPropertyValue('-webkit-text-security') !== 'none';
  // Pages also say "new-password" of any field that the browser is not to fill in.
  const isNew = element.autocomplete.endsWith('new-password') && element.role !== 'combobox';
  const declared = isNew || element.autocomplete.endsWith('current-password');
  if (element.type === 'password' || declared || (element.value && drawnAsDots())) {
    passwords.add(element);
  }
  return passwords.has(element);
}

/** The unseen field through which a code editor takes keys. It holds a scrap of the text at most. */
export function isEditorInput(element: Element): boolean {
  if (Reflect.get(element, 'editContext')) return true;
  return element.localName === 'textarea' && element.closest('.monaco-editor,.CodeMirror,.ace_editor') !== null;
}

/** What a field holds, a password included. Undefined for what is not a field. */
export function fieldValueOf(element: Element): string | undefined {
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return [...(element.files ?? [])].map((file) => file.name).join(', ');
    return VALUELESS.has(element.type) ? undefined : element.value;
  }
  // A terminal's input keeps scraps too, but takes keys as they are.
  if (isEditorInput(element) || element.matches('.xterm textarea')) return undefined;
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(labelOfOption).join(', ');
  if (element instanceof HTMLProgressElement) return element.position < 0 ? undefined : String(element.value);
  if (element instanceof HTMLMeterElement) return String(element.value);
  if (isEditor(element)) return renderedText(element).replace(/\n\n/g, '\n').trim();
  return ariaOf(element, 'aria-valuetext') ?? ariaOf(element, 'aria-valuenow');
}

export function labelOfOption(option: HTMLOptionElement): string {
  return normalizeWhiteSpace(option.label);
}

export function checkedOf(element: Element): boolean | 'mixed' | undefined {
  const given = ariaOf(element, 'aria-checked');
  // A page that keeps the state itself may leave its input's own behind.
  if (
    given !== 'true' &&
    element instanceof HTMLInputElement &&
    (element.type === 'checkbox' || element.type === 'radio')
  ) {
    return element.indeterminate && element.type === 'checkbox' ? 'mixed' : element.checked;
  }
  return given === 'mixed' ? given : given === undefined ? undefined : given === 'true';
}
