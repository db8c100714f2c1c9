// The kinds of control that reading tells apart, by ARIA role.
import type { SeenElement } from '../../perception/element.ts';

export const OCR_ROLES: Record<SeenElement['kind'], string> = {
  text: 'text',
  button: 'button',
  input: 'textbox',
  icon: 'img',
  checkbox: 'checkbox',
  radio: 'radio',
  cell: 'cell',
  unreadable: 'unreadable',
};

export const TABLES = new Set(['table', 'grid', 'tree', 'treegrid']);
export const LISTS = new Set([...TABLES, 'list', 'listbox']);
export const ITEMS = new Set(['listitem', 'treeitem', 'option', 'cell', 'gridcell']);
/** These show a value, and are named by a label. */
export const FIELDS = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider', 'switch', 'progressbar']);
export const TICKS = new Set(['checkbox', 'radio', 'menuitemcheckbox', 'menuitemradio']);
/** Their name is content, of which some words may be meant. */
export const PLAIN_TEXT = new Set(['text', 'paragraph', 'heading', 'img', 'canvas']);
