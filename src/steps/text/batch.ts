// A batch's answer: its result and its failures first, and then a few bytes for each step that went well.
import { explain, type InputSent, outcomeOf } from '../../core/error.ts';
import type { BatchResult } from '../result.ts';
import { abbreviateEffect } from './step.ts';

interface Failure {
  step?: number;
  op: string;
  outcome: string;
  error: string;
  /** The script caught it and went on. */
  caught?: true;
}

/** Fields that would be empty are left out. `sent` is what the whole batch sent. */
export function summarise(batch: BatchResult, sent: InputSent): Record<string, unknown> {
  const done = batch.steps.filter((result) => result.outcome === 'done');
  const read = done.flatMap(({ number, step, effect }) =>
    effect.kind === 'read' && !batch.script
      ? { step: number, as: step.as, value: effect.value, partial: effect.partial }
      : [],
  );
  const orNothing = <T>(list: T[] = []) => (list.length > 0 ? list : undefined);
  return {
    failed: orNothing(failuresOf(batch, sent)),
    result: batch.script?.value,
    read: orNothing(read),
    log: orNothing(batch.script?.log),
    done: done.map(({ step, effect }) => [step.op, abbreviateEffect(effect)].filter(Boolean).join(' ')),
    not_run: batch.notRun || undefined,
  };
}

function failuresOf({ steps, stoppedAt, error }: BatchResult, sent: InputSent): Failure[] {
  const failures = steps
    .filter((result) => result.outcome !== 'done')
    .map(
      (result): Failure => ({
        step: result.number,
        op: result.step.op,
        outcome: result.outcome,
        error: explain(result.error, result.sent),
        caught: result === stoppedAt ? undefined : true,
      }),
    );
  if (error) failures.push({ op: error.stage, outcome: stageOutcome(error, sent), error: explain(error.error, sent) });
  // The failure that ended the batch leads.
  return failures.toSorted((a, b) => Number(a.caught ?? false) - Number(b.caught ?? false));
}

/** If the wait for the last step's effects failed, the input went out and what came of it was not seen. */
function stageOutcome({ stage, error }: NonNullable<BatchResult['error']>, sent: InputSent): string {
  if (stage === 'script') return 'failed';
  return sent === 'no' ? outcomeOf(error, sent) : 'unconfirmed';
}

/** For the log: where and how the batch ended. Undefined if it ran to its end. */
export function failureOf({ stoppedAt, error }: BatchResult, sent: InputSent): string | undefined {
  if (stoppedAt) return `${stoppedAt.outcome} at step ${stoppedAt.number}`;
  return error && `${stageOutcome(error, sent)} ${error.stage === 'script' ? 'in the script' : 'after the last step'}`;
}
