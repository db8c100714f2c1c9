// From a tool's arguments to its answer, for any driver.
import type { Answer } from '../core/call.ts';
import { DeskhandError } from '../core/error.ts';
import { openOutput } from './output.ts';
import type { Effect } from './result.ts';
import type { Runner } from './runner.ts';
import { saveBatch } from './save-batch.ts';
import type { Step, StepLanguage } from './step.ts';
import { failureOf, summarise } from './text/batch.ts';
import { describeChange, describeEffect } from './text/step.ts';

/** Kept back from a batch's time, so that one that runs too long can still say how far it got. */
export const REPORT_MS = 2000;

/** A single tool is a batch of one. Its failure is thrown, with what changed among the notices. */
export async function runOne(runner: Runner, step: Step): Promise<{ effect: Effect; changes: string[] }> {
  const result = await runner.run(step);
  const batch = await runner.finish({ notRun: 0, stoppedAt: result.outcome === 'done' ? undefined : result });
  const changes = batch.changes.map(describeChange);
  if (result.outcome !== 'done') {
    runner.call.notices.push(...changes);
    throw result.error;
  }
  if (batch.error) throw batch.error.error;
  return { effect: result.effect, changes };
}

/** What was done in one line, and then what changed. */
export async function answerStep(runner: Runner, step: Step): Promise<{ text: string }> {
  const { effect, changes } = await runOne(runner, step);
  return { text: [describeEffect(effect), ...changes].filter(Boolean).join('\n') || 'Done.' };
}

export interface BatchRequest {
  /** The file that the result goes to. */
  path?: string;
  overwrite?: boolean;
  steps?: Step[];
  script?: string;
}

export async function answerBatch(runner: Runner, request: BatchRequest, language: StepLanguage): Promise<Answer> {
  const { steps, script } = request;
  if ((steps === undefined) === (script === undefined))
    throw new DeskhandError('bad_argument', 'Give either steps or script.');
  const { app, call } = runner;
  const file = request.path === undefined ? undefined : await openOutput(app.files, request.path, request.overwrite);
  runner.readsWhole = file !== undefined;
  const ending =
    script === undefined
      ? await runner.runList(steps ?? [])
      : await (await import('./script/engine.ts')).runScript(script, runner, language);
  const finished = await runner.finish(ending);
  const batch = file ? await saveBatch(finished, file, app.secrets, call) : finished;
  runner.call.notices.push(...batch.changes.map(describeChange));
  return { json: summarise(batch, runner.call.sent), failure: failureOf(batch, runner.call.sent) };
}
