// Qt lists only cells as the children of a table. The widgets on it, a cell's editor or a filter box, have no path from
// the root, but Qt numbers all its objects in order, so they can be found by their numbers.
import { Accessible, type Program } from '../accessible.ts';
import { ariaRole } from '../roles.ts';
import { sequence } from '../table.ts';

const PATH = '/org/a11y/atspi/accessible/';
const FIRST_NUMBER = 2 ** 31;
/** The search ends after this many unused numbers beyond the highest that is known. */
const BATCH = 64;
/** More objects than this since the last search are cells that were read, and are skipped. */
const MAX_SEARCHED = 5000;
const WIDGET_ROLES = new Set(['textbox', 'combobox', 'spinbutton', 'checkbox', 'button']);
/** A widget lies on the table's viewport or header, or on a box there. */
const MAX_LEVELS = 3;
const TABLE_ROLES = new Set(['table', 'tree', 'list']);

interface Search {
  next: number;
  /** By the id of their table. */
  widgets: Map<string, Accessible[]>;
  running: Promise<unknown>;
}

const searches = new WeakMap<Program, Search>();

/** The widgets that lie on a Qt table. `known` are objects of that program that are likely to be recent. */
export async function widgetsOn(table: Accessible, known: Accessible[]): Promise<Accessible[]> {
  const search = searches.get(table.program) ?? { next: FIRST_NUMBER, widgets: new Map(), running: Promise.resolve() };
  searches.set(table.program, search);
  const highest = [table, ...known].reduce((most, { path }) => Math.max(most, Number(path.slice(PATH.length)) || 0), 0);
  const done = search.running.then(() => searchOn(search, table, highest));
  search.running = done.catch(() => {});
  await done;
  const widgets: Accessible[] = search.widgets.get(table.id) ?? [];
  const roles = await Promise.all(widgets.map((widget) => widget.role()));
  const alive = widgets.filter((_, at) => roles[at] !== 0);
  search.widgets.set(table.id, alive);
  return alive;
}

async function searchOn(search: Search, { program, owner }: Accessible, highest: number): Promise<void> {
  if (search.next > FIRST_NUMBER) search.next = Math.max(search.next, highest - MAX_SEARCHED);
  for (let from = search.next, found = true; found; ) {
    const numbers = sequence(from, Math.min(Math.max(0, highest - from), MAX_SEARCHED) + BATCH);
    const objects = numbers.map((number) => new Accessible(program, owner, PATH + number));
    const roles = await Promise.all(objects.map((each) => each.role()));
    for (const [table, widget] of await onTables(
      objects.filter((_, at) => WIDGET_ROLES.has(ariaRole(roles[at] ?? 0))),
    )) {
      search.widgets.set(table, [...(search.widgets.get(table) ?? []), widget]);
    }
    const last = roles.findLastIndex(Boolean);
    if (last >= 0) search.next = from + last + 1;
    from += numbers.length;
    found = from <= highest || last >= numbers.length - BATCH;
  }
}

async function onTables(widgets: Accessible[]): Promise<[table: string, widget: Accessible][]> {
  const tableUnder = async (widget: Accessible): Promise<[string, Accessible][]> => {
    let holder = await widget.parent();
    for (let level = 0; holder && level < MAX_LEVELS; level++, holder = await holder.parent()) {
      const role = ariaRole(await holder.role());
      if (TABLE_ROLES.has(role)) return [[holder.id, widget]];
      if (WIDGET_ROLES.has(role)) break;
    }
    return [];
  };
  return (await Promise.all(widgets.map(tableUnder))).flat();
}
