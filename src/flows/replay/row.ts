// Replays a flow's steps for one row.
import type { Call } from '../../core/call.ts';
import { DeskhandError, type Outcome, outcomeOf, sentWith } from '../../core/error.ts';
import { LIMITS } from '../../core/limits.ts';
import { clip, quote } from '../../core/text.ts';
import type { Secrets } from '../../policy/secrets.ts';
import type { Driver } from '../../steps/driver.ts';
import type { StepEvent } from '../../steps/events.ts';
import { Variables } from '../../steps/variables.ts';
import { actionOf, type Expectation, type Flow, type FlowStep } from '../format.ts';
import { mayWrite, onlyFillsIn } from '../writes.ts';
import type { Surfaces } from './surfaces.ts';
import { needsLines, requestsIn, verify } from './verify.ts';

export interface RowFailure {
  step: number;
  error: unknown;
  outcome: Exclude<Outcome, 'done'>;
  /** Whether anything that can store or send the row had gone out. */
  sent: boolean;
}

export class RowReplay {
  /** What the steps have named with `as`. */
  readonly readings = new Map<string, string>();
  readonly #steps: FlowStep[];
  readonly #variables: Variables;
  readonly #surfaces: Surfaces;
  readonly #call: Call;
  #at = 0;
  #sent = false;

  constructor(flow: Flow, values: Map<string, string>, surfaces: Surfaces, secrets: Secrets, call: Call) {
    this.#steps = flow.steps;
    this.#surfaces = surfaces;
    this.#call = call;
    this.#variables = new Variables(secrets);
    for (const [name, value] of values) this.#variables.set(name, value, flow.secret_inputs.includes(name));
  }

  /**
   * `announce` is called before each step that may be the row's first write. `abandonedUrl` is the page on which the
   * last row was left, if it was not finished.
   */
  async run(announce: (step: number) => void, abandonedUrl: string | undefined): Promise<RowFailure | undefined> {
    while (this.#at < this.#steps.length) {
      using deadline = this.#call.deadline.within(LIMITS.callMs);
      const call = this.#call.forPart(deadline);
      const group = this.#nextGroup();
      const events: StepEvent[] = [];
      let performing: FlowStep | undefined;
      try {
        const options = {
          lines: needsLines(group.at(-1)?.expect ?? {}),
          abandonedUrl: this.#at === 0 ? abandonedUrl : undefined,
        };
        await this.#surfaces.run(group[0] as FlowStep, call, options, async (driver, discard) => {
          using _events = { [Symbol.dispose]: () => events.push(...driver.takeEvents()) };
          for (const step of group) {
            if (step !== group[0]) this.#at++;
            if (mayWrite(step) && !this.#sent) announce(this.#at + 1);
            call.beginStep();
            performing = step;
            await this.#perform(driver, step, discard);
            performing = undefined;
            this.#sent ||= mayWrite(step);
          }
          await verify(driver, this.#expectation(), events, deadline);
          this.#refuseUnexpectedDialog(events);
        });
      } catch (error) {
        return this.#failure(error, call, performing, events);
      } finally {
        this.#sent ||= requestsIn(events).length > 0 && group[0]?.op !== 'navigate';
        if (call.sent !== 'no') this.#call.recordInput(call.sent);
      }
      this.#at++;
    }
    return undefined;
  }

  /** A run of fills and the step after it share one look at the page, as they would in a batch. */
  #nextGroup(): FlowStep[] {
    const rest = this.#steps.slice(this.#at);
    const isLast = (step: FlowStep, at: number) => {
      const next = rest[at + 1];
      return !onlyFillsIn(step) || step.expect !== undefined || next?.on !== step.on || next?.tab !== step.tab;
    };
    return rest.slice(0, rest.findIndex(isLast) + 1 || undefined);
  }

  async #perform(driver: Driver, given: FlowStep, discard: boolean): Promise<void> {
    const step = { ...this.#variables.fillIn(actionOf(given)), ...(discard && { discard }) };
    for (const param of ['within', 'label'] as const) {
      // An empty value would leave the target unnarrowed, and so name some other row's control.
      if (given[param]?.trim() && !step[param]?.trim())
        throw new DeskhandError(
          'bad_argument',
          `The row has no value for ${quote(given[param])}, which names the target.`,
        );
    }
    driver.check(step);
    await driver.settleBefore(step);
    const effect = await driver.perform(step, true);
    if (effect.kind === 'navigated' && (effect.status ?? 0) >= 400)
      throw new DeskhandError('failed', `The page answered with HTTP ${effect.status}.`, undefined, { sent: 'no' });
    if (step.as === undefined || effect.kind !== 'read') return;
    this.readings.set(step.as, this.#variables.set(step.as, effect.value));
  }

  #expectation(): Expectation {
    return this.#variables.fillIn(this.#steps[this.#at]?.expect ?? {});
  }

  #refuseUnexpectedDialog(events: StepEvent[]): void {
    const dialog = events.find((event) => event.kind === 'dialog');
    if (!dialog || this.#steps[this.#at + 1]?.op === 'dialog' || this.#steps[this.#at]?.expect?.dialog) return;
    const cause = `The page opened a dialog that says ${quote(clip(dialog.message, 300))}.`;
    throw new DeskhandError('failed', cause, undefined, { sent: 'no' });
  }

  #failure(error: unknown, call: Call, performing: FlowStep | undefined, events: StepEvent[]): RowFailure {
    const sentInStep = performing ? sentWith(error, call.sentInStep) : 'no';
    const wrote = performing !== undefined && mayWrite(performing) && sentInStep !== 'no';
    const requested = requestsIn(events).length > 0 && this.#steps[this.#at]?.op !== 'navigate';
    const sent = this.#sent || wrote || requested;
    // A row is known to have failed only if a step was turned down or seen not to work, and not if the run was cut off.
    const cutOff = !(error instanceof DeskhandError) || ['timeout', 'cancelled', 'unavailable'].includes(error.code);
    const unanswered = requestsIn(events).some(({ status }) => status === undefined);
    return {
      step: this.#at + 1,
      error,
      sent,
      outcome: cutOff || unanswered ? 'unconfirmed' : outcomeOf(error, sentInStep),
    };
  }
}
