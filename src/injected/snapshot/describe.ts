import { clip, quote } from '../../core/text.ts';
import type { Line } from '../../elements/line.ts';
import { ariaNamesOf, ariaOf } from '../dom/aria.ts';
import { codeEditorOf, drawnTextOf } from '../dom/code-editors.ts';
import { nameOf } from '../dom/names.ts';
import { CONTROLS, FIELDS, isDisabled } from '../dom/roles.ts';
import { checkedOf, fieldValueOf, isMasked, labelOfOption } from '../dom/values.ts';
import { hintOf } from './naming/hints.ts';
import { impliedNameOf } from './naming/implied-names.ts';

export interface Description {
  role: string;
  name: string;
  value?: string;
  states: string[];
}

/** Input types whose role does not say what they take. */
const TYPES_SHOWN = new Set(['password', 'file', 'date', 'time', 'datetime-local', 'month', 'week', 'color']);
const FLAGS = ['selected', 'pressed', 'required', 'readonly', 'invalid', 'current', 'busy', 'modal'];
const SORTS = new Set(['ascending', 'descending']);
/** These roles often show their state only through a class name. */
const ROLES_WITH_CLASS_STATE = new Set(['clickable', 'link', 'button']);
const STATE_CLASS =
  /(?:^|\s|\bis-|state-|--|_|(?<!\bnot?|\bun)-(?=sel|comp))(active|selected|checked|completed|disabled)(?=\s|$)/i;
const MAX_OPTIONS_SHOWN = 12;

/** An element's name, value and states. `whole` lists every option of a select. */
export function describe(
  element: Element,
  role: string,
  options: { whole?: boolean; name?: string } = {},
): Description {
  const { whole = false, name = nameOf(element, role) || (FIELDS.has(role) ? impliedNameOf(element) : '') } = options;
  const states = ariaStates(element);
  const description: Description = { role, name, states };
  if (role === 'heading') states.push(`level=${Number(element.ariaLevel ?? element.localName[1]) || 2}`);
  const value = fieldValueOf(element);
  const editor = role === 'textbox' && value === undefined && codeEditorOf(element);
  if (editor) {
    description.value = drawnTextOf(editor) || undefined;
    states.push('partial');
  } else if (value && isMasked(element)) states.push('filled');
  else if (value) description.value = value;
  const max =
    value && (role === 'progressbar' || role === 'meter') && (limitOf(element, 'max') ?? (element.role ? 100 : 1));
  if (max) states.push(`max=${max}`);
  if (role === 'row' && states.length === 0) states.push(...classStateOf(element));
  if (!CONTROLS.has(role)) return role === 'img' ? withHint(description, element) : description;

  const checked = checkedOf(element);
  if (checked) states.unshift(checked === 'mixed' ? 'mixed' : 'checked');
  if (isDisabled(element)) states.push('disabled');
  if (element.localName === 'summary') {
    states.push(element.parentElement?.hasAttribute('open') ? 'expanded' : 'collapsed');
  }
  if (role === 'slider') states.push(`min=${limitOf(element, 'min') ?? 0}`, `max=${limitOf(element, 'max') ?? 100}`);
  if (element.matches('input,textarea,select')) states.push(...fieldStates(element, description, whole));
  if (states.length === 0 && ROLES_WITH_CLASS_STATE.has(role)) states.push(...classStateOf(element));
  // A read-only combobox takes no typing, but an option can still be picked.
  description.states = [...new Set(states)].filter((state) => state !== 'readonly' || role !== 'combobox');
  const takesHint = role !== 'gridcell' && (role !== 'listbox' || element.localName === 'select');
  return takesHint ? withHint(description, element) : description;
}

function classStateOf(element: Element): string[] {
  const state = STATE_CLASS.exec(element.getAttribute('class') ?? '')?.[1];
  return state ? [`class=${state.toLowerCase()}`] : [];
}

/** Adds a word from the element's markup, if its name says nothing. */
export function withHint<T extends Pick<Line, 'name' | 'value' | 'states'>>(line: T, element: Element): T {
  const hint = hintOf(element, line.name);
  return hint && hint !== line.value
    ? { ...line, states: [...(line.states ?? []), `hint=${quote(clip(hint, 40))}`] }
    : line;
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
  const states: string[] = [];
  const field = element as HTMLInputElement;
  if (field.required) states.push('required');
  if (field.readOnly) states.push('readonly');
  if (TYPES_SHOWN.has(field.type)) states.push(`type=${field.type}`);
  if (field.placeholder && !value && field.placeholder.trim() !== name) {
    states.push(`placeholder=${quote(clip(field.placeholder, 80))}`);
  }
  // The browser's validation bubble is not in the DOM, so its message is listed here.
  if (field.matches(':user-invalid')) states.push(`invalid=${quote(field.validationMessage)}`);
  const choices = element instanceof HTMLSelectElement ? element : field.list;
  if (choices) states.push(`options=${listOptions(choices, whole ? Infinity : MAX_OPTIONS_SHOWN)}`);
  return states;
}

export function listOptions({ options }: HTMLSelectElement | HTMLDataListElement, max: number): string {
  const labels = [...options].slice(0, max).map((option) => quote(clip(labelOfOption(option) || option.value, 80)));
  return `[${labels.join(',')}]${options.length > max ? `+${options.length - max}` : ''}`;
}
