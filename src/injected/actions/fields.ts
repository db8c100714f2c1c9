// Gets a field ready for typing, or sets those that take no typing.
import { quote } from '../../core/text.ts';
import { normalizeForMatch } from '../../elements/text.ts';
import { ariaOf } from '../dom/aria.ts';
import { idOf } from '../dom/ids.ts';
import { recordInputTarget } from '../dom/items.ts';
import { hasListener } from '../dom/listeners.ts';
import { isEditor, isRadioGroup, roleOf } from '../dom/roles.ts';
import { closest, focusedElement, isWithin, queryAll, rootsIn, selfAndAncestors } from '../dom/tree.ts';
import { checkedOf, fieldValueOf, isEditorInput, isMasked, labelOfOption } from '../dom/values.ts';
import { BACKING_SELECT, isVisible } from '../dom/visibility.ts';
import { Refusal } from '../refusal.ts';
import { limitOf, listOptions } from '../snapshot/describe.ts';
import { inputForm } from './dates.ts';
import { refuse, requireEnabled } from './hit-point.ts';
import type { Filling, KeyInterest, Outcome } from './protocol.ts';

const FIELD = 'input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image]),textarea,select';
/** Inputs that are set at once, with the form that each takes. */
const FORMS: Record<string, string> = {
  date: 'a date such as 2027-03-31',
  time: 'a time such as 14:30',
  'datetime-local': 'a date and time such as 2027-03-31T14:30',
  month: 'a month such as 2027-03',
  week: 'a week such as 2027-W13',
  color: 'a colour such as #ff8800',
  range: 'a number on its scale',
};

const takesText = (element: Element) => isEditor(element) || Boolean(Reflect.get(element, 'editContext'));

/** The field that a target stands for: itself, a label's control, the editor around it, or the one field in it. */
export function fieldOf(target: Element): Element {
  const field = nearestField(target);
  // A drawn select does not always follow the native one that it keeps for its form.
  return (field.matches(BACKING_SELECT) && closest(field, '[role=combobox]')) || field;
}

function nearestField(target: Element): Element {
  if (target.matches(FIELD) || takesText(target) || checkedOf(target) !== undefined) return target;
  if (target instanceof HTMLLabelElement && target.control) return target.control;
  const editor = selfAndAncestors(target).find(isEditor);
  if (editor) return editor;
  const inner = queryAll(`${FIELD},[contenteditable],[role=textbox]`, rootsIn(target)).filter(
    (element) =>
      (element.matches(FIELD) || takesText(element)) && element.checkVisibility() && element.ariaHidden !== 'true',
  );
  return inner.length === 1 && inner[0] ? inner[0] : target;
}

export const isMac = () => navigator.platform.startsWith('Mac');

/** What the field that is being typed into held before. */
let formerly: string | undefined;

export function prepare(target: Element, given: string): Filling {
  const field = fieldOf(target);
  // A line that was copied often brings its end along.
  const line = field instanceof HTMLInputElement ? given.replace(/\n+$/, '') : given;
  const text = field.matches('[type=number],[type=email],[type=url]') ? line.trim() : line;
  requireEnabled(field);
  recordInputTarget(field);
  if (checkedOf(field) !== undefined) return { next: needsToggle(field, text) ? 'click' : 'nothing' };
  if (isRadioGroup(field)) return { next: 'choose', open: true };
  const role = roleOf(field);
  // Some fields are read-only until they have the focus, to keep the browser from filling them in.
  if (/readonly/i.test(field.getAttribute('onfocus') ?? '')) (field as HTMLElement).focus();
  const readOnly = field.matches('[readonly],[aria-readonly=true]');
  const typed = field.matches(FIELD) || takesText(field);
  const opens = role === 'combobox' || (!typed && field.hasAttribute('aria-haspopup'));
  if (
    (opens && (!typed || readOnly || field.matches('[inputmode=none]')) && field.localName !== 'select') ||
    (role === 'listbox' && !typed)
  ) {
    return { next: 'choose', open: field.ariaExpanded === 'true' || !opens };
  }
  if (readOnly) throw refuse(field, 'is read-only', false);
  if (!typed && (role === 'slider' || role === 'spinbutton')) return { next: 'slide', to: placeOnScale(field, text) };
  const cell = role === 'gridcell' ? ', though a double click may open its editor' : '';
  if (!typed) throw refuse(field, `takes no text${cell}`, false);
  if (field.matches('[type=file]')) throw refuse(field, 'takes a file, from browser_upload', false);
  // An editor's own input may have no size at all.
  if (!isVisible(field) && !(field.checkVisibility() && field.parentElement && isVisible(field.parentElement))) {
    throw refuse(field, 'is not visible');
  }
  if (field instanceof HTMLInputElement && !(field.type in FORMS)) checkFits(field, text);
  if (field instanceof HTMLTextAreaElement) checkLength(field, text);
  // The twin of a drawn select hands the focus on to that.
  if (!field.matches(BACKING_SELECT)) focus(field as HTMLElement);
  if (field instanceof HTMLSelectElement) choose(field, text);
  else if (field instanceof HTMLInputElement && field.type in FORMS) setValue(field, text);
  else {
    const plain = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
    if (plain) field.select();
    // The parts of a date field take digits one by one, in the place of what they show.
    const segment = !plain && role === 'spinbutton';
    const editor = isEditorInput(field) || (!plain && !segment);
    const empty = segment || (!editor && !fieldValueOf(field) && !(plain && field.validity.badInput));
    formerly = fieldValueOf(field);
    const boxed = segment || (plain && field.maxLength === 1);
    const keys = boxed ? 'each' : keyInterest(field);
    // With no listener to tell the difference, the browser's own editing command spares two trips to the server.
    // What it puts in is not held to a minimum length.
    const atOnce = keys === 'none' && plain && field.minLength < 0 && !editor && /^[^\n]+$/.test(text);
    const inserted = atOnce && document.execCommand('insertText', false, text);
    return {
      next: 'type',
      id: idOf(field),
      text,
      mac: isMac(),
      empty,
      editor,
      password: isMasked(field) ? (field.getAttribute('name') ?? '') : undefined,
      keys,
      boxed,
      outcome: inserted ? outcome(field, text) : undefined,
      composed: isEditorInput(field),
    };
  }
  return { next: 'nothing' };
}

