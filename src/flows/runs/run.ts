// Runs a flow's rows one after another, and keeps the journal.
import { join } from 'node:path';
import type { App } from '../../app/app.ts';
import { replaceFile } from '../../core/atomic-write.ts';
import type { Answer, Call, Picture } from '../../core/call.ts';
import { explain } from '../../core/error.ts';
import { quote } from '../../core/text.ts';
import { type RowFailure, RowReplay } from '../replay/row.ts';
import { Surfaces } from '../replay/surfaces.ts';
import { Journal, type RowRecord } from './journal.ts';
import { lockRuns } from './lock.ts';
import { digestOf, type Plan, type PlannedRow, pendingRows, planRun, type RunRequest } from './plan.ts';
import { outputFolder, type Summary, writeResults } from './results.ts';

/** Kept back from a call's time, for the evidence of a failure and the results. */
const REPORT_MS = 4000;
/** A row is begun only if there is time for this many of the slowest so far, since one that is cut short is lost. */
const ROW_MARGIN = 2.5;
/** With `keep_going`, this many failures on end mean that the fault is not in the rows. */
const MAX_FAILURES_ON_END = 5;

/** A person at a terminal, who watches the run. */
export interface Watcher {
  progress(finished: number, total: number): void;
  /** Gives the function that closes a run whose rows are all done, to be called once the person has been told. */
  whenTold(close: () => void): void;
}

export interface RunOutcome extends Summary {
  stopped?: { row: number } & Pick<RowRecord, 'step' | 'outcome' | 'error'>;
}

interface Stop {
  row: PlannedRow;
  record: RowRecord;
  snapshot?: string;
  picture?: Picture;
}

export class FlowRuns {
  readonly #app: App;
  #watcher: Watcher | undefined;

  constructor(app: App) {
    this.#app = app;
  }

  watch(watcher: Watcher): void {
    this.#watcher = watcher;
  }

  async run(request: RunRequest, call: Call): Promise<Answer> {
    const app = this.#app;
    const first = await planRun(app, request);
    using _lock = lockRuns(app.settings, first.header);
    // Another process may have run some rows before the lock was taken.
    const plan = await planRun(app, request);
    using journal = plan.earlier ?? (await Journal.create(app.settings, plan.header));
    call.recordTarget(`the flow ${quote(plan.flow.name)}, run ${journal.id}`);
    if (plan.earlier && request.run === undefined)
      call.notices.push(
        'This goes on with an unfinished run on these rows. again:true starts a new one, with every row.',
      );
    const stop = await new Run(app, plan, journal, call).rows(request, this.#watcher);
    const summary = await writeResults(app, plan, journal);
    journal[Symbol.dispose]();
    if (summary.done === plan.rows.length && !call.deadline.signal.aborted) {
      if (this.#watcher) this.#watcher.whenTold(() => journal.close());
      else journal.close();
    }
    return answerFor(summary, stop, call);
  }
}

class Run {
  readonly #app: App;
  readonly #plan: Plan;
  readonly #journal: Journal;
  readonly #call: Call;

  constructor(app: App, plan: Plan, journal: Journal, call: Call) {
    this.#app = app;
    this.#plan = plan;
    this.#journal = journal;
    this.#call = call;
  }

  /** Gives the last row that failed, if any did. */
  async rows({ keep_going }: RunRequest, watcher: Watcher | undefined): Promise<Stop | undefined> {
    const call = this.#call;
    const pending = pendingRows(this.#plan, this.#journal);
    using deadline = call.deadline.within(call.deadline.remaining - REPORT_MS);
    const surfaces = new Surfaces(this.#app, this.#plan.header.profile);
    let [slowestMs, failuresOnEnd] = [0, 0];
    let stop: Stop | undefined;
    watcher?.progress(0, pending.length);
    for (const [at, row] of pending.entries()) {
      if (deadline.signal.aborted || deadline.remaining < slowestMs * ROW_MARGIN) break;
      const started = performance.now();
      const failure = await this.#runRow(row, surfaces, call.withDeadline(deadline));
      slowestMs = Math.max(slowestMs, performance.now() - started);
      watcher?.progress(at + 1, pending.length);
      stop = failure ?? stop;
      failuresOnEnd = failure ? failuresOnEnd + 1 : 0;
      if (failuresOnEnd >= (keep_going ? MAX_FAILURES_ON_END : 1)) break;
    }
    if (!stop) await surfaces.endRow();
    return stop;
  }

  async #runRow(row: PlannedRow, surfaces: Surfaces, call: Call): Promise<Stop | undefined> {
    const { secrets } = this.#app;
    const journal = this.#journal;
    const replay = new RowReplay(this.#plan.flow, row.values, surfaces, secrets, call);
    const announce = (step: number) => journal.append({ row: row.key, outcome: 'unconfirmed', step });
    await surfaces.endRow();
    const failure = await replay.run(announce, journal.last?.url);
    const values = Object.fromEntries([...replay.readings].map(([name, value]) => [name, secrets.redact(value)]));
    if (!failure) return void journal.append({ row: row.key, outcome: 'done', values });
    // The row was interrupted before it had written anything, so it is as good as new.
    if (call.deadline.signal.aborted && !failure.sent)
      return void journal.append({ row: row.key, outcome: 'not run', url: surfaces.url });
    const record = { ...this.#recordOf(row, failure), values, url: surfaces.url };
    journal.append(record);
    const evidence = await this.#evidence(surfaces, row);
    if (evidence.file) journal.append({ ...record, picture: evidence.file });
    return { row, record, ...evidence };
  }

  #recordOf({ key }: PlannedRow, { step, error, sent, outcome }: RowFailure): RowRecord {
    return {
      row: key,
      outcome: sent && outcome === 'unconfirmed' ? 'unconfirmed' : 'failed',
      step,
      unsent: !sent || undefined,
      error: this.#app.secrets.redact(explain(error)),
      flow: digestOf(this.#plan.flow.steps),
    };
  }

  async #evidence(surfaces: Surfaces, { number }: PlannedRow) {
    using deadline = this.#call.deadline.within(Math.min(this.#call.deadline.remaining - REPORT_MS / 4, 10_000));
    const { snapshot, picture } = await surfaces.evidence(this.#call.forPart(deadline));
    // A password that was typed is masked on its own site.
    if (surfaces.url) this.#call.recordPage(surfaces.url);
    const file = picture && `row-${number}.${picture.mimeType.replace('image/', '')}`;
    if (picture && file) await replaceFile(join(outputFolder(this.#app, this.#journal), file), picture.data);
    return { snapshot, picture, file };
  }
}

function answerFor(summary: Summary, stop: Stop | undefined, call: Call): Answer {
  const { failed, unconfirmed, remaining } = summary;
  if (unconfirmed)
    call.notices.push(
      `${unconfirmed} of the failed rows may have been sent. A person must check those; they are never run again.`,
    );
  if (remaining > 0) call.notices.push('To go on, call again with this run.');
  if (!stop) return { json: summary, failure: failed > 0 && remaining === 0 ? 'failed in some rows' : undefined };
  const { row, record, snapshot, picture } = stop;
  const { outcome, step, error, unsent } = record;
  call.notices.push(
    unsent
      ? 'Nothing of this row was sent, so going on tries it again. To mend the step, do it by hand and call flow_save with replace and this row as inputs.'
      : 'This row may have been sent, so going on leaves it out.',
    ...(snapshot ? [snapshot] : []),
  );
  const json: RunOutcome = { ...summary, stopped: { row: row.number, step, outcome, error } };
  return { json, picture, failure: `${outcome} at row ${row.number}, step ${step}` };
}
