import type { App } from '../../app/app.ts';
import { DeskhandError } from '../../core/error.ts';
import { clip, quote, withoutCredentials } from '../../core/text.ts';
import { type RecentStep, RecentSteps } from '../../steps/recent.ts';
import { reference } from '../../steps/variables.ts';
import type { Flow } from '../format.ts';
import { type Input, inputKey } from '../inputs.ts';
import { flowName, loadFlow, storeFlow } from '../store.ts';
import { Placeholders } from './placeholders.ts';
import { passwordParamOf, Recording } from './record.ts';
import { targetOf } from './targets.ts';

export interface SaveRequest {
  name: string;
  from?: number;
  to?: number;
  skip?: number[];
  inputs?: Input[];
  description?: string;
  overwrite?: boolean;
  /** The number of a step of the saved flow. The recent steps take its place. */
  replace?: number;
}

/** The recent steps, numbered, with the element that each acted on and with no password. */
export function listRecent(app: App) {
  return app.use(RecentSteps).all.map((recent) => {
    const { ref: _ref, hwnd: _hwnd, ...step } = recent.step;
    const { role, name } = targetOf(recent)?.locator ?? {};
    const password = passwordParamOf(recent);
    const url = step.url && withoutCredentials(step.url);
    return { step: recent.number, ...step, url, ...(password && { [password]: '***' }), role, name };
  });
}

export async function saveFlow(app: App, request: SaveRequest, notices: string[]): Promise<Flow> {
  const { inputs = [], skip = [], replace } = request;
  const recentSteps = app.use(RecentSteps);
  const range = rangeOf(recentSteps, request);
  const chosen = range.filter(({ number }) => !skip.includes(number));
  if (chosen.length === 0) throw new DeskhandError('not_found', 'There are no steps to save.', SEE_RECENT);
  const placeholders = placeholdersFor(inputs);
  const skipsNavigation = range.some(({ number, step }) => step.op === 'navigate' && skip.includes(number));
  const { steps, secretInputs } = new Recording(chosen, placeholders, app.secrets, !skipsNavigation && !replace);
  const earlier = replace ? await loadFlow(app, flowName(request.name)) : undefined;
  const used = new Set([...placeholders.used, ...secretInputs, ...(earlier?.inputs ?? [])]);
  const unused = inputs.find(({ name }) => !used.has(name));
  if (unused) {
    const cause = `No step used the value of the input ${quote(unused.name)}, so every row would do the same.`;
    throw new DeskhandError(
      'bad_argument',
      cause,
      `Give the value as it was typed, or name the row with within. ${SEE_RECENT}`,
    );
  }
  if (earlier && replace && replace > earlier.steps.length)
    throw new DeskhandError('bad_argument', `replace: the flow has ${earlier.steps.length} steps.`);
  const names = inputs.map(({ name }) => name).filter((name) => !secretInputs.includes(name));
  const flow = {
    name: flowName(request.name),
    description: request.description ?? earlier?.description,
    inputs: [...new Set([...(earlier?.inputs ?? []), ...names])],
    secret_inputs: [...new Set([...(earlier?.secret_inputs ?? []), ...secretInputs])],
    steps: earlier && replace ? earlier.steps.toSpliced(replace - 1, 1, ...steps) : steps,
  };
  notices.push(`Saved in ${await storeFlow(app, flow, request.overwrite ?? earlier !== undefined)}`);
  if (secretInputs.length > 0)
    notices.push(
      `A typed password is not stored: each run needs ${secretInputs.map(reference).join(', ')}, which may be a {{SECRET}}.`,
    );
  recentSteps.markSaved();
  return flow;
}

const SEE_RECENT = 'flow_list with recent:true shows the steps.';

function rangeOf(
  { all, firstUnsaved }: RecentSteps,
  { from = firstUnsaved, to = Infinity }: SaveRequest,
): RecentStep[] {
  const oldest = all[0]?.number ?? 1;
  if (from < oldest) throw new DeskhandError('limit', `Only the steps from ${oldest} on are remembered.`, 'Pass from.');
  return all.filter(({ number }) => number >= from && number <= to);
}

function placeholdersFor(inputs: Input[]): Placeholders {
  const placeholders = new Placeholders();
  for (const [at, { name, value }] of inputs.entries()) {
    const twin = placeholders.nameOf(value);
    if (
      /[{}]/.test(name) ||
      !inputKey(name) ||
      inputs.slice(0, at).some((each) => inputKey(each.name) === inputKey(name))
    )
      throw new DeskhandError('bad_argument', `${quote(clip(name, 80))} cannot name an input, or names two.`);
    if (twin !== undefined) {
      const cause = `The inputs ${quote(twin)} and ${quote(name)} have the same value, so their uses cannot be told apart.`;
      throw new DeskhandError('bad_argument', cause, 'Do the job once with values that differ.');
    }
    placeholders.add(name, value);
  }
  return placeholders;
}
