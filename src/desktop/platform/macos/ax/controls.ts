import { clip } from '../../../../core/text.ts';
import type { Control } from '../../accessibility.ts';
import { MAX_VALUE_LENGTH } from '../../native/text.ts';

export const PRIMITIVE_ATTRIBUTES = [
  'AXRole',
  'AXSubrole',
  'AXTitle',
  'AXDescription',
  'AXPlaceholderValue',
  'AXHelp',
  'AXRoleDescription',
  'AXValue',
  'AXEnabled',
  'AXFocused',
  'AXSelected',
  'AXExpanded',
  'AXDisclosing',
  'AXRequired',
  'AXMenuItemMarkChar',
] as const;

/** An attribute that the element does not have is undefined. */
export type Attributes = Partial<Record<(typeof PRIMITIVE_ATTRIBUTES)[number], string | number | boolean>>;

/** ARIA roles by subrole or role. The rest, such as scroll areas and split groups, are generic. */
const ROLES: Record<string, string> = {
  AXSearchField: 'searchbox',
  AXSwitch: 'switch',
  AXTabButton: 'tab',
  AXOutlineRow: 'treeitem',
  AXSortButton: 'columnheader',

  AXButton: 'button',
  AXCell: 'cell',
  AXCheckBox: 'checkbox',
  AXColorWell: 'button',
  AXComboBox: 'combobox',
  AXDateField: 'textbox',
  AXDisclosureTriangle: 'button',
  AXGrid: 'grid',
  AXGroup: 'group',
  AXHeading: 'heading',
  AXImage: 'img',
  AXIncrementor: 'spinbutton',
  AXLink: 'link',
  AXList: 'list',
  AXMenu: 'menu',
  AXMenuBar: 'menubar',
  AXMenuBarItem: 'menuitem',
  AXMenuButton: 'button',
  AXMenuItem: 'menuitem',
  AXOutline: 'tree',
  AXPopover: 'dialog',
  AXPopUpButton: 'combobox',
  AXProgressIndicator: 'progressbar',
  AXRadioButton: 'radio',
  AXRadioGroup: 'radiogroup',
  AXRow: 'row',
  AXScrollBar: 'scrollbar',
  AXSheet: 'dialog',
  AXSlider: 'slider',
  AXSplitter: 'separator',
  AXStaticText: 'text',
  AXTabGroup: 'tablist',
  AXTable: 'table',
  AXTextArea: 'textbox',
  AXTextField: 'textbox',
  AXTimeField: 'textbox',
  AXToolbar: 'toolbar',
  AXWebArea: 'document',
};

const ROLES_WITH_VALUE = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider', 'progressbar']);
const CHECKABLE = new Set(['checkbox', 'radio', 'switch']);
const CHECK_STATES = [undefined, 'checked', 'mixed'];
const WINDOW_BUTTONS = new Set(['AXCloseButton', 'AXMinimizeButton', 'AXZoomButton', 'AXFullScreenButton']);

export function isWindowButton({ AXSubrole }: Attributes): boolean {
  return WINDOW_BUTTONS.has(String(AXSubrole));
}

export function isPassword({ AXRole, AXSubrole }: Attributes): boolean {
  return [AXRole, AXSubrole].includes('AXSecureTextField');
}

export function describe(attributes: Attributes): Pick<Control, 'role' | 'name' | 'value' | 'states' | 'multiline'> {
  const { AXRole, AXSubrole, AXValue } = attributes;
  const role = ROLES[String(AXSubrole)] ?? ROLES[String(AXRole)] ?? 'generic';
  const name = [
    role === 'text' && AXValue,
    attributes.AXTitle,
    attributes.AXDescription,
    attributes.AXPlaceholderValue,
    attributes.AXHelp,
    isWindowButton(attributes) && attributes.AXRoleDescription,
  ].find(Boolean);
  const states = [
    CHECKABLE.has(role) && CHECK_STATES[Number(AXValue)],
    attributes.AXMenuItemMarkChar && 'checked',
    (attributes.AXSelected || (role === 'tab' && Number(AXValue) === 1)) && 'selected',
    (attributes.AXExpanded || attributes.AXDisclosing) && 'expanded',
    AXRole === 'AXDisclosureTriangle' && !attributes.AXExpanded && (AXValue ? 'expanded' : 'collapsed'),
    // Plain text and layout often claim to be disabled.
    attributes.AXEnabled === false && !['text', 'generic', 'group'].includes(role) && 'disabled',
    attributes.AXFocused && 'focused',
    attributes.AXRequired && 'required',
    isPassword(attributes) && 'password',
  ].filter((state): state is string => typeof state === 'string' && state !== '');
  const showsValue = ROLES_WITH_VALUE.has(role) && AXValue !== undefined && !isPassword(attributes);
  return {
    role,
    name: String(name ?? ''),
    ...(showsValue && { value: clip(String(AXValue), MAX_VALUE_LENGTH) }),
    states,
    ...(AXRole === 'AXTextArea' && { multiline: true }),
  };
}
