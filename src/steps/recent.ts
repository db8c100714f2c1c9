import type { ZonedLine } from '../elements/budget.ts';
import type { Place, StepEvent } from './events.ts';
import type { Change, Effect } from './result.ts';
import { type Step, stepParams } from './step.ts';

/** Some ten long jobs. */
const MAX_RECENT = 500;
/** The start of a long page or difference is enough to tell what kind of thing followed. */
const MAX_LINES = 200;

/** What followed a step. `lines` is set only if the page or window was read after it. */
export interface Followed {
  place: Place | undefined;
  events: StepEvent[];
  lines?: ZonedLine[];
}

export interface RecentStep {
  readonly number: number;
  /** As it was given, with `${name}` and `{{SECRET}}` unfilled. */
  readonly step: Step;
  readonly effect: Effect;
  readonly place: Place | undefined;
  readonly followed: Followed;
}

/** The lines that appeared, changed or went, or those of a new page. Undefined if nothing was read. */
export function linesOf(changes: Change[]): ZonedLine[] | undefined {
  const read = changes.filter(({ kind }) => kind !== 'address');
  if (read.length === 0 || read.some((change) => change.kind === 'new-page' && !change.all)) return undefined;
  return read.flatMap((change) => {
    if (change.kind === 'transient') return change.texts.map((name): ZonedLine => ({ depth: 0, name, zone: 'view' }));
    return ('all' in change && change.all) || [];
  });
}

/** The session's latest successful steps, from single tools and batches alike. Flows are saved from them. */
export class RecentSteps {
  readonly #steps: RecentStep[] = [];
  #next = 1;
  #firstUnsaved = 1;

  get all(): readonly RecentStep[] {
    return this.#steps;
  }

  /** The number of the first step since the last save. */
  get firstUnsaved(): number {
    return this.#firstUnsaved;
  }

  /** Gives the function by which the caller adds what followed, once it has waited for that. */
  add(step: Step, effect: Effect, place: Place | undefined): (followed: Followed) => void {
    const entry = {
      number: this.#next++,
      step: ownParams(step),
      effect,
      place,
      followed: { place, events: [] } as Followed,
    };
    if (this.#steps.push(entry) > MAX_RECENT) this.#steps.shift();
    return ({ lines, ...rest }) => {
      // A page's lines hold on to their document, so only their plain parts are kept.
      const plain = lines?.slice(0, MAX_LINES).map(({ depth, role, name, value, states, mark, zone }) => {
        return { depth, role, name, value, states, mark, zone };
      });
      entry.followed = { ...rest, lines: plain };
    };
  }

  markSaved(): void {
    this.#firstUnsaved = this.#next;
  }
}

/** A single tool's step also holds the arguments of its call, such as `confirm` and the budget of its answer. */
function ownParams({ op, max_chars: _budget, ...rest }: Step): Step {
  return { op, ...Object.fromEntries(Object.entries(rest).filter(([name]) => Object.hasOwn(stepParams, name))) };
}
