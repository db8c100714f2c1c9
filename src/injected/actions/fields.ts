import { normalizeForMatch } from '../../elements/text.ts';
import { ariaOf } from '../dom/aria.ts';
import { idOf } from '../dom/ids.ts';
import { recordInputTarget } from '../dom/items.ts';
import { hasListener } from '../dom/listeners.ts';
import { isEditor, isRadioGroup, roleOf } from '../dom/roles.ts';
import { closest, focusedElement, isWithin, queryAll, rootsIn, selfAndAncestors } from '../dom/tree.ts';
import { checkedOf, fieldValueOf, isEditorInput, isMasked } from '../dom/values.ts';
import { BACKING_SELECT, isVisible } from '../dom/visibility.ts';
import { limitOf } from '../snapshot/describe.ts';
import { selectOptions, setValue, VALUE_FORMS } from './native-fields.ts';
import type { FillPlan, TypingPlan } from './protocol.ts';
import { refuse, requireEnabled } from './refuse.ts';
import { rememberValue } from './verify-value.ts';

const FIELD = 'input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image]),textarea,select';

const takesText = (element: Element) => isEditor(element) || Boolean(Reflect.get(element, 'editContext'));

/** The field that a target stands for: itself, a label's control, the editor around it, or the one field in it. */
export function fieldOf(target: Element): Element {
  const field = nearestField(target);
  // A drawn select does not always follow the native one that it keeps for its form.
  return (field.matches(BACKING_SELECT) && closest(field, '[role=combobox]')) || field;
}

function nearestField(target: Element): Element {
  if (isRadioGroup(target) || target.matches(FIELD) || takesText(target) || checkedOf(target) !== undefined)
    return target;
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

export function prepareField(target: Element, given: string): FillPlan {
  const field = fieldOf(target);
  // A line that was copied often ends in a line break.
  const line = field instanceof HTMLInputElement ? given.replace(/\n+$/, '') : given;
  const text = field.matches('[type=number],[type=email],[type=url]') ? line.trim() : line;
  requireEnabled(field);
  recordInputTarget(field);
  if (checkedOf(field) !== undefined) return { next: needsToggle(field, text) ? 'toggle' : 'nothing' };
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
  if (!typed && (role === 'slider' || role === 'spinbutton')) return { next: 'slide', to: sliderTarget(field, text) };
  const cell = role === 'gridcell' ? ', though a double click may open its editor' : '';
  if (!typed) throw refuse(field, `takes no text${cell}`, false);
  if (field.matches('[type=file]')) throw refuse(field, 'takes a file, from browser_upload', false);
  // An editor's own input may have no size at all.
  if (!isVisible(field) && !(field.checkVisibility() && field.parentElement && isVisible(field.parentElement))) {
    throw refuse(field, 'is not visible');
  }
  if (field instanceof HTMLInputElement && !(field.type in VALUE_FORMS)) checkFits(field, text);
  if (field instanceof HTMLTextAreaElement) checkLength(field, text);
  // The hidden select behind a drawn one would pass the focus on.
  if (!field.matches(BACKING_SELECT)) focus(field as HTMLElement);
  if (field instanceof HTMLSelectElement) selectOptions(field, text);
  else if (field instanceof HTMLInputElement && field.type in VALUE_FORMS) setValue(field, text);
  else return planTyping(field, text);
  return { next: 'nothing' };
}

function planTyping(field: Element, text: string): TypingPlan {
  const plain = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (plain) field.select();
  // The parts of a date field take digits one by one, in place of what they show.
  const segment = !plain && roleOf(field) === 'spinbutton';
  const editor = isEditorInput(field) || (!plain && !segment);
  const oneOfSeveral = segment || (plain && field.maxLength === 1);
  rememberValue(field);
  return {
    next: 'type',
    id: idOf(field),
    text,
    mac: isMac(),
    empty: segment || (!editor && !fieldValueOf(field) && !(plain && field.validity.badInput)),
    editor,
    composed: isEditorInput(field),
    passwordName: isMasked(field) ? (field.getAttribute('name') ?? '') : undefined,
    hearsKeys: oneOfSeveral || hearsKeys(field),
    oneOfSeveral,
  };
}

function sliderTarget(slider: Element, text: string): number {
  const to = Number.parseFloat(text);
  if (!(to >= (limitOf(slider, 'min') ?? to) && to <= (limitOf(slider, 'max') ?? to))) {
    throw refuse(slider, `takes ${VALUE_FORMS.range}`, false);
  }
  focus(slider as HTMLElement);
  return to;
}

export function sliderValue(slider: Element): number {
  return Number(ariaOf(slider, 'aria-valuenow')) || 0;
}

export function focus(field: HTMLElement): void {
  field.focus();
  const focused = focusedElement() ?? document.body;
  if (!isWithin(focused, field)) throw refuse(field, 'cannot take the focus, perhaps because a dialog is open');
}

function hearsKeys(field: Element): boolean {
  const path = [...selfAndAncestors(field), document, window];
  return hasListener(field, 'deskhand:input') || path.some((each) => hasListener(each, 'deskhand:keys'));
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
