// What the tools and flows call. They load it on first use.
import type { App } from '../../app/app.ts';
import type { Answer, Call, Intent } from '../../core/call.ts';
import { batchIntent, type PlannedStep } from '../../policy/approval.ts';
import { answerBatch, answerStep, type BatchRequest, REPORT_MS } from '../../steps/answer.ts';
import { DESKTOP_STEPS } from '../../steps/desktop/language.ts';
import { Runner } from '../../steps/runner.ts';
import type { Step } from '../../steps/step.ts';
import { Desktop } from '../desktop.ts';
import { Batch, type BatchOptions } from './batch/batch.ts';
import { checkStep, DesktopDriver } from './driver.ts';
import { planSteps, scriptIntent } from './intents.ts';

export { launchKey, programKey } from './places.ts';
export { DESKTOP_STEPS };

/** No other call, and no other Deskhand, sends input until `work` has ended. */
export function withRunner<T>(
  app: App,
  call: Call,
  options: BatchOptions,
  work: (runner: Runner) => Promise<T>,
): Promise<T> {
  return app.use(Desktop).run(call, (desktop) => {
    const run = async () => {
      using batch = await Batch.start(desktop, options);
      return await work(new Runner(new DesktopDriver(batch), call, app));
    };
    return options.background ? run() : desktop.withInputLock(run);
  });
}

/** Runs one step, and answers with what was done and what changed. */
export function runStep(app: App, call: Call, step: Step, options: BatchOptions): Promise<Answer> {
  checkStep(step);
  return withRunner(app, call, options, (runner) => answerStep(runner, step));
}

export async function runBatch(app: App, call: Call, request: BatchRequest & BatchOptions): Promise<Answer> {
  using deadline = call.deadline.within(call.deadline.remaining - REPORT_MS);
  return await withRunner(app, call.withDeadline(deadline), request, (runner) =>
    answerBatch(runner, request, DESKTOP_STEPS),
  );
}

/** One entry for each step, with the window where it happens. */
export function describeSteps(app: App, call: Call, steps: Step[], options: BatchOptions): Promise<PlannedStep[]> {
  for (const step of steps) checkStep(step);
  return app.use(Desktop).inspect(call, async (desktop) => planSteps(await Batch.start(desktop, options), steps));
}

export async function intentOf(app: App, call: Call, request: BatchRequest & BatchOptions): Promise<Intent> {
  const { steps, script = '' } = request;
  if (steps) return batchIntent(await describeSteps(app, call, steps, request));
  return app.use(Desktop).inspect(call, async (desktop) => scriptIntent(await Batch.start(desktop, request), script));
}
