// What a step did, as data. It becomes text in text/.
import type { InputSent, Outcome } from '../core/error.ts';
import type { Direction, Point } from '../core/geometry.ts';
import type { Locator } from '../elements/locator.ts';
import type { Step } from './step.ts';

/** An element that a step acted on. The ref ends with its document or window; the locator does not. */
export interface ActedOn {
  ref: number;
  locator: Locator;
}

export interface Scrolled {
  kind: 'scrolled';
  direction: Direction;
  scroller: ActedOn | 'page' | 'frame';
  moved: number;
  position: number;
  end: number;
}

export interface Reading {
  kind: 'read';
  value: unknown;
  /** Set if the value is only a part: what is missing, and how to get it. */
  partial?: string;
}

/** What a step was seen to do. */
export type Effect =
  | { kind: 'clicked' | 'hovered' | 'typed' | 'set'; target: ActedOn }
  /** `chord` is unset for a character, which may be part of a password. */
  | { kind: 'pressed'; chord?: string; target?: ActedOn }
  | { kind: 'dragged'; target: ActedOn; destination: ActedOn }
  | { kind: 'uploaded' | 'dropped'; target: ActedOn; fileNames: string[] }
  | { kind: 'clicked-at' | 'moved-to'; at: Point }
  | Scrolled
  | { kind: 'nothing-scrolls'; direction: Direction }
  /** `at` is unset where the wheel was turned over an element that has no scroller. */
  | { kind: 'wheel'; direction: Direction; at?: Point }
  /** `stayed` says why the tab still shows `url`; `blocked` that a dialog keeps the new page from being read. */
  | { kind: 'navigated'; url: string; status?: number; stayed?: 'download' | 'no-content'; blocked?: boolean }
  | { kind: 'dialog-answered'; accepted: boolean; dialog: string }
  | { kind: 'paused'; ms: number }
  /** `sought` describes the target, and `found` is its snapshot lines. */
  | { kind: 'reached'; state: string; sought: string; found: string }
  | Reading;

export type StepResult = { number: number; step: Step; sent: InputSent } & (
  | { outcome: 'done'; effect: Effect }
  | { outcome: Exclude<Outcome, 'done'>; error: unknown }
);

export type FailedStep = Exclude<StepResult, { outcome: 'done' }>;

/** How the page or window differs from before the first step. Each `lines` and `snapshot` is in the snapshot format. */
export type Change =
  | { kind: 'closed' }
  | { kind: 'new-page'; url: string; title: string; status?: number; snapshot?: string }
  | { kind: 'address'; url: string }
  | { kind: 'elements'; lines: string }
  /** Only parts that were changing before the step have changed. */
  | { kind: 'background'; lines: string }
  | { kind: 'transient'; texts: string[] }
  | { kind: 'nothing'; canvas: boolean };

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
