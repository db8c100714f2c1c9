import type { ControlValue, Item } from '../../accessibility.ts';
import { waitUntil } from '../../native/wait.ts';
import type { DesktopWindow } from '../../window.ts';
import { user32 } from '../api.ts';
import { ComError, type ComObject, withBstr } from '../com.ts';
import { activate } from '../placement.ts';
import { isResponding } from '../preconditions.ts';
import { focusedWindow } from '../window-list.ts';
import { automation, currentProperty, ignoreComErrors, patternOf } from './client.ts';
import { type Found, recall } from './elements.ts';
import {
  ExpandCollapsePattern,
  InvokePattern,
  IUIAutomationElement,
  LegacyIAccessiblePattern,
  type Pattern,
  RangeValuePattern,
  SelectionItemPattern,
  TogglePattern,
  ValuePattern,
} from './interfaces.ts';
import { COLLAPSED, isExpandable, itemsIn } from './items.ts';
import { find, isShown } from './tree.ts';

const UIA_LegacyIAccessibleDefaultActionPropertyId = 30100;
/** UIA_E_ELEMENTNOTENABLED, UIA_E_NOTSUPPORTED, UIA_E_INVALIDOPERATION, E_NOTIMPL and E_INVALIDARG. */
const NOTHING_DONE = [0x80040200, 0x80040204, 0x80131509, 0x80004001, 0x80070057];
/** Some providers answer only once the dialog that the action opened has closed. */
const ACTION_TIMEOUT_MS = 1_000;
const STATE_TIMEOUT_MS = 500;

export function focusControl(window: DesktopWindow, id: string): boolean {
  const found = find(window, id);
  if (!found || !isShown(found)) return false;
  ignoreComErrors(window.hwnd, () => IUIAutomationElement.SetFocus(found.element));
  return waitUntil(() => recall(window.hwnd, id)?.control.states.includes('focused') ?? false, STATE_TIMEOUT_MS);
}

export function invoke(window: DesktopWindow, id: string): boolean {
  return actOn(window, id, ({ element, properties, control }) => {
    const press = () => use(element, InvokePattern, InvokePattern.Invoke);
    const toggle = () => use(element, TogglePattern, TogglePattern.Toggle);
    const select = () => use(element, SelectionItemPattern, SelectionItemPattern.Select);
    const isClosed = properties.ExpandCollapseExpandCollapseState === COLLAPSED;
    const open = () => isExpandable(properties) && setExpanded(element, isClosed);
    const byDefault = () =>
      Boolean(currentProperty(element, UIA_LegacyIAccessibleDefaultActionPropertyId)) &&
      use(element, LegacyIAccessiblePattern, LegacyIAccessiblePattern.DoDefaultAction);
    if (control.role === 'menuitem') {
      // Toggling a menu item may change its tick without running its command.
      return isExpandable(properties) ? !isClosed || open() : (press() ?? toggle() ?? select() ?? byDefault());
    }
    // Invoking an item of a list or tree opens it, as a double click would.
    return select() ?? toggle() ?? press() ?? (open() || byDefault());
  });
}

export function setValue(window: DesktopWindow, id: string, value: ControlValue): boolean {
  return actOn(window, id, (found) => {
    const { element, control } = found;
    const setText = (text: string) =>
      use(element, ValuePattern, (pattern) => withBstr(text, (bstr) => ValuePattern.SetValue(pattern, bstr)));
    switch (value.kind) {
      case 'text':
        // A classic edit control breaks its lines only at CR LF.
        return setText(control.multiline ? value.text.replace(/\r?\n/g, '\r\n') : value.text);
      case 'number':
        return (
          use(element, RangeValuePattern, (pattern) => RangeValuePattern.SetValue(pattern, value.number)) ??
          setText(String(value.number))
        );
      case 'checked':
        return setChecked(window.hwnd, found, value.checked);
      case 'selection':
        return false;
      case 'option':
        return whileOpen(found, () => selectOption(window.hwnd, element, value.id));
    }
  });
}

