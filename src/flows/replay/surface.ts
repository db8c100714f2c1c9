import type { Call, Picture } from '../../core/call.ts';
import type { Driver } from '../../steps/driver.ts';
import type { FlowStep } from '../format.ts';

export const EVIDENCE_CHARS = 6000;

export interface StepOptions {
  /** Whether the lines that change are wanted. */
  lines: boolean;
  /** The page on which an earlier row was left unfinished. What that row typed there is given up. */
  abandonedUrl?: string;
}

/** With `discard`, the step may leave a page that warns of unsaved work. */
export type StepWork = (driver: Driver, discard: boolean) => Promise<void>;

/** How things look after a failure. */
export interface Evidence {
  snapshot?: string;
  picture?: Picture;
}

/** The browser or the desktop, for the length of a run. */
export interface Surface {
  readonly url?: string | undefined;
  /** Gives `work` a driver for the tab or window of `step`. */
  run(step: FlowStep, call: Call, options: StepOptions, work: StepWork): Promise<void>;
  endRow(): Promise<void> | void;
  evidence(call: Call): Promise<Evidence>;
}
