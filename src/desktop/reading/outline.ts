import { centerOf, type Rect } from '../../pictures/bitmap.ts';
import type { Control } from '../backend.ts';

/** A control that is worth a line, as the agent is shown it. */
export interface Entry {
  control: Control;
  role: string;
  name: string;
  children: Entry[];
}

const DECORATION = new Set(['separator', 'scrollbar']);
/** Boxes for layout. They get a line only where they have a name. */
const BOXES = new Set(['generic', 'group', 'paragraph', 'canvas', 'img', 'region', 'window', 'application', 'none']);
/** These hold others and are not clicked themselves. */
const HOLDERS = new Set([
  'menubar',
  'menu',
  'toolbar',
  'tablist',
  'status',
  'dialog',
  'alert',
  'tooltip',
  'group',
  'radiogroup',
]);
/** These hold others too, and have a ref to be scrolled by. */
const SCROLLERS = new Set(['list', 'listbox', 'table', 'grid', 'tree', 'treegrid', 'document']);
const FIELDS = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider', 'switch', 'progressbar']);
const CELLS = new Set(['cell', 'gridcell', 'treeitem', 'columnheader']);

export function hasRef({ role }: Entry): boolean {
  return role !== 'text' && !HOLDERS.has(role);
}

/** Whether its name is the label of something that can be clicked, and not the title of a part of the window. */
export function isTarget({ role }: Entry): boolean {
  return !HOLDERS.has(role) && !SCROLLERS.has(role);
}

export function everyEntry(entries: Entry[]): Entry[] {
  return entries.flatMap((entry) => [entry, ...everyEntry(entry.children)]);
}

/** The tree without what says nothing: layout, decoration, and labels that repeat a control's name. */
export function outline(controls: Control[]): Entry[] {
  let next = 0;
  const level = (depth: number): Entry[] => {
    const entries: Entry[] = [];
    for (let control = controls[next]; control && control.depth >= depth; control = controls[next]) {
      next++;
      entries.push(...distil(control, level(control.depth + 1)));
    }
    return withRows(withLabels(entries));
  };
  return level(0);
}

function distil(control: Control, inside: Entry[]): Entry[] {
  if (DECORATION.has(control.role)) return [];
  let name = tidy(control.name);
  let children = inside.filter((child) => !repeats(child, name) && !repeats(child, control.value ?? ''));
  let { role } = control;
  if (role === 'paragraph') children = joinedText(children);
  if (BOXES.has(role) || role === 'text') {
    if (name === '') return children;
    if (role !== 'img' && role !== 'canvas') role = children.length > 0 && role !== 'text' ? 'group' : 'text';
  }
  const entry = { control, role, name, children };
  if (!isTarget(entry))
    return children.length > 0 || SCROLLERS.has(role) ? [entry] : name ? [{ ...entry, role: 'text' }] : [];

  const [first, ...rest] = children;
  if (name === '' && first && !FIELDS.has(role) && role !== 'row') {
    // A button around a button, a cell around a cell, and a page whose tab is not drawn are one thing too many.
    if (first.role === role || (role === 'cell' && first.role !== 'text')) return children;
    if (first.role === 'text') [name, children] = [first.name, rest];
  }
  if (children.length === 1 && first?.role === role && first.name === name) return children;
  const blank = name === '' && children.length === 0 && !control.states.includes('checked');
  return blank && (CELLS.has(role) || role === 'row') ? [] : [{ control, role, name, children }];
}

function tidy(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

function repeats({ role, name, children }: Entry, text: string): boolean {
  return (role === 'text' || role === 'img') && children.length === 0 && text.includes(name);
}

/** A sentence that changes its style comes in pieces. */
function joinedText(entries: Entry[]): Entry[] {
  return entries.reduce<Entry[]>((joined, entry) => {
    const last = joined.at(-1);
    if (last?.role !== 'text' || entry.role !== 'text') joined.push(entry);
    else last.name = `${last.name}${/^[.,;:!?)]/.test(entry.name) ? '' : ' '}${entry.name}`;
    return joined;
  }, []);
}

/** A label just before a field is that field's name, and needs no line of its own. */
function withLabels(entries: Entry[]): Entry[] {
  return entries.filter((label, at) => {
    const field = entries[at + 1];
    if (label.role !== 'text' || !field || !FIELDS.has(field.role)) return true;
    if (field.name === '' && level(label.control.rect, field.control.rect)) field.name = label.name;
    return field.name.replace(/:$/, '') !== label.name.replace(/:$/, '');
  });
}

/** Toolkits list a table's cells with no rows. The first of each row then holds the others. */
function withRows(entries: Entry[]): Entry[] {
  let first: Entry | undefined;
  return entries.filter((entry) => {
    const isCell = CELLS.has(entry.role) && entry.role !== 'columnheader';
    if (isCell && first && level(first.control.rect, entry.control.rect)) {
      first.children.push(entry);
      return false;
    }
    first = isCell ? entry : undefined;
    return true;
  });
}

function level(a: Rect, b: Rect): boolean {
  return Math.abs(centerOf(a).y - centerOf(b).y) <= Math.min(a.height, b.height) / 2 && a.x < b.x;
}
