import type { ControlValue, Item } from '../../accessibility.ts';
import type { Pointer } from '../../native/ffi.ts';
import { waitUntil } from '../../native/wait.ts';
import type { DesktopWindow } from '../../window.ts';
import { cfBoolean, cfNumber, cfText, primitiveOf } from '../foundation.ts';
import { elementsFor } from '../window-list.ts';
import type { Attributes } from './controls.ts';
import { asElement, attribute, childrenOf, isSettable, perform, rangeOf, roleOf, setAttribute } from './elements.ts';
import { firstTextIn } from './text.ts';
import { find, itemOf } from './tree.ts';

const STATE_TIMEOUT_MS = 500;
const MAX_ANCESTORS = 100;
const DROP_DOWN_ROLES = ['AXPopUpButton', 'AXMenuButton', 'AXComboBox'];
const LIST_ROLES = ['AXMenu', 'AXList', 'AXTable', 'AXOutline', 'AXRadioGroup'];

export function focusControl(window: DesktopWindow, id: string): boolean {
  const element = find(window, id)?.element;
  return element !== undefined && focus(element);
}

export function invoke(window: DesktopWindow, id: string): boolean {
  const found = find(window, id);
  if (!found || found.properties.AXEnabled === false) return false;
  // The menu bar's commands go to the program's main window.
  const own = found.properties.AXRole === 'AXMenuItem' ? elementsFor(window.hwnd).window : undefined;
  if (own) setAttribute(own, 'AXMain', cfBoolean(true));
  return click(found.element);
}

export function setValue(window: DesktopWindow, id: string, value: ControlValue): boolean {
  const found = find(window, id);
  if (!found || found.properties.AXEnabled === false) return false;
  const { element, properties } = found;
  switch (value.kind) {
    case 'text':
      return replaceText(element, value.text);
    case 'number':
      if (typeof properties.AXValue !== 'number') return replaceText(element, String(value.number));
      return isSettable(element, 'AXValue') && setAttribute(element, 'AXValue', cfNumber(value.number));
    case 'checked':
      return setChecked(element, properties, value.checked);
    case 'selection':
      return false;
    case 'option':
      return withOptions(element, properties, (all) => {
        const chosen = all.find(({ option }) => option.id === value.id);
        return chosen !== undefined && click(chosen.element);
      });
  }
}

export function options(window: DesktopWindow, id: string): Item[] | undefined {
  const found = find(window, id);
  if (!found || ![...DROP_DOWN_ROLES, ...LIST_ROLES].includes(String(found.properties.AXRole))) return undefined;
  return withOptions(found.element, found.properties, (all) => all.map(({ option }) => option));
}

/** A menu can be read, and its items pressed, while it is closed and its program is in the background. */
export function menuItems(window: DesktopWindow, id: string | undefined): Item[] | undefined {
  const menuOf = (item: Pointer) => childrenOf(item).find((child) => roleOf(child) === 'AXMenu');
  const opener = id === undefined ? undefined : find(window, id)?.element;
  const menu =
    id === undefined ? asElement(attribute(elementsFor(window.hwnd).program, 'AXMenuBar')) : opener && menuOf(opener);
  if (!menu) return undefined;
  return childrenOf(menu).flatMap((element) => {
    const item = itemOf(element);
    // A separator is an item with no title.
    return item?.name ? { ...item, ...(menuOf(element) && { submenu: true }) } : [];
  });
}

function focus(element: Pointer): boolean {
  if (!setAttribute(element, 'AXFocused', cfBoolean(true))) return false;
  return waitUntil(() => primitiveOf(attribute(element, 'AXFocused')) === true, STATE_TIMEOUT_MS);
}

/** A row has no action, and is selected instead. A click on its cell or its text means the row. */
function click(element: Pointer): boolean {
  if (perform(element, 'AXPress') || perform(element, 'AXPick')) return true;
  if (isSettable(element, 'AXSelected')) return setAttribute(element, 'AXSelected', cfBoolean(true));
  const parent = ['AXCell', 'AXStaticText'].includes(roleOf(element)) && asElement(attribute(element, 'AXParent'));
  return parent && ['AXCell', 'AXRow'].includes(roleOf(parent)) ? click(parent) : false;
}

/**
 * Replaces the selection, as typing does. A write to AXValue reads back as written but may never reach the program's
 * own data, and in a web page no write can be told from its echo.
 */
function replaceText(element: Pointer, text: string): boolean {
  if (isInWebPage(element) || !focus(element) || !isSettable(element, 'AXSelectedText')) return false;
  const length = primitiveOf(attribute(element, 'AXNumberOfCharacters'));
  if (typeof length !== 'number' || !setAttribute(element, 'AXSelectedTextRange', rangeOf(0, length))) return false;
  setAttribute(element, 'AXSelectedText', cfText(text));
  // A field may publish its new value a moment later.
  waitUntil(() => primitiveOf(attribute(element, 'AXValue'), text.length + 1) === text, STATE_TIMEOUT_MS);
  return true;
}

function isInWebPage(element: Pointer): boolean {
  let at: Pointer | undefined = element;
  for (let level = 0; at && level < MAX_ANCESTORS; level++, at = asElement(attribute(at, 'AXParent'))) {
    if (roleOf(at) === 'AXWebArea') return true;
  }
  return false;
}

function setChecked(element: Pointer, { AXRole }: Attributes, checked: boolean): boolean {
  if (AXRole !== 'AXCheckBox' && !(AXRole === 'AXRadioButton' && checked)) return false;
  const state = () => Number(primitiveOf(attribute(element, 'AXValue')));
  // A box with three states may need two steps.
  for (let step = 0, before = state(); step < 2 && before !== Number(checked); step++, before = state()) {
    if (!perform(element, 'AXPress')) return step > 0;
    if (!waitUntil(() => state() !== before, STATE_TIMEOUT_MS)) break;
  }
  return true;
}

/** A drop-down list has its options only while it is open, so an option's id is its place and name. */
function withOptions<T>(
  control: Pointer,
  { AXRole }: Attributes,
  work: (all: { option: Item; element: Pointer }[]) => T,
): T {
  const opened = DROP_DOWN_ROLES.includes(String(AXRole)) && !listIn(control) && open(control);
  const list = listIn(control);
  const elements = list ? childrenOf(list).filter((child) => !['AXColumn', 'AXGroup'].includes(roleOf(child))) : [];
  const all = elements.flatMap((element, index) => {
    const item = itemOf(element);
    const name = item?.name || firstTextIn(element);
    return item && name ? { option: { ...item, id: `option ${index} ${name}`, role: 'option', name }, element } : [];
  });
  try {
    return work(all);
  } finally {
    const stillOpen = opened && listIn(control);
    if (stillOpen && !perform(stillOpen, 'AXCancel')) setAttribute(control, 'AXExpanded', cfBoolean(false));
  }
}

function open(control: Pointer): boolean {
  if (!perform(control, 'AXPress') && !setAttribute(control, 'AXExpanded', cfBoolean(true))) return false;
  waitUntil(() => listIn(control) !== undefined, STATE_TIMEOUT_MS);
  return true;
}

function listIn(element: Pointer): Pointer | undefined {
  const role = roleOf(element);
  if (LIST_ROLES.includes(role)) return element;
  const mayHoldList = role === 'AXScrollArea' || DROP_DOWN_ROLES.includes(role);
  return mayHoldList ? childrenOf(element).map(listIn).find(Boolean) : undefined;
}
