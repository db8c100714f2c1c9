import { normalizeWhiteSpace } from '../../elements/text.ts';
import { ariaOf } from './aria.ts';
import { editorTextOf } from './code-editors.ts';
import { isEditor } from './roles.ts';
import { renderedText } from './text.ts';

const TYPES_WITHOUT_VALUE = new Set(['checkbox', 'radio', 'button', 'submit', 'reset', 'image']);
const passwords = new WeakSet<Element>();

/** Whether this is a password field. It remains one after a "show password" toggle changes its type. */
export function isMasked(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  const isTextSecured = () => getComputedStyle(element).getPropertyValue('-webkit-text-security') !== 'none';
  // Pages also use "new-password" just to turn off autofill, most often on a combobox.
  const isNew = element.autocomplete.endsWith('new-password') && element.role !== 'combobox';
  const declared = isNew || element.autocomplete.endsWith('current-password');
  if (element.type === 'password' || declared || (element.value && isTextSecured())) {
    passwords.add(element);
  }
  return passwords.has(element);
}

/** The hidden field that receives a code editor's keystrokes. It holds only a fragment of the editor's text. */
export function isEditorInput(element: Element): boolean {
  if (Reflect.get(element, 'editContext')) return true;
  return element.localName === 'textarea' && element.closest('.monaco-editor,.CodeMirror,.ace_editor') !== null;
}

/** A field's value, even if it is a password. Undefined for other elements. */
export function fieldValueOf(element: Element): string | undefined {
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return [...(element.files ?? [])].map((file) => file.name).join(', ');
    return TYPES_WITHOUT_VALUE.has(element.type) ? undefined : element.value;
  }
  const code = editorTextOf(element);
  if (code !== undefined) return code;
  // A terminal's hidden textarea also holds only fragments.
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
  const aria = ariaOf(element, 'aria-checked');
  // A page that manages `aria-checked` itself may not update the native `checked`.
  if (
    aria !== 'true' &&
    element instanceof HTMLInputElement &&
    (element.type === 'checkbox' || element.type === 'radio')
  ) {
    return element.indeterminate && element.type === 'checkbox' ? 'mixed' : element.checked;
  }
  return aria === 'mixed' ? aria : aria === undefined ? undefined : aria === 'true';
}
