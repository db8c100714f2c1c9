// Simplifies a window's accessibility tree to the controls that a snapshot lists.
import type { Rect } from '../../core/geometry.ts';
import { isSameRow } from '../../elements/table.ts';
import { normalizeWhiteSpace } from '../../elements/text.ts';
import type { Control } from '../platform/accessibility.ts';
import type { Entry } from './outline/entry.ts';
import { arrangeTable, isEmptyCell, withPanesJoined } from './outline/tables.ts';
import { FIELDS, ITEMS, LISTS, TABLES } from './roles.ts';

export type { Entry };

const DECORATION = new Set(['separator', 'scrollbar']);
/** Boxes for layout. They get a line only where they have a name. */
const BOXES = new Set(['generic', 'group', 'paragraph', 'canvas', 'img', 'region', 'window', 'application', 'none']);
/** These hold others and are not clicked themselves. */
const CONTAINERS = new Set([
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
/** These hold others too, and are listed even when empty. */
const SCROLLERS = new Set([...LISTS, 'document']);
const CELLS = new Set(['cell', 'gridcell', 'treeitem', 'columnheader']);

export function onlyHolds(role: string): boolean {
  return CONTAINERS.has(role);
}

/** Whether its name is the label of something that can be clicked, and not the title of a part of the window. */
export function isTarget({ role }: Entry): boolean {
  return !CONTAINERS.has(role) && !SCROLLERS.has(role);
}

export function isRow(role: string, parentRole: string): boolean {
  return role === 'row' || TABLES.has(parentRole);
}

export function everyEntry(entries: Entry[]): Entry[] {
  return entries.flatMap((entry) => [entry, ...everyEntry(entry.children)]);
}

/** The tree without layout, decoration, and labels that repeat a control's name. */
export function outline(controls: Control[], title: string): Entry[] {
  let next = 0;
  const siblingsAt = (depth: number, around: string[], parent?: Control): Entry[] => {
    const entries: Entry[] = [];
    for (let control = controls[next]; control && control.depth >= depth; control = controls[next]) {
      next++;
      const titles = BOXES.has(control.role) && control.name ? [...around, normalizeWhiteSpace(control.name)] : around;
      const inside = siblingsAt(control.depth + 1, titles, control);
      entries.push(...(addsNothing(control, inside, title) ? inside : simplify(control, inside)));
    }
    // An empty cell of a row keeps the others in their places.
    const inTable = parent && (TABLES.has(parent.role) || (parent.role === 'row' && !entries.every(isEmptyCell)));
    return withPanesJoined(withLabels(inTable ? entries : entries.filter((entry) => !isEmptyCell(entry)), around));
  };
  return siblingsAt(0, []);
}

/** A box that is named after its window, the document around a sheet, or a nameless dialog that is docked. */
function addsNothing({ role, name, depth }: Control, inside: Entry[], title: string): boolean {
  if (role === 'document') return inside.some(({ control }) => control.sheet);
  return (BOXES.has(role) && name === title && inside.length > 0) || (role === 'dialog' && name === '' && depth > 0);
}

function simplify(control: Control, inside: Entry[]): Entry[] {
  const { role } = control;
  if (DECORATION.has(role)) return [];
  const name = shownName(control, inside);
  const isIcon = (child: Entry) => role === 'textbox' && child.role === 'img';
  const said = inside.filter(
    (child) => !repeats(child, name) && !repeats(child, control.value ?? '') && !isIcon(child),
  );
  if (TABLES.has(role) && !control.sheet) return [{ control, role, name, ...arrangeTable(said) }];
  const entry = { control, role, name, children: role === 'paragraph' ? joinedText(said) : said };
  const [only, second] = entry.children;
  // LibreOffice, for one, puts the name of a lone control on the box around it.
  if (/^(toolbar|group|generic)$/.test(role) && only && !only.name && (!second || isArrow(second, entry.children))) {
    const named = name && (only.role === 'button' || FIELDS.has(only.role));
    if (named) return [{ ...only, name }, ...(second ? [{ ...second, name: `${name} list` }] : [])];
  }
  if (role === 'combobox' && only?.role === 'textbox' && !second) return [withItsEntry(entry, only.control)];
  if (role === 'text' || BOXES.has(role)) return simplifyBox(entry);
  return isTarget(entry) ? simplifyTarget(entry) : simplifyContainer(entry);
}

/** A drop-down list that takes text has an entry inside, and needs only one line. */
function withItsEntry(box: Entry, { value, states }: Control): Entry {
  const all = [...new Set([...box.control.states, ...states.filter((state) => state === 'focused')])];
  return { ...box, control: { ...box.control, value, states: all }, children: [] };
}

/** Whether it is the button that opens the list of the field before it. */
function isArrow({ role, name, control }: Entry, siblings: Entry[]): boolean {
  return (
    siblings.length === 2 &&
    role === 'button' &&
    !name &&
    control.states.some((state) => /^(collapsed|expanded)$/.test(state))
  );
}

function shownName({ role, name }: Control, inside: Entry[]): string {
  // Qt names a list of tabs after the current one, and Chromium a list's item after its bullet.
  if (role === 'tablist' || /^[•◦▪]\s*$/.test(name)) return '';
  // GTK 4 leaves in the mark of an access key, which the label inside does not have.
  const unmarked = name.replace('_', '');
  return normalizeWhiteSpace(inside.some((child) => child.name === unmarked) ? unmarked : name);
}

function simplifyBox(entry: Entry): Entry[] {
  const { role, name, children } = entry;
  if (name === '') return children;
  if (role === 'img' || role === 'canvas') return [entry];
  // Of boxes that only hold one another, the innermost is named best.
  if (children.length === 1 && children[0]?.role === 'group') return children;
  return [{ ...entry, role: children.length === 0 || role === 'text' || role === 'paragraph' ? 'text' : 'group' }];
}

function simplifyContainer(entry: Entry): Entry[] {
  const { role, name, children } = entry;
  if (role === 'tablist' && !children.some((child) => child.role === 'tab')) return children;
  if (children.length > 0 || SCROLLERS.has(role)) return [entry];
  return name === '' ? [] : [{ ...entry, role: 'text' }];
}

function simplifyTarget(entry: Entry): Entry[] {
  const { role, name, children } = entry;
  const [first, ...rest] = children;
  const isInert = CELLS.has(role) || role === 'row' || entry.control.states.includes('disabled');
  if (!first) return isInert && name === '' && !entry.control.value && !isEmptyCell(entry) ? [] : [entry];
  // A button around a button, or a cell around its parts, needs only one line.
  if (first.role === role && rest.length === 0 && (name === '' || name === first.name)) return children;
  if (name !== '' || FIELDS.has(role) || role === 'row') return [entry];
  const label = children.find((child) => child.role !== 'img');
  if (label?.role === 'text' || label?.role === 'group') {
    // A list reuses its rows for other data, so the ref goes to the label.
    const control = ITEMS.has(role) ? { ...label.control, states: entry.control.states } : entry.control;
    return [
      {
        control,
        role,
        name: label.name,
        children: children.flatMap((child) => (child === label ? label.children : child)),
      },
    ];
  }
  return role === 'cell' ? children : [entry];
}

function repeats({ role, name, children }: Entry, text: string): boolean {
  return (role === 'text' || role === 'img') && children.length === 0 && text.includes(name);
}

/** A sentence that changes its style comes in pieces. A paragraph of nothing else is joined to no other. */
function joinedText(entries: Entry[]): Entry[] {
  const isPiece = (entry?: Entry) => entry?.role === 'text' && entry.control.role === 'text';
  const joined: Entry[] = [];
  for (const entry of entries) {
    const last = joined.at(-1);
    if (last && isPiece(last) && isPiece(entry))
      last.name += `${/^[.,;:!?)]/.test(entry.name) ? '' : ' '}${entry.name}`;
    else joined.push(entry);
  }
  const [only] = joined;
  return only && joined.length === 1 && isPiece(only)
    ? [{ ...only, control: { ...only.control, role: 'paragraph' } }]
    : joined;
}

/** A label just before a field is that field's name, and needs no line of its own. */
function withLabels(entries: Entry[], titlesAround: string[]): Entry[] {
  return entries.filter((label, at) => {
    const field = entries[at + 1];
    if (label.role !== 'text' || !field || !FIELDS.has(field.role)) return true;
    // Qt names a field that has no label of its own after the box that it is in.
    const unnamed = field.name === '' || titlesAround.includes(field.name);
    const [own, other] = [label.control.rect, field.control.rect];
    if (unnamed && (isLeftOf(own, other) || (/[:：]$/.test(label.name) && own.y < other.y))) field.name = label.name;
    return field.name.replace(/:$/, '') !== label.name.replace(/:$/, '');
  });
}

function isLeftOf(a: Rect, b: Rect): boolean {
  return isSameRow(a, b) && a.x < b.x;
}
