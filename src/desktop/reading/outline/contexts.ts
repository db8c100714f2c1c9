// What stands beside and around a control, by which `within` finds it again after its program has been restarted.
import { groupIntoRows } from '../../../elements/table.ts';
import { ITEMS, LISTS, PLAIN_TEXT } from '../roles.ts';
import type { Entry } from './entry.ts';

const MAX_ROW_TEXTS = 3;
const MAX_CONTEXTS = 2;
const MAX_CONTEXT_CHARS = 80;

interface Context {
  /** The other texts of its row. */
  row: string[];
  /** The names of what it lies in, innermost first. */
  around: string[];
  inList: boolean;
}

/** Sets each entry's `within`. Of controls with one role and name, each gets first what the others lack. */
export function addContexts(entries: Entry[]): void {
  const contexts = new Map<Entry, Context>();
  const visit = (siblings: Entry[], parent: Entry | undefined, outer: Context) => {
    const placed = siblings.map((entry) => ({ entry, rect: entry.control.rect }));
    for (const row of groupIntoRows(placed)) {
      // In a table the first cell of a row holds the others.
      const members = [
        ...(parent && outer.inList ? [parent] : []),
        ...row.flatMap(({ entry }) => [entry, ...(outer.inList ? entry.children : [])]),
      ];
      const texts = members.filter(identifies).slice(0, MAX_ROW_TEXTS + 1);
      for (const { entry } of row) {
        const context = { ...outer, row: texts.filter((each) => each !== entry).map(({ name }) => name) };
        contexts.set(entry, context);
        if (entry.control.sheet || entry.children.length === 0) continue;
        const titled =
          entry.name &&
          entry.name.length <= MAX_CONTEXT_CHARS &&
          !identifies(entry) &&
          !/^(document|menuitem)/.test(entry.role);
        const around = titled ? [entry.name, ...outer.around] : outer.around;
        visit([...entry.children, ...(entry.blanks ?? [])], entry, {
          row: [],
          around,
          inList: outer.inList || LISTS.has(entry.role),
        });
      }
    }
  };
  visit(entries, undefined, { row: [], around: [], inList: false });

  const namesakes = Map.groupBy(contexts.keys(), ({ name }) => name);
  const rarity = (text: string) => namesakes.get(text)?.length ?? 0;
  for (const twins of Map.groupBy(contexts, ([{ role, name }]) => `${role} ${name}`).values()) {
    const uses = Map.groupBy(
      twins.flatMap(([, { row, around }]) => [...new Set([...row, ...around])]),
      (text) => text,
    );
    for (const [entry, { row, around, inList }] of twins) {
      const ownRow = twins.length > 1 || (inList && !identifies(entry)) ? row : [];
      entry.byColumn = entry.column !== undefined && (entry.name === '' || row.includes(entry.name));
      const all = [...ownRow.toSorted((a, b) => rarity(a) - rarity(b)), ...around];
      const distinct = all.filter((text) => uses.get(text)?.length === 1);
      entry.within = (distinct.length > 0 ? distinct : all).slice(0, MAX_CONTEXTS);
    }
  }
}

function identifies({ role, name }: Entry): boolean {
  return name !== '' && name.length <= MAX_CONTEXT_CHARS && (ITEMS.has(role) || PLAIN_TEXT.has(role));
}
