// From a request to the flow, its rows, and the earlier run that they belong to, if there is one. Nothing is changed.
import { createHash } from 'node:crypto';
import type { App } from '../../app/app.ts';
import { DeskhandError } from '../../core/error.ts';
import { quote } from '../../core/text.ts';
import type { Flow } from '../format.ts';
import { type Input, inputKey } from '../inputs.ts';
import { readRows } from '../rows/rows.ts';
import { loadFlow } from '../store.ts';
import { Journal, type RunHeader } from './journal.ts';

export interface RunRequest {
  name: string;
  inputs?: Input[];
  rows?: string;
  run?: string;
  profile?: string;
  /** Starts a new run although one on these rows is unfinished. */
  again?: boolean;
  keep_going?: boolean;
}

export interface PlannedRow {
  /** From 1, among the rows under the header. */
  number: number;
  key: string;
  values: Map<string, string>;
}

export interface Plan {
  flow: Flow;
  rows: PlannedRow[];
  header: RunHeader;
  /** The run that this one goes on with. */
  earlier?: Journal;
}

export const digestOf = (value: unknown) =>
  createHash('sha256').update(JSON.stringify(value)).digest('base64url').slice(0, 16);

export async function planRun(app: App, request: RunRequest): Promise<Plan> {
  const flow = await loadFlow(app, request.name);
  checkGroups(app, flow);
  if (request.run !== undefined) {
    const earlier = Journal.open(app.settings, request.run);
    const { header } = earlier;
    if (header.flow !== flow.name)
      throw new DeskhandError('bad_argument', `That is a run of the flow ${quote(header.flow)}.`);
    const inputs = [...header.inputs, ...(request.inputs ?? [])];
    const given = { inputs, rows: request.rows ?? header.rows, profile: request.profile ?? header.profile };
    return { ...(await planRows(app, flow, given, header.keyedBy)), earlier };
  }
  const plan = await planRows(app, flow, request, flow.inputs);
  const { profile, rows, digest } = plan.header;
  const isSame = ({ header }: Journal) =>
    header.flow === flow.name &&
    header.profile === profile &&
    (header.digest === digest || (rows !== undefined && header.rows === rows));
  const earlier = request.again ? undefined : Journal.unfinished(app.settings).find(isSame);
  if (!earlier || earlier.header.keyedBy.join('\n') === flow.inputs.join('\n')) return { ...plan, earlier };
  // The flow has been mended, and takes other inputs now.
  return { ...(await planRows(app, flow, request, earlier.header.keyedBy)), earlier };
}

function checkGroups({ settings }: App, { steps }: Flow): void {
  const off = steps
    .map(({ on }) => (on === 'desktop' ? 'desktop' : 'browser'))
    .find((group) => !settings.tools.has(group));
  if (off) throw new DeskhandError('refused', `Nothing was done: the flow needs the ${off} tools, which are off.`);
}

async function planRows(app: App, flow: Flow, request: Omit<RunRequest, 'name'>, keyedBy: string[]): Promise<Plan> {
  const names = [...new Set([...flow.inputs, ...flow.secret_inputs, ...keyedBy])];
  const fixed = fixedValues(names, request.inputs ?? []);
  const columns = names.filter((name) => !fixed.has(name));
  const path = request.rows === undefined ? undefined : await app.files.readable(request.rows);
  if (path === undefined && columns.length > 0)
    throw new DeskhandError(
      'bad_argument',
      `The flow needs ${columns.map(quote).join(', ')}.`,
      'Pass inputs, or rows.',
    );
  const seen = new Map<string, number>();
  const rows = (path === undefined ? [[]] : await readRows(path, columns)).map((cells, at) => {
    const values = new Map([...fixed, ...columns.map((name, column) => [name, cells[column] ?? ''] as const)]);
    const digest = digestOf(keyedBy.map((name) => values.get(name)));
    // Equal rows are different rows.
    const copy = (seen.get(digest) ?? 0) + 1;
    seen.set(digest, copy);
    return { number: at + 1, key: copy > 1 ? `${digest}.${copy}` : digest, values };
  });
  const header = {
    flow: flow.name,
    profile: request.profile?.trim().toLowerCase() ?? 'default',
    rows: path,
    inputs: [...fixed].filter(([name]) => !flow.secret_inputs.includes(name)).map(([name, value]) => ({ name, value })),
    keyedBy,
    digest: digestOf(rows.map(({ key }) => key)),
  };
  return { flow, rows, header };
}

/** The values that hold for every row, by the flow's own names. */
function fixedValues(names: string[], inputs: Input[]): Map<string, string> {
  const entries = inputs.map(({ name, value }) => {
    const own = names.find((each) => inputKey(each) === inputKey(name));
    if (own !== undefined) return [own, value] as const;
    throw new DeskhandError(
      'bad_argument',
      `The flow has no input ${quote(name)}.`,
      `Its inputs are: ${names.join(', ') || 'none'}.`,
    );
  });
  return new Map(entries);
}

/** The rows that are still to run. One that may have been sent is never among them. */
export function pendingRows({ flow, rows }: Plan, journal: Journal | undefined): PlannedRow[] {
  const steps = digestOf(flow.steps);
  const groups = Object.groupBy(rows, ({ key }) => {
    const record = journal?.recordOf(key);
    if (!record || record.outcome === 'not run') return 'first';
    // Unless the flow has been mended it will probably fail again, and must not hold up the others.
    return !record.unsent ? 'never' : record.flow === steps ? 'last' : 'first';
  });
  return [...(groups.first ?? []), ...(groups.last ?? [])];
}
