// Runs an agent's script. Each call of `h` becomes a step, and the steps run one at a time, in the order of the calls.
import type { QuickJSDeferredPromise, QuickJSHandle } from 'quickjs-emscripten-core';
import { DeskhandError, explain, messageOf } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import type { FailedStep } from '../result.ts';
import type { Ending, Runner } from '../runner.ts';
import type { Op, Step, StepLanguage } from '../step.ts';
import { describeEffect } from '../text/step.ts';
import { stepFor } from './calls.ts';
import { asExpression } from './expression.ts';
import { Sandbox } from './sandbox.ts';

const MAX_CALLS = 1000;
const MAX_LOG_CHARS = 1_000_000;

export async function runScript(source: string, runner: Runner, language: StepLanguage): Promise<Ending> {
  return new Script(await Sandbox.create(), runner, language).run(source);
}

class Script {
  readonly #sandbox: Sandbox;
  readonly #runner: Runner;
  readonly #queue: { step: Step; promise: QuickJSDeferredPromise }[] = [];
  readonly #log: string[] = [];
  #logChars = 0;
  #calls = 0;
  #dropped = 0;
  /** What the last step read. It is the result of a script that returns nothing. */
  #lastReading: unknown;

  constructor(sandbox: Sandbox, runner: Runner, language: StepLanguage) {
    this.#sandbox = sandbox;
    this.#runner = runner;
    const call = (op: Op) => (args: unknown[]) => this.#enqueue(stepFor(op, args, language));
    const log = (args: unknown[]) => void this.#append(args);
    sandbox.expose('h', Object.fromEntries(language.ops.map((op) => [op, call(op)])));
    sandbox.expose('console', { log, info: log, warn: log, error: log });
  }

  async run(source: string): Promise<Ending> {
    const expression = asExpression(source);
    const body = expression
      ? `const result = ${expression}; return typeof result === 'function' ? result(h) : result`
      : source;
    const ending = (value?: unknown) => ({
      notRun: this.#dropped + this.#queue.length,
      script: { value, log: this.#log },
    });
    try {
      const { value, stoppedAt } = await this.#drive(this.#sandbox.evaluate(`(async () => {${body}\n})()`));
      return { ...ending(value), stoppedAt };
    } catch (cause) {
      const error =
        cause instanceof DeskhandError
          ? cause
          : new DeskhandError('failed', `The script failed: ${quote(clip(messageOf(cause), 200))}.`);
      return { ...ending(), error: { stage: 'script', error } };
    }
  }

  /** Lets the script compute, runs the next step that it has asked for, and so on until it has ended. */
  async #drive(completion: QuickJSHandle): Promise<{ value?: unknown; stoppedAt?: FailedStep }> {
    const sandbox = this.#sandbox;
    const { context } = sandbox;
    let failure: { result: FailedStep; thrown: QuickJSHandle } | undefined;
    for (;;) {
      sandbox.compute(() => context.runtime.executePendingJobs());
      const state = context.getPromiseState(completion);
      if (state.type === 'rejected') {
        if (failure && context.sameValue(state.error, failure.thrown)) return { stoppedAt: failure.result };
        throw sandbox.errorFor(state.error);
      }
      const next = this.#queue.shift();
      if (!next && state.type === 'fulfilled') {
        const value = sandbox.copyOut(state.value);
        return { value: value === undefined && this.#log.length === 0 ? this.#lastReading : value };
      }
      if (!next && failure) return { stoppedAt: failure.result };
      if (!next) throw new DeskhandError('failed', 'The script waits for something that will never happen.');

      const result = await this.#runner.run(next.step, true);
      this.#lastReading = result.outcome === 'done' && result.effect.kind === 'read' ? result.effect.value : undefined;
      if (result.outcome === 'done') {
        failure = undefined;
        const { effect } = result;
        next.promise.resolve(sandbox.copyIn(effect.kind === 'read' ? effect.value : describeEffect(effect)));
        continue;
      }
      // A script that has ended cannot catch the failure, and one that is out of time cannot go on.
      if (state.type === 'fulfilled' || this.#runner.call.deadline.signal.aborted) return { stoppedAt: result };
      // Calls that were made without waiting for this one took its success for granted.
      this.#dropped += this.#queue.splice(0).length;
      failure = { result, thrown: context.newError(explain(result.error, result.sent)) };
      next.promise.reject(failure.thrown);
    }
  }

  #enqueue(step: Step): QuickJSHandle {
    if (++this.#calls > MAX_CALLS) throw new Error(`A script may make ${MAX_CALLS} calls to h`);
    const promise = this.#sandbox.context.newPromise();
    this.#queue.push({ step, promise });
    return promise.handle;
  }

  #append(args: unknown[]): void {
    const line = args.map((arg) => (typeof arg === 'object' ? JSON.stringify(arg) : String(arg))).join(' ');
    this.#logChars += line.length + 1;
    if (this.#logChars > MAX_LOG_CHARS) throw new Error(`A script may log ${MAX_LOG_CHARS} characters`);
    this.#log.push(line);
  }
}
