// Acts on controls without the pointer or the keyboard, and lists the items that can be chosen.
import type { ControlValue, Item } from '../accessibility.ts';
import type { Accessible } from './accessible.ts';
import { ariaRole, stateNames } from './roles.ts';
import { isToggle } from './tree/content.ts';

/** The toolkits' names for what a click does, best first. */
const CLICK_ACTIONS = [
  'click',
  'press',
  'toggle',
  'check',
  'uncheck',
  'showmenu',
  'open',
  'jump',
  'select',
  'activate',
  'dodefault',
];
/** A click selects these. Their own action may be that of a double click. */
const SELECTED_BY_CLICK = new Set(['tab', 'cell', 'listitem', 'treeitem']);
/** Their action is that of Enter. */
const TEXT_FIELDS = new Set(['textbox', 'spinbutton']);
const OPTION_ROLES = /^(menuitem|listitem|cell|treeitem)/;
const MAX_ITEMS = 10_000;
/** A drop-down list keeps its options in a menu or list, which may lie in a window and a scroller. */
const MAX_OPTION_DEPTH = 4;

export async function invoke(accessible: Accessible): Promise<boolean> {
  const [number, states] = await Promise.all([accessible.role(), accessible.states()]);
  const role = ariaRole(number);
  if (number === 0 || TEXT_FIELDS.has(role) || stateNames(number, states).includes('disabled')) return false;
  if (SELECTED_BY_CLICK.has(role) && !(await isToggle(accessible))) {
    if (states.has('selected') || (await select(accessible))) return true;
    if (!accessible.program.qt && role === 'cell') return false;
  }
  return doClickAction(accessible);
}

export async function setValue(accessible: Accessible, value: ControlValue, options: Accessible[]): Promise<boolean> {
  switch (value.kind) {
    case 'text':
      return (await accessible.implements('EditableText')) && accessible.setText(value.text);
    case 'number':
      return (await accessible.implements('Value')) && accessible.setValue(value.number);
    case 'checked': {
      const states = await accessible.states();
      return (states.has('checked') || states.has('pressed')) === value.checked || invoke(accessible);
    }
    case 'option':
      return options[0] !== undefined && choose(accessible, options[0]);
    case 'selection':
      return selectOnly(accessible, options);
  }
}

/** The options of a drop-down list or a list. */
export async function optionsOf(holder: Accessible, depth = 0): Promise<Item[]> {
  const children = await listedChildren(holder);
  const optionOf = async (child: Accessible, index: number): Promise<Item> => {
    const item = await itemOf(child);
    const inRow = item.role === 'cell' && item.states.includes('selected');
    return inRow ? { ...item, row: await holder.rowOfChild(index) } : item;
  };
  const items = await Promise.all(children.map(optionOf));
  const options = items.filter(({ role, submenu }) => OPTION_ROLES.test(role) && !submenu);
  if (options.length > 0 || depth === MAX_OPTION_DEPTH) return options;
  return (await Promise.all(children.map((child) => optionsOf(child, depth + 1)))).flat();
}

/** The items of a menu bar, or of the menu that an item opens. */
export async function menuItemsOf(holder: Accessible): Promise<Item[]> {
  const children = await listedChildren(holder);
  const [only] = children;
  // In GTK 3 the item that opens a menu is that menu. Elsewhere the menu is its only child.
  const [own, inner] = await Promise.all([holder.role(), only?.role()]);
  if (only && children.length === 1 && ariaRole(own) === 'menuitem' && ariaRole(inner ?? 0) === 'menu') {
    return menuItemsOf(only);
  }
  // Qt calls every item of a closed menu invisible.
  const offered = async (child: Accessible) => child.program.qt || (await child.states()).has('visible');
  const items = await Promise.all(children.map(async (child) => ((await offered(child)) ? itemOf(child) : undefined)));
  return items
    .filter((item) => item !== undefined)
    .filter(({ role, name }) => role.startsWith('menuitem') && name !== '');
}

async function itemOf(accessible: Accessible): Promise<Item> {
  const [number, name, states, count] = await Promise.all([
    accessible.role(),
    accessible.text('Name'),
    accessible.states(),
    accessible.childCount(),
  ]);
  const role = ariaRole(number);
  const submenu = role === 'menu' || (role === 'menuitem' && count > 0);
  return {
    id: accessible.id,
    role: role === 'menu' ? 'menuitem' : role,
    name: name || (count > 0 && !submenu && OPTION_ROLES.test(role) ? await labelInside(accessible) : ''),
    states: stateNames(number, states),
    submenu,
  };
}

async function labelInside(accessible: Accessible): Promise<string> {
  for (const child of await listedChildren(accessible)) {
    const name = (await child.text('Name')) || (await labelInside(child));
    if (name) return name;
  }
  return '';
}

async function listedChildren(accessible: Accessible): Promise<Accessible[]> {
  return (await accessible.childCount()) > MAX_ITEMS ? [] : accessible.children();
}

async function choose(holder: Accessible, option: Accessible): Promise<boolean> {
  if (ariaRole(await holder.role()) !== 'combobox') return invoke(option);
  // In Qt that would mark the option in the closed list, and not choose it.
  if (holder.program.qt) return false;
  if (!(await holder.implements('Selection'))) return doClickAction(option);
  return holder.selectChild((await option.indexInParent()) ?? -1);
}

async function doClickAction(accessible: Accessible): Promise<boolean> {
  const actions = await accessible.actions();
  const best = CLICK_ACTIONS.find((name) => actions.includes(name));
  // LibreOffice and Chromium leave some default actions unnamed.
  const index = best ? actions.indexOf(best) : actions.indexOf('');
  return index >= 0 && accessible.doAction(index);
}

/** Makes it the one selected item of its list, table or tab list. */
async function select(item: Accessible): Promise<boolean> {
  const parent = await item.parent();
  if (!parent) return false;
  // A GTK cell may lie in another, which holds the parts of one column.
  return ariaRole(await parent.role()) === 'cell' ? select(parent) : selectOnly(parent, [item]);
}

/** Makes these the only selected children of a list, table or tab list. */
async function selectOnly(list: Accessible, items: Accessible[]): Promise<boolean> {
  const parents = await Promise.all(items.map((item) => item.parent()));
  if (parents.some((parent) => parent?.id !== list.id) || !(await list.implements('Selection'))) return false;
  await list.clearSelection();
  for (const item of items) if (!(await addToSelection(list, item))) return false;
  return true;
}

async function addToSelection(list: Accessible, item: Accessible): Promise<boolean> {
  const index = await item.indexInParent();
  if (index === undefined) return false;
  if (await list.selectChild(index)) return true;
  const row = (await list.implements('Table')) ? await list.rowOfChild(index) : undefined;
  return row !== undefined && row >= 0 && list.selectRow(row);
}
