// How the parts of a drawn field belong together: its hidden native field, its input and the box that shows its value.
import { normalizeWhiteSpace } from '../../../elements/text.ts';
import { ariaOf } from '../../dom/aria.ts';
import { isEditor, isRadioGroup } from '../../dom/roles.ts';
import { closest, isWithin, queryAll, rootsIn, selfAndAncestors, textNodesIn } from '../../dom/tree.ts';
import { checkedOf } from '../../dom/values.ts';
import { BACKING_SELECT, isVisible } from '../../dom/visibility.ts';

export const FIELD = 'input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image]),textarea,select';
/** How many levels above its input a widget's box may be. */
const MAX_LEVELS = 4;
const NOT_A_VALUE = 'label,legend,select,textarea,style,script,[role=listbox],[role=menu],[role=option],[aria-live]';

export const takesText = (element: Element) => isEditor(element) || Boolean(Reflect.get(element, 'editContext'));

export function isCheckboxGroup(element: Element): boolean {
  if (!element.matches('fieldset,[role=group]')) return false;
  const fields = [...element.querySelectorAll(`${FIELD},[role=checkbox]`)];
  return fields.length > 1 && fields.every((field) => field.matches('[type=checkbox],[role=checkbox]'));
}

/** The field that a target stands for: itself, a label's control, the editor around it, or the one field in it. */
export function fieldOf(target: Element): Element {
  const field = nearestField(target);
  // A drawn select does not always follow the native one that it keeps for its form.
  return (field.matches(BACKING_SELECT) && closest(field, '[role=combobox]')) || replacementOf(field) || field;
}

function nearestField(target: Element): Element {
  if (isRadioGroup(target) || isCheckboxGroup(target) || target.matches(FIELD) || takesText(target)) return target;
  if (checkedOf(target) !== undefined) return target;
  if (target instanceof HTMLLabelElement && target.control) return target.control;
  const editor = selfAndAncestors(target).find(isEditor);
  if (editor) return editor;
  const inner = fieldsIn(target);
  if (inner.length === 1 && inner[0]) return inner[0];
  // The lines that an editor draws lie beside its hidden input.
  const hidden = [...(target.ownerDocument.getElementsByTagName('textarea') as Iterable<Element>)];
  return hidden.find((input) => isWithin(target, widgetAround(input) ?? input)) ?? target;
}

function fieldsIn(scope: Element): Element[] {
  return queryAll(`${FIELD},[contenteditable],[role=textbox]`, rootsIn(scope)).filter(
    (element) =>
      (element.matches(FIELD) || takesText(element)) && element.checkVisibility() && element.ariaHidden !== 'true',
  );
}

/** The field of the widget that a library has put right after a native field, which it has hidden. */
export function replacementOf(native: Element): Element | undefined {
  const widget = native.nextElementSibling;
  if (!widget || !native.matches('select,textarea,input[type=text],input:not([type])')) return undefined;
  const isHidden = !native.checkVisibility({ visibilityProperty: true }) || native.getBoundingClientRect().width <= 2;
  if (!isHidden || !isVisible(widget) || [...widget.querySelectorAll('label')].some(({ control }) => control))
    return undefined;
  const comboboxes = [widget, ...widget.querySelectorAll('*')].filter((each) => each.role === 'combobox');
  const [field, other] = comboboxes.length > 0 || native.localName === 'select' ? comboboxes : fieldsIn(widget);
  // A field with a name of its own is sent by itself, and so is only a neighbour.
  return other || field?.getAttribute('name') ? undefined : field;
}

/** The box that is drawn for a textarea which only receives the keys, and is itself clipped away or has no size. */
export function widgetAround(input: Element): Element | undefined {
  if (input.localName !== 'textarea' || !input.checkVisibility({ visibilityProperty: true })) return undefined;
  const hasSize = (element: Element) => element.clientWidth > 4 && element.clientHeight > 4 && isVisible(element);
  if (hasSize(input)) return undefined;
  const around = selfAndAncestors(input).drop(1).take(2).find(hasSize);
  // A closed section of a form also clips its fields, but as wide as they are.
  return around !== document.body && (input.parentElement === around || Number(input.parentElement?.clientWidth) <= 4)
    ? around
    : undefined;
}

/** The lists that a field says it opens, or holds. */
export function popupsOf(field: Element): Element[] {
  if (ariaOf(field, 'role') === 'listbox') return [field];
  const combobox = closest(field, '[role=combobox]') ?? field;
  const named = [...new Set([field, combobox])].flatMap((each) => {
    const root = each.getRootNode() as Document | ShadowRoot;
    const ids = ['aria-controls', 'aria-owns'].flatMap((name) => each.getAttribute(name)?.split(/\s+/) ?? []);
    return ids.flatMap((id) => root.getElementById(id) ?? []);
  });
  return named.length > 0 ? [...new Set(named)] : [...combobox.querySelectorAll('[role=listbox],[role=menu]')];
}

/** The largest box around a field that holds no other field. A choice, or a chip for it, shows somewhere in there. */
export function boxOfField(field: Element): Element {
  const own = closest(field, '[role=combobox]') ?? field;
  const popups = popupsOf(field);
  const isAnother = (other: Element) =>
    ![own, ...popups].some((part) => isWithin(other, part)) && other.ariaHidden !== 'true' && isVisible(other);
  let box = own;
  for (const around of selfAndAncestors(own).drop(1).take(MAX_LEVELS)) {
    if (around instanceof HTMLFormElement || around.matches('body,main,dialog,tr')) break;
    if ([...around.querySelectorAll(`${FIELD},[role=combobox]`)].some(isAnother)) break;
    box = around;
  }
  return box;
}

/** The separate texts that a field shows as its value. Its label and its open list are left out. */
export function textsShownBy(field: Element): string[] {
  const popups = popupsOf(field);
  const shown = textNodesIn(boxOfField(field), NOT_A_VALUE).filter(
    (text) => closest(text, ':not(slot)')?.checkVisibility() && !popups.some((popup) => isWithin(text, popup)),
  );
  const own = field instanceof HTMLInputElement ? field.value : '';
  // Some render their value as an option, which is all that a closed one shows.
  const chosen = field.ariaExpanded === 'false' ? [...field.querySelectorAll('[role=option][aria-selected=true]')] : [];
  const asOptions = chosen.filter(isVisible).flatMap((option) => [...textNodesIn(option, 'button')]);
  return [own, ...[...shown, ...asOptions].map(({ data }) => data)].map(normalizeWhiteSpace).filter(Boolean);
}
