// Many actions in one call. The page is waited for between them only where the next may depend on it.
import { DeskhandError, explain } from '../../core/error.ts';
import type { Direction } from '../../core/geometry.ts';
import { clip, quoteUrl } from '../../core/text.ts';
import { parseRef } from '../../elements/refs.ts';
import { parseAddress } from '../../policy/addresses.ts';
import { assertSiteGranted } from '../../policy/grants.ts';
import { dialogError } from '../prompts/dialogs.ts';
import { extract } from '../reading/extract.ts';
import { snapshot } from '../reading/snapshot.ts';
import { navigate } from '../tabs/navigation.ts';
import { hasTarget, type Located, readTarget, type Target } from '../targets.ts';
import { click } from './click.ts';
import { chordFor } from './keys.ts';
import type { Action } from './page-action.ts';
import { directionOf, scroll } from './scroll.ts';
import { press, type } from './type.ts';
import { type WaitState, waitFor } from './wait.ts';

export interface Step extends Target {
  op: 'click' | 'fill' | 'press' | 'scroll' | 'wait' | 'navigate' | 'extract' | 'snapshot';
  key?: string;
  url?: string;
  direction?: Direction;
  amount?: number;
  ms?: number;
  timeout_ms?: number;
  state?: WaitState;
  submit?: boolean;
  find?: string;
  max_chars?: number;
}

export interface StepResult {
  op: string;
  ref: string | null;
  success: boolean;
  detail: unknown;
}

const READING_CHARS = 6000;
const WAIT_MS = 5000;
const READS = new Set(['wait', 'extract', 'snapshot']);

/** Throws for a step that could never run, so that a list of them can be refused before any has. */
export function checkStep(step: Step): void {
  const { op, ref, selector, label, text } = step;
  const lacks = (what: string) => new DeskhandError('bad_argument', `${op} needs ${what}.`);
  if (op === 'fill' && text === undefined) throw lacks('text');
  if (op === 'navigate' && !(step.url ?? text)) throw lacks('url');
  if (op === 'wait' && !hasTarget(step) && (step.ms ?? step.timeout_ms ?? step.amount) === undefined)
    throw lacks('ms, selector or text');
  if (op === 'press') chordFor(step.key ?? text ?? '');
  if (op === 'scroll') directionOf(step.direction ?? text);
  if (op === 'click') readTarget(step);
  if (op === 'fill') readTarget({ ref, selector, label });
}

export class Steps {
  readonly results: StepResult[] = [];
  readonly #action: Action;
  #typing = false;

  constructor(action: Action) {
    this.#action = action;
  }

  /** Stops at the first step that fails. */
  async runAll(steps: Step[]): Promise<void> {
    for (const step of steps) if (!(await this.run(step)).success) return;
  }

  /** Runs one step and records how it went. */
  async run(step: Step): Promise<StepResult> {
    const { tab, call, documents } = this.#action;
    const given = parseRef(step.ref ?? step.selector ?? '');
    const result: StepResult = {
      op: step.op,
      ref: given === undefined ? null : `@${given}`,
      success: false,
      detail: '',
    };
    this.results.push(result);
    call.beginStep();
    try {
      if (tab.dialog) throw dialogError(tab.dialog);
      call.deadline.check();
      checkStep(step);
      const outcome = await this.#perform(step);
      if (typeof outcome !== 'string' && !outcome.element.document.gone)
        result.ref = `@${documents.refOf(outcome.element)}`;
      result.detail = typeof outcome === 'string' ? outcome : outcome.element.line.name;
      result.success = true;
    } catch (error) {
      if (!(error instanceof DeskhandError)) throw error;
      result.detail = explain(error, call.sentInStep);
    }
    return result;
  }

  async #perform(step: Step): Promise<string | { element: Located }> {
    const action = this.#action;
    const { tab, call, settler } = action;
    const { op, ref, selector, label, text, find = text, max_chars: chars = READING_CHARS } = step;
    // What typing starts is not waited for between fields; each finds its own element when that is there.
    if (op !== 'fill' || !this.#typing || tab.loading) await settler.settle();
    this.#typing = op === 'fill' && !step.submit;
    if (op === 'navigate') assertSiteGranted(call, tab.profile, parseAddress(step.url ?? text ?? '').href);
    else if (!READS.has(op)) assertSiteGranted(call, tab.profile, tab.url);
    switch (op) {
      case 'click':
        return click(action, step);
      case 'fill':
        return type(action, { ref, selector, label }, text ?? '', step.submit);
      case 'press':
        return press(action, step.key ?? text ?? '', { ref, selector, label });
      case 'scroll':
        return scroll(action, step.direction ?? directionOf(text), step.amount ?? 500, { ref, selector });
      case 'navigate': {
        action.arrive();
        const { url, status } = await navigate(tab, step.url ?? text ?? '', call);
        return `${quoteUrl(url)}${status ? `, HTTP ${status}` : ''}`;
      }
      case 'wait': {
        const ms = step.ms ?? step.timeout_ms ?? step.amount;
        await action.begin();
        if (hasTarget(step)) return waitFor(tab, step, step.state ?? 'visible', ms ?? WAIT_MS, call);
        await call.deadline.sleep(ms ?? 0);
        return `${ms} ms`;
      }
      case 'extract':
        return clip((await extract(tab, ref ?? selector, chars, call)).text, chars);
      case 'snapshot': {
        const shown = await snapshot(tab, { selector: ref ?? selector, find, chars }, call);
        return [shown.text, shown.note].filter(Boolean).join('\n');
      }
    }
  }
}
