// Runs steps one after another: a single tool's one step, a list, or those that a script asks for.

import type { App } from '../app/app.ts';
import type { Call } from '../core/call.ts';
import { DeskhandError, explain, outcomeOf, sentWith } from '../core/error.ts';
import type { ZonedLine } from '../elements/budget.ts';
import type { Driver } from './driver.ts';
import { type Followed, linesOf, RecentSteps } from './recent.ts';
import type { BatchResult, Effect, StepResult } from './result.ts';
import { isReading, type Step } from './step.ts';
import { Variables } from './variables.ts';

/** How a list or a script ended. The runner adds the steps' results and the changes. */
export type Ending = Omit<BatchResult, 'steps' | 'changes'>;

export class Runner {
  readonly call: Call;
  readonly driver: Driver;
  readonly app: App;
  /** Set when the readings go to a file, so that none is cut to fit an answer. */
  readsWhole = false;
  readonly #variables: Variables;
  readonly #recent: RecentSteps;
  readonly #results: StepResult[] = [];
  /** Takes what followed the last step that was recorded. */
  #recordFollowed: ((followed: Followed) => void) | undefined;

  constructor(driver: Driver, call: Call, app: App) {
    this.call = call;
    this.driver = driver;
    this.app = app;
    this.#variables = new Variables(app.secrets);
    this.#recent = app.use(RecentSteps);
  }

  /** Runs the steps until one fails. If any is malformed, none runs. */
  async runList(steps: Step[]): Promise<Ending> {
    for (const [index, step] of steps.entries()) {
      try {
        this.driver.check(step);
      } catch (error) {
        throw new DeskhandError('bad_argument', `Step ${index + 1}: ${explain(error)}`, 'No step was run.');
      }
    }
    for (const [index, step] of steps.entries()) {
      const result = await this.run(step);
      if (result.outcome !== 'done') return { stoppedAt: result, notRun: steps.length - index - 1 };
    }
    return { notRun: 0 };
  }

  /** Never throws: a failure is a result. With `whole`, a reading is handed over uncut, and is not kept. */
  async run(step: Step, whole = false): Promise<StepResult> {
    const { call } = this;
    const number = this.#results.length + 1;
    call.beginStep();
    try {
      const effect = await this.#perform(step, whole);
      const result = { number, step, sent: call.sentInStep, outcome: 'done', effect } as const;
      this.#results.push(whole ? { ...result, effect: withoutValue(effect) } : result);
      return result;
    } catch (error) {
      const sent = sentWith(error, call.sentInStep);
      call.recordInput(sent);
      const result = { number, step, sent, outcome: outcomeOf(error, sent), error };
      this.#results.push(result);
      return result;
    }
  }

  /** Waits for what the steps started, and gathers the result. What was done is kept, whatever goes wrong here. */
  async finish(ending: Ending): Promise<BatchResult> {
    const batch = { ...ending, steps: this.#results, changes: [] };
    const last = this.#results.at(-1);
    // A reading at the end has already said how things are.
    if (!last || (last.outcome === 'done' && isReading(last.step))) return batch;
    const failed = ending.stoppedAt ?? ending.error;
    if (failed && this.call.sent === 'no' && this.#results.length === 1) return batch;
    try {
      const changes = await this.driver.observe();
      this.#endRecording(linesOf(changes));
      return { ...batch, changes };
    } catch (error) {
      return failed ? batch : { ...batch, error: { stage: 'settle', error } };
    }
  }

  async #perform(given: Step, whole: boolean): Promise<Effect> {
    const { driver } = this;
    const step = this.#variables.fillIn(given);
    this.call.deadline.check();
    driver.check(step);
    await driver.settleBefore(step).finally(() => this.#endRecording());
    const place = driver.place();
    const effect = await driver.perform(step, whole || this.readsWhole || step.as !== undefined);
    if (step.as !== undefined && effect.kind === 'read') this.#variables.set(step.as, effect.value);
    // A reading matters to a flow only if it is named.
    if (!isReading(step) || step.as !== undefined)
      this.#recordFollowed = this.#recent.add(
        given,
        step.as === undefined ? withoutValue(effect) : effect,
        place ?? driver.place(),
      );
    return effect;
  }

  #endRecording(lines?: ZonedLine[]): void {
    const events = this.driver.takeEvents();
    this.#recordFollowed?.({ place: this.driver.place(), events, lines });
    this.#recordFollowed = undefined;
  }
}

function withoutValue(effect: Effect): Effect {
  return effect.kind === 'read' ? { ...effect, value: undefined } : effect;
}
