// Carries out steps on the desktop.
import { DeskhandError } from '../../core/error.ts';
import { parseChord } from '../../core/keys.ts';
import { type Driver, operationFor } from '../../steps/driver.ts';
import type { Place, StepEvent } from '../../steps/events.ts';
import type { Change, Effect } from '../../steps/result.ts';
import { type Op, type Step, sendsInput } from '../../steps/step.ts';
import { extractStep, snapshotStep } from '../reading/steps.ts';
import { windowToRead } from '../reading/window.ts';
import type { Batch } from './batch/batch.ts';
import { checkFill, fill } from './fields/fill.ts';
import { press, type } from './keyboard/keys.ts';
import { toTypeable } from './keyboard/type.ts';
import { checkLaunch, launch } from './launch/launch.ts';
import { chooseFromMenu, pathOf } from './menu.ts';
import { gestureOf, usePointer } from './pointer/click.ts';
import { checkDrag, drag } from './pointer/drag.ts';
import { checkTarget } from './target.ts';
import { checkWait, wait } from './wait.ts';
import { actionOf, controlWindow } from './window-step.ts';

interface Operation {
  /** Throws if the step lacks something, or holds what could never work. */
  check?(step: Step): unknown;
  perform(batch: Batch, step: Step, whole: boolean): Promise<Effect>;
}

function checkType({ text, key }: Step): void {
  if (text === undefined) throw new DeskhandError('bad_argument', 'type needs text.');
  toTypeable(text);
  if (key !== undefined) parseChord(key, 'key');
}

const pointer: Operation = { check: (step) => [checkTarget(step), gestureOf(step)], perform: usePointer };

function reading(read: typeof extractStep): Operation {
  return {
    async perform(batch, step, whole) {
      const window = (await batch.working.resolve()) ?? (await windowToRead(batch.desktop, undefined));
      return read(batch.desktop, window, step, whole);
    },
  };
}

const OPERATIONS: Partial<Record<Op, Operation>> = {
  click: pointer,
  scroll: pointer,
  drag: { check: checkDrag, perform: drag },
  fill: { check: checkFill, perform: fill },
  type: { check: checkType, perform: type },
  press: { check: ({ key = '' }) => parseChord(key, 'key'), perform: press },
  menu: { check: pathOf, perform: chooseFromMenu },
  launch: { check: checkLaunch, perform: launch },
  window: { check: actionOf, perform: controlWindow },
  wait: { check: checkWait, perform: wait },
  snapshot: reading(snapshotStep),
  extract: reading(extractStep),
};

const operationOf = (step: Step) => operationFor(step, OPERATIONS, 'the desktop');

export function checkStep(step: Step): void {
  operationOf(step).check?.(step);
}

export class DesktopDriver implements Driver {
  readonly #batch: Batch;

  constructor(batch: Batch) {
    this.#batch = batch;
  }

  check(step: Step): void {
    checkStep(step);
  }

  settleBefore(): Promise<void> {
    return this.#batch.settle();
  }

  async perform(step: Step, whole: boolean): Promise<Effect> {
    if (sendsInput(step)) await this.#batch.prepare();
    return operationOf(step).perform(this.#batch, step, whole);
  }

  observe(): Promise<Change[]> {
    return this.#batch.observe();
  }

  place(): Place | undefined {
    const window = this.#batch.working.current;
    return window && { surface: 'desktop', program: window.processName, title: window.title, hwnd: window.hwnd };
  }

  takeEvents(): StepEvent[] {
    return this.#batch.working.takeEvents();
  }
}
