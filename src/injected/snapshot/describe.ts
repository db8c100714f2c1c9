import { clip, quote } from '../../core/text.ts';
import { ariaNamesOf, ariaOf } from '../dom/aria.ts';
import { nameOf } from '../dom/names.ts';
import { CONTROLS, isDisabled } from '../dom/roles.ts';
import { checkedOf, fieldValueOf, isMasked, labelOfOption } from '../dom/values.ts';
import { hintOf } from './hints.ts';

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
/** Much that is only clickable shows its state by its style alone. */
const STYLED = new Set(['clickable', 'link', 'button']);
const STATE_CLASS =
  /(?:^|\s|\bis-|state-|--|_|(?<!\bnot?|\bun)-(?=sel|comp))(active|selected|checked|completed|disabled)(?=\s|$)/i;
const OPTIONS_SHOWN = 12;

/** What a snapshot says of one element. `whole` lists every option of a select. */
export function describe(element: Element, role: string, given: { whole?: boolean; name?: string } = {}): Description {
  const { whole = false, name = nameOf(element, role) } = given;
  const states = ariaStates(element);
  const description: Description = { role, name, states };
  if (role === 'heading') states.push(`level=${Number(element.ariaLevel ?? element.localName[1]) || 2}`);
  const value = fieldValueOf(element);
  if (value && isMasked(element)) states.push('filled');
  else if (value) description.value = value;
  const most =
    value && (role === 'progressbar' || role === 'meter') && (limitOf(element, 'max') ?? (element.role ? 100 : 1));
  if (most) states.push(`max=${most}`);
  if (!CONTROLS.has(role)) return description;

  const checked = checkedOf(element);
  if (checked) states.unshift(checked === 'mixed' ? 'mixed' : 'checked');
  if (isDisabled(element)) states.push('disabled');
  if (element.localName === 'summary') {
    states.push(element.parentElement?.hasAttribute('open') ? 'expanded' : 'collapsed');
  }
  if (role === 'slider') states.push(`min=${limitOf(element, 'min') ?? 0}`, `max=${limitOf(element, 'max') ?? 100}`);
  if (element.matches('input,textarea,select')) states.push(...fieldStates(element, description, whole));
  const styled = states.length === 0 && STYLED.has(role) && STATE_CLASS.exec(element.getAttribute('class') ?? '')?.[1];
  if (styled) states.push(`class=${styled.toLowerCase()}`);
  const hint = role !== 'gridcell' && (role !== 'listbox' || element.localName === 'select') && hintOf(element, name);
  if (hint && hint !== value) states.push(`hint=${quote(clip(hint, 40))}`);
  // A list that takes no typing can still be chosen from.
  description.states = [...new Set(states)].filter((state) => state !== 'readonly' || role !== 'combobox');
  return description;
}

export function limitOf(slider: Element, end: 'min' | 'max'): number | undefined {
  const limit = Number.parseFloat(slider.getAttribute(end) ?? ariaOf(slider, `aria-value${end}`) ?? '');
  return Number.isNaN(limit) ? undefined : limit;
}

function ariaStates(element: Element): string[] {
  const states: string[] = [];
  for (const attribute of ariaNamesOf(element)) {
    const state = attribute.slice(5);
    const value = ariaOf(element, attribute) ?? '';
    if (state === 'expanded' && value) states.push(value === 'true' ? 'expanded' : 'collapsed');
    else if (state === 'sort' && SORTS.has(value)) states.push(value);
    else if (state === 'rowcount' && Number(value) > 0) states.push(`rows=${Number(value)}`);
    else if (FLAGS.includes(state) && value && value !== 'false') states.push(value === 'mixed' ? value : state);
  }
  return states;
}

function fieldStates(element: Element, { name, value }: Description, whole: boolean): string[] {
  const more: string[] = [];
  const field = element as HTMLInputElement;
  if (field.required) more.push('required');
  if (field.readOnly) more.push('readonly');
  if (TYPED.has(field.type)) more.push(`type=${field.type}`);
  if (field.placeholder && !value && field.placeholder.trim() !== name) {
    more.push(`placeholder=${quote(clip(field.placeholder, 80))}`);
  }
  // The browser shows this in a bubble of its own, which is in no document.
  if (field.matches(':user-invalid')) more.push(`invalid=${quote(field.validationMessage)}`);
  const choices = element instanceof HTMLSelectElement ? element : field.list;
  if (choices) more.push(`options=${listOptions(choices, whole ? Infinity : OPTIONS_SHOWN)}`);
  return more;
}

export function listOptions({ options }: HTMLSelectElement | HTMLDataListElement, most: number): string {
  const labels = [...options].slice(0, most).map((option) => quote(clip(labelOfOption(option) || option.value, 80)));
  return `[${labels.join(',')}]${options.length > most ? `+${options.length - most}` : ''}`;
}
