import { DeskhandError } from '../core/error.ts';
import type { Place, StepEvent } from './events.ts';
import type { Change, Effect } from './result.ts';
import type { Step } from './step.ts';

/** A driver's own way to carry out the step. `place` names what it drives, for the error. */
export function operationFor<T>({ op }: Step, operations: Partial<Record<Step['op'], T>>, place: string): T {
  const operation = operations[op];
  if (operation) return operation;
  throw new DeskhandError('bad_argument', `${op} is not a step for ${place}.`);
}

/** What the runner needs from a tab or the desktop, for the length of one batch. */
export interface Driver {
  /** Throws for a step that could never run, so that a list can be refused before any of it has. */
  check(step: Step): void;
  /** Waits for what the earlier steps started, as far as `next` may depend on it. */
  settleBefore(next: Step): Promise<void>;
  /**
   * Resolves the target, sends the input and verifies that it arrived. It returns only for a step that was seen to
   * be done. With `whole`, a reading is for a script, and is not cut to fit an answer.
   */
  perform(step: Step, whole: boolean): Promise<Effect>;
  /** Waits for what the last step started, and says how things differ from before the first. */
  observe(): Promise<Change[]>;
  /** The page or window that the batch is working in, if there is one yet. */
  place(): Place | undefined;
  /** What has happened since the last time that this was called. */
  takeEvents(): StepEvent[];
}
