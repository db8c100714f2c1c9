// Finds the one table that a request for rows means, in any frame, and reads it whole.
import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import type { TableReading } from '../../injected/extract/protocol.ts';
import { acrossNavigations, allDocuments, tryInDocument } from '../documents/frames.ts';
import type { Tab } from '../tabs/tab.ts';
import { scopeOf } from '../targets.ts';
import { pageLimits } from './content.ts';
import { loadAllRows } from './growing-table.ts';

/** A table is the page's main one if it has this many times the cells of all the others together. */
const DOMINANCE = 3;
const MAX_LISTED = 8;

/** Undefined if there is no table. Among several of a like size it does not guess. */
export function readMainTable(tab: Tab, selector: string | undefined, call: Call): Promise<TableReading | undefined> {
  const { documents } = tab;
  return acrossNavigations(async () => {
    const { document: scope, within } = await scopeOf(tab, selector, call);
    const frames = await Promise.all((within ?? []).slice(0, 1).map((id) => documents.inside({ document: scope, id })));
    const searched = within ? [frames[0] ?? scope] : allDocuments(documents);
    const perDocument = searched.map(async (document) => {
      const found = await tryInDocument(document, call, () =>
        document.call('tables', document === scope ? within : undefined),
      );
      return (found ?? []).map((table) => ({ ...table, document }));
    });
    const tables = (await Promise.all(perDocument))
      .flat()
      .filter(({ cells }) => cells > 0)
      .sort((a, b) => b.cells - a.cells);
    const [largest, ...others] = tables;
    if (!largest) return undefined;
    const list = (some: typeof tables) =>
      documents.render(some.slice(0, MAX_LISTED).map((table) => ({ ...table, role: 'table', depth: 0, zone: 'view' })));
    if (largest.cells < DOMINANCE * others.reduce((sum, { cells }) => sum + cells, 0))
      throw new DeskhandError(
        'ambiguous',
        `There are ${tables.length} tables:\n${list(tables)}`,
        'Pass the ref of one.',
      );
    if (others.length > 0) call.notices.push(`The largest table was read. There is also:\n${list(others)}`);
    const options = {
      within: largest.document === scope ? within : undefined,
      plain: true,
      ...pageLimits(Infinity, call),
    };
    const cause = await loadAllRows(tab, largest, options, call);
    const reading = await largest.document.call('table', largest.id, options, true);
    return cause ? { ...reading, missing: { cause, read: reading.table.rows.length } } : reading;
  });
}
