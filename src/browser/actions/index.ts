// What the tools call. They load it on first use.
import type { Answer, Call } from '../../core/call.ts';
import { answerBatch, answerStep, type BatchRequest, REPORT_MS, runOne } from '../../steps/answer.ts';
import { Runner } from '../../steps/runner.ts';
import type { Step, StepLanguage } from '../../steps/step.ts';
import { leadWithLateResults } from '../tabs/late-results.ts';
import type { Tab } from '../tabs/tab.ts';
import { type DriverOptions, PageDriver } from './driver.ts';

export { extract } from '../reading/extract.ts';
export { screenshot } from '../reading/screenshot.ts';
export { snapshot } from '../reading/snapshot.ts';
export { dropLateChanges } from '../tabs/late-results.ts';
export { describeScript, describeSteps } from './intent.ts';

export async function withRunner<T>(
  tab: Tab,
  call: Call,
  options: DriverOptions,
  work: (runner: Runner) => Promise<T>,
) {
  using driver = new PageDriver(tab, call, options);
  return await work(new Runner(driver, call, tab.app));
}

/** Runs one step, and answers with what was done and what changed. */
export async function runStep(
  tab: Tab,
  step: Step,
  call: Call,
  options: DriverOptions = {},
): Promise<{ text: string }> {
  const { text } = await withRunner(tab, call, options, (runner) => answerStep(runner, step));
  return { text: leadWithLateResults(text, call) };
}

/** Runs one step that reads, and gives the value alone. */
export async function readStep(tab: Tab, step: Step, call: Call): Promise<unknown> {
  const { effect } = await withRunner(tab, call, { observe: false }, (runner) => runOne(runner, step));
  return effect.kind === 'read' ? effect.value : null;
}

export async function runBatch(
  tab: Tab,
  request: BatchRequest & DriverOptions,
  language: StepLanguage,
  call: Call,
): Promise<Answer> {
  using deadline = call.deadline.within(call.deadline.remaining - REPORT_MS);
  return await withRunner(tab, call.withDeadline(deadline), request, (runner) =>
    answerBatch(runner, request, language),
  );
}
