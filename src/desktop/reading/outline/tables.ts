// Toolkits list a table's headers, cells and fields side by side. This gives them rows and columns.
import { centerOf, contains } from '../../../core/geometry.ts';
import { isSameRow } from '../../../elements/table.ts';
import { area } from '../../../perception/layout/boxes.ts';
import { FIELDS } from '../roles.ts';
import type { Entry } from './entry.ts';

/** An empty cell in one of these states has something to say: Qt tells a tick in no other way. */
const TELLING = /^(checked|mixed|focused)$/;

export function isEmptyCell({ role, name, children, control }: Entry): boolean {
  return /^(cell|gridcell|treeitem)$/.test(role) && name === '' && !control.value && children.length === 0;
}

/** The first of each row holds the others. */
export function arrangeTable(entries: Entry[]): Pick<Entry, 'children' | 'blanks'> {
  const headers = entries.filter(({ role }) => role === 'columnheader');
  const headerBottom = headers[0] ? headers[0].control.rect.y + headers[0].control.rect.height : -Infinity;
  const children: Entry[] = [];
  const blanks: Entry[] = [];
  let first: Entry | undefined;
  for (const each of entries) {
    const { rect, states } = each.control;
    const onHeader = each.role === 'columnheader' || centerOf(rect).y < headerBottom;
    const entry = inColumn(each, headers, onHeader);
    if (isEmptyCell(entry) && !(entry.column && states.some((state) => TELLING.test(state)))) {
      if (entry.column) blanks.push(entry);
      continue;
    }
    const blank = blanks.at(-1)?.control.rect;
    entry.outOfPlace = isEmptyCell(entry) || (blank && isSameRow(blank, rect));
    if (first && !onHeader && isSameRow(first.control.rect, rect) && first.control.rect.x <= centerOf(rect).x) {
      first.children.push(entry);
      continue;
    }
    first = onHeader ? undefined : entry;
    children.push(entry);
  }
  return { children, blanks };
}

/** A field on a table, such as a filter box or a cell's editor, is named after its column. */
function inColumn(entry: Entry, headers: Entry[], onHeader: boolean): Entry {
  const { x } = centerOf(entry.control.rect);
  const title = headers.find(({ control: { rect } }) => contains(rect, { x, y: rect.y }))?.name;
  if (!title) return entry;
  if (FIELDS.has(entry.role)) return { ...entry, name: onHeader ? `${entry.name} ${title}`.trim() : title };
  return onHeader ? entry : { ...entry, column: title };
}

/** The panes of a split sheet, or its frozen rows and columns, are each a table. They become one, under the largest. */
export function withPanesJoined(entries: Entry[]): Entry[] {
  const panes = entries
    .filter(({ control }) => control.sheet)
    .sort((a, b) => area(b.control.rect) - area(a.control.rect));
  const [main] = panes;
  if (!main || panes.length === 1 || panes.some(({ name }) => name !== main.name)) return entries;
  const joined = {
    ...main,
    children: panes.flatMap(({ children }) => children),
    panes: panes.map(({ control }) => control.id),
  };
  return entries.flatMap((entry) => (entry === main ? joined : panes.includes(entry) ? [] : entry));
}
