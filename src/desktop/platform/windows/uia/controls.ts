import { clip } from '../../../../core/text.ts';
import type { Control } from '../../accessibility.ts';
import { MAX_VALUE_LENGTH } from '../../native/text.ts';
import { user32 } from '../api.ts';
import { classOf } from '../window-list.ts';

/** Each key X stands for the constant UIA_XPropertyId. */
export const PROPERTY_IDS = {
  RuntimeId: 30000,
  BoundingRectangle: 30001,
  ControlType: 30003,
  Name: 30005,
  HasKeyboardFocus: 30008,
  IsKeyboardFocusable: 30009,
  IsEnabled: 30010,
  HelpText: 30013,
  IsPassword: 30019,
  NativeWindowHandle: 30020,
  IsOffscreen: 30022,
  IsRequiredForForm: 30025,
  IsInvokePatternAvailable: 30031,
  IsTextPatternAvailable: 30040,
  ValueValue: 30045,
  ValueIsReadOnly: 30046,
  RangeValueValue: 30047,
  ExpandCollapseExpandCollapseState: 30070,
  SelectionItemIsSelected: 30079,
  ToggleToggleState: 30086,
  AriaProperties: 30102,
  IsSpreadsheetPatternAvailable: 30128,
};

/** A property that the control does not have is undefined. */
export type Properties = Partial<Record<keyof typeof PROPERTY_IDS | 'visibleText', unknown>>;

const GWL_STYLE = -16;
const ES_MULTILINE = 4;
export const TITLE_BAR = 50037;

/** ARIA roles by control type. The rest, such as panes and custom controls, are generic. */
const ROLES: Record<number, string> = {
  50000: 'button',
  50001: 'grid',
  50002: 'checkbox',
  50003: 'combobox',
  50004: 'textbox',
  50005: 'link',
  50006: 'img',
  50007: 'option',
  50008: 'listbox',
  50009: 'menu',
  50010: 'menubar',
  50011: 'menuitem',
  50012: 'progressbar',
  50013: 'radio',
  50014: 'scrollbar',
  50015: 'slider',
  50016: 'spinbutton',
  50017: 'status',
  50018: 'tablist',
  50019: 'tab',
  50020: 'text',
  50021: 'toolbar',
  50022: 'tooltip',
  50023: 'tree',
  50024: 'treeitem',
  50026: 'group',
  50028: 'grid',
  50029: 'gridcell',
  50030: 'document',
  50031: 'button',
  50032: 'dialog',
  50034: 'row',
  50035: 'columnheader',
  50036: 'table',
  50038: 'separator',
  50040: 'toolbar',
};

/** Lists number their items by position, or recycle them as they scroll, so an item's name is made part of its id. */
const RECYCLED_ROLES = new Set(['option', 'treeitem', 'gridcell', 'menuitem']);
const ROLES_WITH_VALUE = new Set(['textbox', 'combobox', 'spinbutton', 'slider', 'progressbar', 'gridcell']);
const TOGGLE_STATES = [undefined, 'checked', 'mixed'];
const EXPAND_STATES = ['collapsed', 'expanded', 'expanded'];

/** Terminals and word processors have no value, and give their text through another interface. */
export function needsTextPattern(properties: Properties): boolean {
  const { IsTextPatternAvailable, IsKeyboardFocusable, IsPassword, ValueValue, ControlType } = properties;
  const mayHold = ['text', 'textbox', 'document'].includes(ROLES[Number(ControlType)] ?? '');
  return Boolean(mayHold && IsTextPatternAvailable && IsKeyboardFocusable && !IsPassword && ValueValue === undefined);
}

export function controlOf(properties: Properties, depth: number): Control {
  const role = roleOf(properties);
  const name = String(properties.Name || properties.HelpText || '');
  const [x = 0, y = 0, width = 0, height = 0] = numbers(properties.BoundingRectangle).map(Math.round);
  // A few elements have no runtime id, and are identified by position and name.
  const runtimeId = numbers(properties.RuntimeId).join('.') || `${x},${y},${name}`;
  const value = properties.ValueValue ?? properties.visibleText ?? properties.RangeValueValue;
  const showsValue = ROLES_WITH_VALUE.has(role) && value !== undefined && !properties.IsPassword;
  return {
    id: `${runtimeId} ${role}${RECYCLED_ROLES.has(role) ? ` ${name}` : ''}`,
    depth,
    role,
    name,
    ...(showsValue && { value: clip(withLineFeeds(String(value)), MAX_VALUE_LENGTH) }),
    ...(role === 'textbox' && isMultiline(properties) && { multiline: true }),
    ...(properties.IsSpreadsheetPatternAvailable === true && { sheet: true }),
    states: statesOf(properties, role),
    rect: { x, y, width, height },
  };
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** UI Automation has no property for this. */
function isMultiline({
  ControlType,
  NativeWindowHandle,
  AriaProperties,
  ValueValue,
  visibleText,
}: Properties): boolean {
  const hwnd = Number(NativeWindowHandle);
  if (hwnd && /edit/i.test(classOf(hwnd))) return (user32.GetWindowLongW(hwnd, GWL_STYLE) & ES_MULTILINE) !== 0;
  const isDocument = ROLES[Number(ControlType)] === 'document' || visibleText !== undefined;
  return isDocument || /multiline=true/.test(String(AriaProperties)) || /[\r\n]/.test(String(ValueValue));
}

function roleOf(properties: Properties): string {
  if (properties.visibleText !== undefined) return 'textbox';
  const role = ROLES[Number(properties.ControlType)] ?? (properties.IsInvokePatternAvailable ? 'clickable' : 'generic');
  if (role === 'document' && properties.ValueIsReadOnly === false) return 'textbox';
  if (role === 'option' && properties.SelectionItemIsSelected === undefined && !properties.IsInvokePatternAvailable)
    return 'listitem';
  return role;
}

function statesOf(properties: Properties, role: string): string[] {
  return [
    TOGGLE_STATES[Number(properties.ToggleToggleState)],
    properties.SelectionItemIsSelected && (role === 'radio' ? 'checked' : 'selected'),
    EXPAND_STATES[Number(properties.ExpandCollapseExpandCollapseState)],
    properties.IsEnabled === false && 'disabled',
    properties.ValueIsReadOnly && role === 'textbox' && 'readonly',
    properties.HasKeyboardFocus && 'focused',
    properties.IsRequiredForForm && 'required',
    properties.IsPassword && 'password',
  ].filter((state, index, all): state is string => typeof state === 'string' && all.indexOf(state) === index);
}

function numbers(value: unknown): number[] {
  return Array.isArray(value) ? value : [];
}
