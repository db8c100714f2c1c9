import { isEditor } from './roles.ts';
import { drawnText, tidy } from './tree.ts';

const VALUELESS = new Set(['checkbox', 'radio', 'button', 'submit', 'reset', 'image']);
const passwords = new WeakSet<Element>();

/** A password field stays one when the page offers to show what is in it. */
export function isMasked(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  const drawnAsDots = () => getComputedStyle(element).getPropertyValue('-webkit-text-security') !== 'none';
  if (element.type === 'password' || element.autocomplete.endsWith('-password') || (element.value && drawnAsDots())) {
    passwords.add(element);
  }
  return passwords.has(element);
}

/** What a field holds, a password included. Undefined for what is not a field. */
export function contentOf(element: Element): string | undefined {
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return [...(element.files ?? [])].map((file) => file.name).join(', ');
    return VALUELESS.has(element.type) ? undefined : element.value;
  }
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(labelOfOption).join(', ');
  if (element instanceof HTMLProgressElement) return element.position < 0 ? undefined : String(element.value);
  if (element instanceof HTMLMeterElement) return String(element.value);
  if (isEditor(element))
    return drawnText(element)
      .replace(/\n{2,}/g, '\n')
      .trim();
  return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? undefined;
}

export function labelOfOption(option: HTMLOptionElement): string {
  return tidy(option.label);
}

export function checkedOf(element: Element): boolean | 'mixed' | undefined {
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    return element.indeterminate && element.type === 'checkbox' ? 'mixed' : element.checked;
  }
  const given = element.getAttribute('aria-checked');
  return given === 'mixed' ? given : given === null ? undefined : given === 'true';
}
