import type { Call } from '../../core/call.ts';
import { codeOf, DeskhandError, explain } from '../../core/error.ts';
import type { Tab } from '../tabs/tab.ts';
import { Action } from './page-action.ts';
import { checkStep, type Step, type StepResult, Steps } from './steps.ts';

/** Kept back from the call's time, so that a run that is too long can still say how far it got. */
const REPORT_MS = 2000;

export async function exec(
  tab: Tab,
  request: { steps?: Step[]; script?: string; snapshot?: boolean },
  outer: Call,
): Promise<StepResult[]> {
  const { steps: list, script } = request;
  if ((list === undefined) === (script === undefined))
    throw new DeskhandError('bad_argument', 'Give either steps or script.');
  for (const [index, step] of list?.entries() ?? []) {
    try {
      checkStep(step);
    } catch (error) {
      throw new DeskhandError('bad_argument', `Step ${index + 1}: ${explain(error)}`, 'No step was run.');
    }
  }
  using deadline = outer.deadline.within(outer.deadline.remaining - REPORT_MS);
  const call = outer.withDeadline(deadline);
  using action = new Action(tab, call, request);
  const steps = new Steps(action);
  try {
    if (script !== undefined) await (await import('./script.ts')).runScript(script, steps, deadline);
    await steps.runAll(list ?? []);
    const { results } = steps;
    if (results.at(-1)?.success === false)
      call.notices.push(`Stopped: step ${results.length}${list ? ` of ${list.length}` : ''} failed.`);
    // A reading at the end has said how the page is.
    const read =
      /^(snapshot|extract)$/.test(results.findLast(({ op }) => op !== 'return')?.op ?? '') && results.at(-1)?.success;
    if (!read) call.notices.push(...(await action.outcome()));
  } catch (error) {
    if (codeOf(error) !== 'timeout') throw error;
  }
  return steps.results;
}
