// Decides how a field is to be given its value, and refuses what it could never take.
import { normalizeForMatch } from '../../../elements/text.ts';
import { ariaOf } from '../../dom/aria.ts';
import { idOf } from '../../dom/ids.ts';
import { recordInputTarget } from '../../dom/items.ts';
import { isRadioGroup, roleOf } from '../../dom/roles.ts';
import { closest, focusedElement, isWithin } from '../../dom/tree.ts';
import { checkedOf, fieldValueOf } from '../../dom/values.ts';
import { BACKING_SELECT, isVisible } from '../../dom/visibility.ts';
import { Refusal } from '../../refusal.ts';
import { limitOf } from '../../snapshot/describe.ts';
import type { FillPlan, TypingPlan } from '../protocol.ts';
import { refuse, requireEnabled } from '../refuse.ts';
import { beginChoosing } from './choices.ts';
import { forgetValues, keepTick, keepValue } from './kept-values.ts';
import { checkValue, selectOptions, setValue, VALUE_FORMS } from './native.ts';
import { boxesFrom, isPlain, offersOptions, planTyping } from './typing.ts';
import { FIELD, fieldOf, isCheckboxGroup, takesText, widgetAround } from './widgets.ts';

const TAKES_KEYS = 'canvas,[role=application],[role=spinbutton]';
const isButton = (element: Element) => /^(button|link|checkbox)$/.test(roleOf(element) ?? '');

/** With `values`, which are for a multiple choice, `given` is the first of them. */
export function prepareField(target: Element, given: string, values?: string[]): FillPlan {
  const field = fieldOf(target);
  forgetValues(field);
  // A line that was copied often ends in a line break.
  const line = field instanceof HTMLInputElement ? given.replace(/\n+$/, '') : given;
  const text = field.matches('[type=number],[type=email],[type=url]') ? line.trim() : line;
  requireEnabled(field);
  recordInputTarget(field);
  if (checkedOf(field) !== undefined) {
    requireOneValue(field, values);
    return { next: needsToggle(field, text) ? 'toggle' : 'nothing' };
  }
  const role = roleOf(field);
  // Some fields are read-only until they have the focus, to keep the browser from filling them in.
  if (/readonly/i.test(field.getAttribute('onfocus') ?? '')) (field as HTMLElement).focus();
  const readOnly = field.matches('[readonly],[aria-readonly=true]');
  const typed = field.matches(FIELD) || takesText(field);
  const opens = role === 'combobox' || (!typed && field.hasAttribute('aria-haspopup'));
  const drawnSelect =
    opens && (!typed || readOnly || field.matches('[inputmode=none]')) && field.localName !== 'select';
  const lists = drawnSelect || (role === 'listbox' && !typed) || isRadioGroup(field) || isCheckboxGroup(field);
  if (lists || offersOptions(field)) beginChoosing(field);
  if (lists || (values && offersOptions(field))) return { next: 'choose', id: idOf(field) };
  if (!field.matches('select[multiple]')) requireOneValue(field, values);
  if (readOnly) throw refuse(field, 'is read-only', false);
  if (!typed && (role === 'slider' || role === 'spinbutton')) return { next: 'slide', to: sliderTarget(field, text) };
  const cell = role === 'gridcell' ? ', though a double click may open its editor' : '';
  if (!typed) throw refuse(field, `takes no text${cell}`, false);
  if (field.matches('[type=file]')) throw refuse(field, 'takes a file, from browser_upload', false);
  // An editor's own input may have no size at all.
  const hasBox = field.checkVisibility() && field.parentElement && isVisible(field.parentElement);
  if (!isVisible(field) && !hasBox && !widgetAround(field)) throw refuse(field, 'is not visible');
  checkFits(field, text);
  // The hidden select behind a drawn one would pass the focus on.
  if (!field.matches(BACKING_SELECT)) focus(field as HTMLElement);
  if (field instanceof HTMLSelectElement) selectOptions(field, values ?? text);
  else if (!(field instanceof HTMLInputElement && field.type in VALUE_FORMS)) return planTyping(field, text, false);
  else if (field.type !== 'range' || !takesPointer(field)) setValue(field, text);
  else {
    checkValue(field, text);
    return { next: 'drag', id: idOf(field) };
  }
  keepValue(field, { text: fieldValueOf(field) ?? '' });
  return { next: 'nothing' };
}

/** Gets whatever has the focus ready for text at its caret. A grid's cell or a canvas may take keys too. */
export function prepareCaret(field: Element, text: string): TypingPlan {
  const isText = takesText(field) || (isPlain(field) && field.matches(':read-write'));
  // The focus may still be on its way, from the button that opened an editor.
  if (!isText && (isPlain(field) || !(field.matches(TAKES_KEYS) || closest(field, '[role=grid]')) || isButton(field)))
    throw refuse(field, `has the focus, and ${field.matches('[readonly]') ? 'is read-only' : 'takes no text'}`);
  if (field instanceof HTMLInputElement && field.type in VALUE_FORMS)
    throw refuse(field, 'has the focus, and takes a whole value: name it as the target', false);
  checkFits(field, text);
  recordInputTarget(field);
  return planTyping(field, text, true);
}

export function requireFocused(): Element {
  const focused = focusedElement() ?? (takesText(document.body) ? document.body : undefined);
  if (focused) return focused;
  throw new Refusal('not_actionable', 'Nothing has the focus.', { remedy: 'Click a field first.', retryable: true });
}

function requireOneValue(field: Element, values: string[] | undefined): void {
  if (values && values.length > 1) throw refuse(field, 'takes one value', false);
}

/** A kit that draws its own slider keeps the native one out of the pointer's way. */
function takesPointer(range: HTMLInputElement): boolean {
  const { pointerEvents, clip } = getComputedStyle(range);
  return pointerEvents !== 'none' && clip === 'auto' && Math.max(range.offsetWidth, range.offsetHeight) > 40;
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

/** A box that is as wanted is watched from then on. */
export function needsToggle(field: Element, text: string): boolean {
  const word = normalizeForMatch(text);
  const wanted = /^(true|on|yes|1|checked)$/.test(word);
  if (!wanted && !/^(false|off|no|0|unchecked|)$/.test(word)) throw refuse(field, 'takes true or false', false);
  if (checkedOf(field) === wanted) {
    keepTick(field);
    return false;
  }
  if (!wanted && roleOf(field) === 'radio')
    throw refuse(field, 'is cleared only by choosing another of its group', false);
  return true;
}

function checkFits(field: Element, text: string): void {
  if (!isPlain(field) || field.type in VALUE_FORMS) return;
  if (field.localName === 'input' && text.includes('\n'))
    throw refuse(field, 'holds one line, and the text has several', false);
  if (field.type === 'number' && !Number.isFinite(Number(text))) throw refuse(field, 'takes a number', false);
  // The boxes of a code pass the focus on as each is filled.
  if (field.maxLength < 0 || text.length <= field.maxLength || boxesFrom(field).length > 1) return;
  throw refuse(field, `takes at most ${field.maxLength} characters, and the text has ${text.length}`, false);
}
