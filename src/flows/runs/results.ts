// The files that a run leaves: its results as CSV, and a page for a person.
import { join } from 'node:path';
import type { App } from '../../app/app.ts';
import { replaceFile } from '../../core/atomic-write.ts';
import { homeFolder } from '../../core/settings/home.ts';
import { renderTable } from '../../elements/table-formats.ts';
import type { Journal } from './journal.ts';
import type { Plan } from './plan.ts';
import { renderReport } from './report.ts';

export interface Summary {
  run: string;
  done: number;
  /** The rows that were tried and are not done, the unconfirmed ones included. */
  failed: number;
  unconfirmed?: number;
  remaining: number;
  results: string;
  report: string;
}

const INTERRUPTED = 'The run was interrupted after this row may have been sent. Check it in the application.';

export function outputFolder({ settings }: App, { id }: Journal): string {
  return homeFolder(settings, 'output', 'flows', id);
}

export async function writeResults(app: App, { flow, rows }: Plan, journal: Journal): Promise<Summary> {
  const named = [...new Set(flow.steps.flatMap(({ as }) => as ?? []))];
  const records = rows.map(({ key }) => journal.recordOf(key));
  const lines = rows.map(({ number, values }, at) => {
    const { outcome = 'not run', step, error, values: read } = records[at] ?? {};
    const why = error ?? (outcome === 'unconfirmed' ? INTERRUPTED : '');
    const inputs = flow.inputs.map((name) => app.secrets.redact(values.get(name) ?? ''));
    return [
      String(number),
      ...inputs,
      ...named.map((name) => read?.[name] ?? ''),
      outcome,
      String(step ?? ''),
      why.replace(/\s*\n\s*/g, ' '),
    ];
  });
  const table = { header: ['row', ...flow.inputs, ...named, 'outcome', 'step', 'error'], rows: lines };
  const count = (...outcomes: string[]) =>
    records.filter((record) => outcomes.includes(record?.outcome ?? 'not run')).length;
  const folder = outputFolder(app, journal);
  const summary = {
    run: journal.id,
    done: count('done'),
    failed: count('failed', 'unconfirmed'),
    unconfirmed: count('unconfirmed') || undefined,
    remaining: count('not run'),
    results: join(folder, 'results.csv'),
    report: join(folder, 'report.html'),
  };
  const title = `${flow.name}: ${summary.done} done, ${summary.failed} failed, ${summary.remaining} not run`;
  await Promise.all([
    replaceFile(summary.results, renderTable(table, 'csv')),
    replaceFile(summary.report, await renderReport(title, table, records, folder)),
  ]);
  return summary;
}
