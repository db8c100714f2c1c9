// What a step did, as data. It becomes text in text/.
import type { InputSent, Outcome } from '../core/error.ts';
import type { ZonedLine } from '../elements/budget.ts';
import type { ActedOn } from './acted-on.ts';
import type { DesktopChange, DesktopEffect } from './desktop/result.ts';
import type { PageChange, PageEffect } from './pages/result.ts';
import type { Step } from './step.ts';

export interface Reading {
  kind: 'read';
  value: unknown;
  /** The element that was read, if the step named one. */
  target?: ActedOn;
  /** Set if the value is only a part: what is missing, and how to get it. */
  partial?: string;
}

/** What a step was seen to do. */
export type Effect = Reading | PageEffect | DesktopEffect;

export type StepResult = { number: number; step: Step; sent: InputSent } & (
  | { outcome: 'done'; effect: Effect }
  | { outcome: Exclude<Outcome, 'done'>; error: unknown }
);

export type FailedStep = Exclude<StepResult, { outcome: 'done' }>;

/** The elements that appeared, changed or went. `lines` is the part of `all` that the answer shows, with refs. */
export interface ElementChanges {
  kind: 'elements';
  all: ZonedLine[];
  lines: string;
}

/** How the page or window differs from before the first step. */
export type Change = ElementChanges | PageChange | DesktopChange;

export interface BatchResult {
  steps: StepResult[];
  /** How many steps were given and never started. */
  notRun: number;
  /** The failure that ended the batch. One that a script caught did not. */
  stoppedAt?: FailedStep;
  /** A failure outside any step: the script's own, or one while waiting for the last step's effects. */
  error?: { stage: 'script' | 'settle'; error: unknown };
  /** Set for a script: what it returned and logged. */
  script?: { value: unknown; log: string[] };
  changes: Change[];
}
