import { clip, quote } from '../../snapshot/line.ts';
import { hintOf, nameOf } from './names.ts';
import { CONTROLS, isDisabled } from './roles.ts';
import { checkedOf, contentOf, isMasked, labelOfOption } from './values.ts';

export interface Description {
  role: string;
  name: string;
  value?: string;
  states: string[];
}

/** Input types whose role does not say what they take. */
const TYPED = new Set(['password', 'file', 'date', 'time', 'datetime-local', 'month', 'week', 'color']);
const FLAGS = ['selected', 'pressed', 'required', 'readonly', 'invalid', 'current', 'busy', 'modal'];
const SORTS = new Set(['ascending', 'descending']);
const OPTIONS_SHOWN = 12;

/** What a snapshot says of one element. `whole` lists every option of a select. */
export function describe(element: Element, role: string, whole = false): Description {
  const name = nameOf(element, role);
  const states = ariaStates(element);
  const description: Description = { role, name, states };
  if (role === 'heading') states.push(`level=${Number(element.ariaLevel ?? element.localName[1]) || 2}`);
  const value = contentOf(element);
  if (value && isMasked(element)) states.push('filled');
  else if (value) description.value = value;
  if (!CONTROLS.has(role)) return description;

  const checked = checkedOf(element);
  if (checked) states.unshift(checked === 'mixed' ? 'mixed' : 'checked');
  if (isDisabled(element)) states.push('disabled');
  if (element.localName === 'summary') {
    states.push(element.parentElement?.hasAttribute('open') ? 'expanded' : 'collapsed');
  }
  if (element.matches('input,textarea,select')) states.push(...fieldStates(element, description, whole));
  const hint = !name && role !== 'gridcell' && role !== 'listbox' && hintOf(element);
  if (hint) states.push(`hint=${quote(clip(hint, 40))}`);
  return description;
}

function ariaStates(element: Element): string[] {
  const states: string[] = [];
  for (const attribute of element.getAttributeNames()) {
    if (!attribute.startsWith('aria-')) continue;
    const state = attribute.slice(5);
    const value = element.getAttribute(attribute) ?? '';
    if (state === 'expanded' && value) states.push(value === 'true' ? 'expanded' : 'collapsed');
    else if (state === 'sort' && SORTS.has(value)) states.push(value);
    else if (FLAGS.includes(state) && value && value !== 'false') states.push(value === 'mixed' ? value : state);
  }
  return states;
}

function fieldStates(element: Element, { name, value, states }: Description, whole: boolean): string[] {
  const more: string[] = [];
  const field = element as HTMLInputElement;
  if (field.required) more.push('required');
  if (field.readOnly) more.push('readonly');
  if (TYPED.has(field.type)) more.push(`type=${field.type}`);
  if (field.type === 'range') more.push(`min=${Number(field.min)}`, `max=${Number(field.max || 100)}`);
  if (field.placeholder && !value && field.placeholder.trim() !== name) {
    more.push(`placeholder=${quote(clip(field.placeholder, 80))}`);
  }
  // The browser shows this in a bubble of its own, which is in no document.
  if (field.matches(':user-invalid')) more.push(`invalid=${quote(field.validationMessage)}`);
  if (element instanceof HTMLSelectElement)
    more.push(`options=${listOptions(element, whole ? Infinity : OPTIONS_SHOWN)}`);
  return more.filter((state) => !states.includes(state));
}

export function listOptions({ options }: HTMLSelectElement, most: number): string {
  const labels = [...options].slice(0, most).map((option) => quote(clip(labelOfOption(option), 80)));
  return `[${labels.join(',')}]${options.length > most ? `+${options.length - most}` : ''}`;
}
