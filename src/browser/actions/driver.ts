// Carries out steps on a tab.
import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import { type Driver, operationFor } from '../../steps/driver.ts';
import type { Place, StepEvent } from '../../steps/events.ts';
import type { Change, Effect } from '../../steps/result.ts';
import { fieldTarget, hasTarget, type Op, type Step, sendsInput } from '../../steps/step.ts';
import { describeChange } from '../../steps/text/step.ts';
import { dialogError } from '../prompts/dialogs.ts';
import { stopExpectingLateResults } from '../tabs/late-results.ts';
import type { Tab } from '../tabs/tab.ts';
import { namesElement, readTarget } from '../targets.ts';
import type { Reporting } from './changes.ts';
import { click } from './click.ts';
import { answer, checkAnswer } from './dialog.ts';
import { drag } from './drag.ts';
import { evaluate } from './evaluate.ts';
import { fill, typeAtCaret } from './fields/fill.ts';
import { forgetValues, requireKeptValues } from './fields/kept-values.ts';
import { drop, filesOf, upload } from './files.ts';
import { chordFor, modifiersFor } from './input/keys.ts';
import { assertStepApproved } from './intent.ts';
import { useMouse } from './mouse.ts';
import { go, urlOf } from './navigate.ts';
import { PageAction } from './page-action.ts';
import { keyOf, press } from './press.ts';
import { extractStep, snapshotStep } from './read.ts';
import { directionOf, scroll } from './scroll.ts';
import { StepEvents } from './step-events.ts';
import { timeOf, wait } from './wait.ts';

export interface DriverOptions extends Reporting {
  /** False for a call that answers with its own result alone, and so does not wait for the page to settle. */
  observe?: boolean;
}

interface Operation {
  /** Throws if the step lacks something, or holds what could never work. */
  check?(step: Step): unknown;
  perform(action: PageAction, step: Step, whole: boolean): Promise<Effect>;
}

function need(step: Step, given: unknown, what: string): void {
  if (given === undefined) throw new DeskhandError('bad_argument', `${step.op} needs ${what}.`);
}

const withFiles = (step: Step) => [need(step, filesOf(step)[0], 'file_path'), readTarget(step)];

function checkType(step: Step): void {
  need(step, step.text, 'text');
  if (namesElement(fieldTarget(step)))
    throw new DeskhandError(
      'bad_argument',
      'type takes no target: it types at the caret.',
      'Use fill, or click first.',
    );
}

/** After these, a filled field may rightly hold something else. */
const MAY_CHANGE_FIELDS = new Set<Op>(['evaluate', 'drag', 'mouse']);

const OPERATIONS: Partial<Record<Op, Operation>> = {
  click: { check: (step) => [readTarget(step), modifiersFor(step.modifiers ?? [])], perform: click },
  fill: {
    check: (step) => [need(step, step.values ?? step.text, 'text or values'), readTarget(fieldTarget(step))],
    perform: fill,
  },
  type: { check: checkType, perform: typeAtCaret },
  press: { check: (step) => chordFor(keyOf(step)), perform: press },
  scroll: { check: directionOf, perform: scroll },
  drag: {
    check: (step) => need(step, step.from && (step.to ?? step.dx ?? step.dy), 'from, and to or dx,dy'),
    perform: drag,
  },
  mouse: { perform: useMouse },
  wait: { check: (step) => hasTarget(step) || need(step, timeOf(step), 'ms, selector or text'), perform: wait },
  snapshot: { perform: snapshotStep },
  extract: { perform: extractStep },
  navigate: { check: (step) => need(step, urlOf(step) || undefined, 'url'), perform: go },
  back: { perform: go },
  forward: { perform: go },
  upload: { check: withFiles, perform: upload },
  drop: { check: withFiles, perform: drop },
  dialog: { check: checkAnswer, perform: answer },
  evaluate: { check: (step) => need(step, step.script, 'script'), perform: evaluate },
};

export class PageDriver implements Driver, Disposable {
  readonly #action: PageAction;
  readonly #events: StepEvents;
  readonly #observes: boolean;
  #previous: Step | undefined;

  constructor(tab: Tab, call: Call, options: DriverOptions) {
    this.#action = new PageAction(tab, call, options);
    this.#events = new StepEvents(tab);
    this.#observes = options.observe ?? true;
  }

  check(step: Step): void {
    operationFor(step, OPERATIONS, 'a page').check?.(step);
  }

  async settleBefore(next: Step): Promise<void> {
    const action = this.#action;
    const { tab, settler } = action;
    if (!tab.dialog) action.listenForDialog();
    // The dialog may come only with a timer or a response.
    if (next.op === 'dialog' && !tab.dialogs.next)
      await settler.settle().catch((error) => action.rethrowUnlessInterrupted(error));
    if (next.op === 'dialog') return;
    if (tab.dialog) throw dialogError(tab.dialog);
    // Between fields there is no wait for what typing started: each fill waits for its own element.
    const betweenFields = next.op === 'fill' && this.#previous?.op === 'fill' && !this.#previous.submit;
    if (!betweenFields || tab.loading) await settler.settle();
  }

  async perform(step: Step, whole: boolean): Promise<Effect> {
    const action = this.#action;
    const { tab, call } = action;
    this.#previous = step;
    await assertStepApproved(tab, step, call);
    if (sendsInput(step) || (this.#observes && step.op === 'wait')) stopExpectingLateResults(tab);
    if (MAY_CHANGE_FIELDS.has(step.op)) forgetValues(tab);
    // These name no element, and what the page does during them belongs among the changes too.
    if (this.#observes && (step.op === 'wait' || step.op === 'evaluate')) await action.beforeInput();
    return operationFor(step, OPERATIONS, 'a page').perform(action, step, whole);
  }

  async observe(): Promise<Change[]> {
    const action = this.#action;
    const changes = this.#observes ? await action.observe() : [];
    if (this.#previous?.op !== 'fill' || action.tab.dialog || action.tab.session.ended) return changes;
    await requireKeptValues(action, '').catch((error: unknown) => {
      action.call.notices.push(...changes.map(describeChange));
      throw error;
    });
    return changes;
  }

  place(): Place {
    const { url, profile, id } = this.#action.tab;
    return { surface: 'page', url, profile, tab: id };
  }

  takeEvents(): StepEvent[] {
    return this.#events.take();
  }

  [Symbol.dispose](): void {
    this.#events[Symbol.dispose]();
    this.#action[Symbol.dispose]();
  }
}
