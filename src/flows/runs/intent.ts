// What a run is about to do, for the person who is asked: every step, where it happens, and for how many rows.
import type { App } from '../../app/app.ts';
import type { Intent } from '../../core/call.ts';
import { quote } from '../../core/text.ts';
import { launchKey, programKey } from '../../desktop/actions/index.ts';
import { parseAddress } from '../../policy/addresses.ts';
import { batchIntent, type Place, type PlannedStep } from '../../policy/approval.ts';
import { sitePlace } from '../../policy/grants.ts';
import { sendsInput } from '../../steps/step.ts';
import { Variables } from '../../steps/variables.ts';
import { actionOf, type FlowStep } from '../format.ts';
import { type Plan, type PlannedRow, pendingRows, planRun, type RunRequest } from './plan.ts';

export async function runIntent(app: App, request: RunRequest): Promise<Intent> {
  const plan = await planRun(app, request);
  const { flow, header } = plan;
  const rows = pendingRows(plan, plan.earlier);
  const { action, shown } = batchIntent(plannedSteps(app, plan, rows), { ordered: false });
  const source = header.rows === undefined ? '' : ` of ${quote(header.rows)}`;
  const fixed = header.inputs.map(({ name, value }) => `${name} = ${quote(value)}`).join(', ');
  const count = `${rows.length} ${rows.length === 1 ? 'row' : 'rows'}${source}${fixed && ` with ${fixed}`}`;
  return { action: `run the flow ${quote(flow.name)} for ${count}. For each row: ${action}`, shown };
}

function plannedSteps(app: App, { flow, header }: Plan, rows: PlannedRow[]): PlannedStep[] {
  /** An address or a file that is an input can differ from row to row, and each is shown. */
  const inEveryRow = (step: FlowStep, placeOf: (filled: FlowStep) => Place) => {
    const places = rows.map(({ values }) => {
      const variables = new Variables(app.secrets);
      for (const [name, value] of values) variables.set(name, value, true);
      return placeOf(variables.fillIn(step));
    });
    return [...new Map(places.map((place) => [place.key, place])).values()];
  };
  const site = (address: string) => sitePlace(header.profile, parseAddress(address).href);
  const launch = ({ app: name, path }: FlowStep) => ({
    key: launchKey({ app: name, path }),
    where: `(${[name, path].filter(Boolean).join(', ')})`,
  });
  const current = { page: [sitePlace(header.profile, undefined)], desktop: [] as Place[] };
  return flow.steps.flatMap((step) => {
    const { op, on = 'page', url, program, expect } = step;
    if (op === 'navigate') current.page = inEveryRow({ op, url }, (filled) => site(filled.url ?? ''));
    if (program !== undefined)
      current.desktop = [{ key: programKey(program), where: `in the program ${quote(program)}` }];
    const places = op === 'launch' ? inEveryRow({ op, app: step.app, path: step.path }, launch) : current[on];
    const next = expect?.page;
    if (next !== undefined) current.page = [site(next)];
    const isShown = sendsInput(actionOf(step)) || step.as !== undefined || step.path !== undefined;
    return isShown ? places.map((place) => ({ action: describe(step), place })) : [];
  });
}

/** `fill the textbox "Amount" (text "${amount}")`. No parameter is left out. */
function describe(step: FlowStep): string {
  const { op, role, ...params } = actionOf(step);
  const naming = params.label !== undefined ? 'label' : op === 'click' ? 'text' : undefined;
  const name = naming && params[naming];
  const rest = Object.entries(params).flatMap(([param, value]) =>
    param === naming ? [] : `${param} ${typeof value === 'string' ? quote(value) : JSON.stringify(value)}`,
  );
  return [op, name !== undefined && `the ${role ?? 'element'} ${quote(name)}`, rest[0] && `(${rest.join(', ')})`]
    .filter(Boolean)
    .join(' ');
}