function placeOnScale(slider: Element, text: string): number {
  const to = Number.parseFloat(text);
  if (!(to >= (limitOf(slider, 'min') ?? to) && to <= (limitOf(slider, 'max') ?? to))) {
    throw refuse(slider, `takes ${FORMS.range}`, false);
  }
  focus(slider as HTMLElement);
  return to;
}

export function positionOf(slider: Element): number {
  return Number(ariaOf(slider, 'aria-valuenow')) || 0;
}

export function focus(field: HTMLElement): void {
  field.focus();
  const focused = focusedElement() ?? document.body;
  if (!isWithin(focused, field)) throw refuse(field, 'cannot take the focus, perhaps because a dialog is open');
}

function keyInterest(field: Element): KeyInterest {
  const path = [...selfAndAncestors(field), document, window];
  if (hasListener(field, 'deskhand:input') || path.some((each) => hasListener(each, 'deskhand:keys'))) return 'each';
  return path.some((each) => hasListener(each, 'deskhand:anything')) ? 'some' : 'none';
}

export function needsToggle(field: Element, text: string): boolean {
  const word = normalizeForMatch(text);
  const wanted = /^(true|on|yes|1|checked)$/.test(word);
  if (!wanted && !/^(false|off|no|0|unchecked|)$/.test(word)) throw refuse(field, 'takes true or false', false);
  if (checkedOf(field) === wanted) return false;
  if (!wanted && roleOf(field) === 'radio')
    throw refuse(field, 'is cleared only by choosing another of its group', false);
  return true;
}

function checkFits(field: HTMLInputElement, text: string): void {
  if (text.includes('\n')) throw refuse(field, 'holds one line, and the text has several', false);
  if (field.type === 'number' && !Number.isFinite(Number(text))) throw refuse(field, 'takes a number', false);
  // The boxes of a one-time code pass the focus on as each is filled.
  if (field.maxLength !== 1) checkLength(field, text);
}

function checkLength(field: HTMLInputElement | HTMLTextAreaElement, text: string): void {
  if (field.maxLength < 0 || text.length <= field.maxLength) return;
  throw refuse(field, `takes at most ${field.maxLength} characters, and the text has ${text.length}`, false);
}

function announce(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

function setValue(field: HTMLInputElement, text: string): void {
  const wanted = inputForm(field.type, text.trim());
  const trial = field.cloneNode() as HTMLInputElement;
  trial.value = wanted;
  const taken =
    field.type === 'range'
      ? wanted !== '' && Number(trial.value) === Number(wanted)
      : field.type === 'color'
        ? trial.value === wanted.toLowerCase()
        : trial.value !== '' || wanted === '';
  if (!taken) throw refuse(field, `takes ${FORMS[field.type]}`, false);
  field.value = wanted;
  announce(field);
  if (field.value !== trial.value) throw refuse(field, 'did not keep the value', false);
}

function choose(select: HTMLSelectElement, text: string): void {
  const options = [...select.options];
  const optionFor = (wanted: string) => {
    const tests = [
      (option: HTMLOptionElement) => labelOfOption(option) === wanted,
      (option: HTMLOptionElement) => option.value === wanted,
      (option: HTMLOptionElement) =>
        normalizeForMatch(option.label) === normalizeForMatch(wanted) ||
        normalizeForMatch(option.value) === normalizeForMatch(wanted),
    ];
    return tests.map((test) => options.find(test)).find(Boolean);
  };
  const several = select.multiple && !optionFor(text);
  const chosen = (several ? text.split(/\s*[,\n]\s*/).filter(Boolean) : [text]).map((wanted) => {
    const option = optionFor(wanted);
    if (option && !option.matches(':disabled')) return option;
    const cause = option ? `The option ${quote(wanted)} is disabled.` : `There is no option ${quote(wanted)}.`;
    throw new Refusal('not_found', cause, { remedy: `The options are ${listOptions(select, 60)}.`, retryable: true });
  });
  for (const option of options) option.selected = chosen.includes(option);
  announce(select);
  if (chosen.some((option) => option.isConnected && !option.selected))
    throw refuse(select, 'did not keep the choice', false);
}

/** How the typing turned out. What a password field holds stays in the page. */
export function outcome(field: Element | undefined, text: string): Outcome {
  const focused = focusedElement();
  // A field that was drawn anew, or that passed the focus on, took the text in its own way.
  if (!field?.isConnected || (focused && !isWithin(focused, field) && fieldValueOf(field))) return 'same';
  const held = fieldValueOf(field);
  if (held === undefined || held === text || (isEditor(field) && normalizeForMatch(held) === normalizeForMatch(text)))
    return 'same';
  const essence = (value: string) => normalizeForMatch(value).replace(/[^\p{L}\p{N}]/gu, '');
  return (held === '' || held === formerly) && (essence(held) !== essence(text) || !essence(text))
    ? 'unchanged'
    : 'other';
}
