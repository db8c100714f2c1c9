// Makes a flow's steps from recent ones.
import { DeskhandError } from '../../core/error.ts';
import { withoutCredentials } from '../../core/text.ts';
import type { ZonedLine } from '../../elements/budget.ts';
import type { Secrets } from '../../policy/secrets.ts';
import type { RecentStep } from '../../steps/recent.ts';
import type { Step } from '../../steps/step.ts';
import { reference } from '../../steps/variables.ts';
import type { FlowStep } from '../format.ts';
import { mayWrite } from '../writes.ts';
import { expectationOf, successfulRequests } from './expectations.ts';
import type { Placeholders } from './placeholders.ts';
import { targetOf, withLastingTarget } from './targets.ts';

/** Editors put this into a title while there are unsaved changes. */
const UNSAVED_MARK = /^[*•●]\s*|\s*[*•●]$/g;
/** Secrets that are named in the secrets file, and nothing else. */
const ONLY_SECRETS = /^(\{\{\s*\w+\s*\}\})*$/;

/** The parameter of the step that holds a password as it was typed, if one does. */
export function passwordParamOf(recent: RecentStep): 'text' | 'password' | undefined {
  const { text = '', password = '' } = recent.step;
  if (!ONLY_SECRETS.test(password)) return 'password';
  return targetOf(recent)?.password && !ONLY_SECRETS.test(text) ? 'text' : undefined;
}

export class Recording {
  readonly steps: FlowStep[] = [];
  readonly secretInputs: string[] = [];
  readonly #placeholders: Placeholders;
  readonly #secrets: Secrets;
  readonly #tabs: string[] = [];
  #window: number | undefined;
  #lastFill: RecentStep | undefined;
  #pageLines: ZonedLine[] | undefined;

  /** With `opensFirstPage`, a flow that begins on a page that was already open begins by opening it. */
  constructor(recent: RecentStep[], placeholders: Placeholders, secrets: Secrets, opensFirstPage: boolean) {
    this.#placeholders = placeholders;
    this.#secrets = secrets;
    const lastWrite = recent.findLastIndex((each) => successfulRequests(each, []).length > 0);
    for (const [at, each] of recent.entries()) {
      const where = this.#enter(each, opensFirstPage);
      const action: FlowStep = { op: each.step.op, ...where, ...this.#actionOf(each) };
      // Where a later request is seen to do the writing, a step that sent none only leads up to it.
      const requests = successfulRequests(each, []).length > 0;
      const leadsUp = at < lastWrite && !requests && !where.on && mayWrite(action);
      if (each.effect.kind === 'typed') this.#lastFill = each;
      const expect = expectationOf(each, {
        placeholders,
        writes: !leadsUp && mayWrite(action),
        next: recent[at + 1],
        lastFill: this.#lastFill,
        linesBefore: this.#pageLines,
      });
      this.#push(each, { ...action, writes: leadsUp ? false : undefined, expect });
      this.#leave(each);
    }
  }

  /** Says where the step runs, after adding the step that gets there if none was recorded. */
  #enter({ step, place, followed }: RecentStep, opensFirstPage: boolean): Pick<FlowStep, 'on' | 'tab' | 'program'> {
    if (place?.surface !== 'page') {
      if (step.op === 'launch' || (step.op === 'window' && step.action !== 'close'))
        return { on: 'desktop', program: followed.place?.surface === 'desktop' ? followed.place.program : undefined };
      if (place && place.hwnd !== this.#window) {
        const { title, program } = place;
        const window = title.replace(UNSAVED_MARK, '');
        this.steps.push(
          this.#placeholders.inStep({ op: 'window', on: 'desktop', program, window, action: 'activate' }),
        );
      }
      return { on: 'desktop' };
    }
    if (this.#tabs.length === 0 && opensFirstPage && step.op !== 'navigate' && /^https?:/.test(place.url))
      this.steps.push(this.#placeholders.inStep({ op: 'navigate', url: withoutCredentials(place.url) }));
    if (!this.#tabs.includes(place.tab)) this.#tabs.push(place.tab);
    const tab = this.#tabs.indexOf(place.tab) + 1;
    return tab > 1 ? { tab } : {};
  }

  #leave({ step, effect, place, followed }: RecentStep): void {
    if (followed.place?.surface === 'desktop') this.#window = followed.place.hwnd;
    const isNewPage =
      step.op === 'navigate' ||
      (place?.surface === 'page' && followed.place?.surface === 'page' && followed.place.url !== place.url);
    if (isNewPage) [this.#lastFill, this.#pageLines] = [undefined, followed.lines];
    if (step.as !== undefined && effect.kind === 'read') this.#placeholders.addReading(step.as, effect.value);
  }

  #actionOf(recent: RecentStep): Omit<Step, 'op'> {
    const given = withLastingTarget(recent, this.#placeholders);
    if (given.script !== undefined && this.#placeholders.holdsValue(given.script))
      throw refusal(recent, "has an input's value in its script, where it cannot be replaced safely");
    if (given.url !== undefined && given.url !== withoutCredentials(given.url))
      throw refusal(recent, 'has a password in its address');
    const password = passwordParamOf(recent);
    const step = this.#placeholders.inStep(password ? { ...given, [password]: undefined } : given);
    if (!password) return step;
    const { length } = this.secretInputs;
    const name =
      this.#placeholders.nameOf(given[password] ?? '') ?? (length > 0 ? `password${length + 1}` : 'password');
    if (!this.secretInputs.includes(name)) this.secretInputs.push(name);
    // Wherever else it was typed, it is the same input.
    this.#placeholders.add(name, given[password] ?? '');
    return { ...step, [password]: reference(name) };
  }

  #push(recent: RecentStep, step: FlowStep): void {
    const json = JSON.stringify(step, (key, value) =>
      key !== '' && isEmpty(value) && key !== 'values' ? undefined : value,
    );
    if (this.#secrets.redact(json) !== json) throw refusal(recent, 'holds a password or a secret');
    this.steps.push(JSON.parse(json));
  }
}

function isEmpty(value: unknown): boolean {
  return (
    typeof value === 'object' &&
    value !== null &&
    Object.values(value).every((each) => each === undefined || isEmpty(each))
  );
}

function refusal({ number, step }: RecentStep, why: string): DeskhandError {
  return new DeskhandError('refused', `Step ${number} (${step.op}) ${why}.`, 'Leave it out with skip.');
}