export function options(window: DesktopWindow, id: string): Item[] | undefined {
  const found = find(window, id);
  if (!found || !['combobox', 'listbox'].includes(found.control.role)) return undefined;
  return ignoreComErrors(window.hwnd, () => {
    const listed = optionsIn(found.element);
    // Many drop-down lists make their items only as they open.
    const all =
      listed.length > 0 ? listed : keepingFocus(window, () => whileOpen(found, () => optionsIn(found.element)));
    return all.map(({ option }) => option);
  });
}

/** An option's element may last only while its list is open, so its id is its place and name. */
function optionsIn(list: ComObject): { option: Item; elementId: string }[] {
  return itemsIn(list, 'option').map((item, index) => ({
    option: { ...item, id: `option ${index} ${item.name}` },
    elementId: item.id,
  }));
}

function selectOption(hwnd: number, list: ComObject, id: string): boolean | undefined {
  const chosen = optionsIn(list).find(({ option }) => option.id === id);
  const element = chosen && recall(hwnd, chosen.elementId)?.element;
  return element && use(element, SelectionItemPattern, SelectionItemPattern.Select);
}

function setChecked(hwnd: number, { element, properties, control }: Found, checked: boolean): boolean | undefined {
  if (properties.ToggleToggleState === undefined) {
    return checked && use(element, SelectionItemPattern, SelectionItemPattern.Select);
  }
  const state = () => recall(hwnd, control.id)?.properties.ToggleToggleState;
  // A box with three states may need two steps.
  for (let step = 0, before = state(); step < 2 && before !== Number(checked); step++, before = state()) {
    if (!use(element, TogglePattern, TogglePattern.Toggle)) return step > 0;
    if (!waitUntil(() => state() !== before, STATE_TIMEOUT_MS)) break;
  }
  return true;
}

function whileOpen<T>({ element, properties }: Found, work: () => T): T {
  const opened = properties.ExpandCollapseExpandCollapseState === COLLAPSED && setExpanded(element, true);
  try {
    if (opened) waitUntil(() => optionsIn(element).length > 0, STATE_TIMEOUT_MS);
    return work();
  } finally {
    if (opened) setExpanded(element, false);
  }
}

function setExpanded(element: ComObject, expanded: boolean): boolean {
  return use(element, ExpandCollapsePattern, ExpandCollapsePattern[expanded ? 'Expand' : 'Collapse']) ?? false;
}

function actOn(window: DesktopWindow, id: string, act: (found: Found) => boolean | undefined): boolean {
  const found = find(window, id);
  // A pattern also works on a window that a modal dialog has disabled.
  if (!found || found.properties.IsEnabled === false || !user32.IsWindowEnabled(window.hwnd)) return false;
  return keepingFocus(window, () => ignoreComErrors(window.hwnd, () => act(found))) ?? false;
}

/** WPF and Store apps bring themselves to the front when they are acted on, whatever AutoSetFocus says. */
function keepingFocus<T>({ hwnd }: DesktopWindow, work: () => T): T {
  const before = focusedWindow();
  const result = work();
  if (before && before !== hwnd && focusedWindow() === hwnd && isResponding(before)) activate(before);
  return result;
}

/**
 * Undefined if the element lacks the pattern, and false if it refused. Any other error counts as done: Qt and others
 * report one after they have acted, and a timeout means that the action is still running.
 */
function use(element: ComObject, kind: Pattern, act: (pattern: ComObject) => void): boolean | undefined {
  using pattern = patternOf(element, kind);
  if (!pattern) return undefined;
  try {
    automation().withTimeout(ACTION_TIMEOUT_MS, () => act(pattern));
    return true;
  } catch (error) {
    if (!(error instanceof ComError)) throw error;
    return !NOTHING_DONE.includes(error.status);
  }
}
