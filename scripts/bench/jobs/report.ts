import { markdownTable } from '../measure.ts';
import type { Suite } from './job.ts';

export type Cost = Suite['targets'];
export type Outcome = Cost | 'wrong' | 'no route';
/** By task, then by contender. */
export type Results = Map<string, Record<string, Outcome>>;

export const FLOOR = 'Floor';
const FIGURES = ['calls', 'bytes', 'ms'] as const;

const isCost = (outcome: Outcome | undefined) => typeof outcome === 'object';

export const describe = (outcome: Outcome | undefined): string =>
  isCost(outcome)
    ? `${outcome.calls}, ${(outcome.bytes / 1000).toFixed(1)} KB, ${(outcome.ms / 1000).toFixed(1)} s`
    : (outcome ?? '');

function sum(outcomes: (Outcome | undefined)[]): Cost {
  const total = { calls: 0, bytes: 0, ms: 0 };
  for (const cost of outcomes.filter(isCost)) for (const figure of FIGURES) total[figure] += cost[figure];
  return total;
}

/** Each task's cost, then each peer's sums beside Deskhand's, over the tasks that both got right. */
export function report(results: Results, targets: Cost): string {
  const rows = [...results.values()];
  const names = [...new Set(rows.flatMap(Object.keys))];
  const tasks = markdownTable([
    ['Task: calls, text read, time', ...names],
    ...[...results].map(([task, row]) => [task, ...names.map((name) => describe(row[name]))]),
    ['Right', ...names.map((name) => `${rows.filter((row) => isCost(row[name])).length} of ${rows.length}`)],
    ['Sum of those', ...names.map((name) => describe(sum(rows.map((row) => row[name]))))],
  ]);
  const ratios = names.flatMap((name) => {
    const shared = rows.filter((row) => isCost(row.Deskhand) && isCost(row[name]));
    if (name === 'Deskhand' || name === FLOOR || shared.length === 0) return [];
    const ours = sum(shared.map((row) => row.Deskhand));
    const theirs = sum(shared.map((row) => row[name]));
    const floor = sum(shared.every((row) => isCost(row[FLOOR])) ? shared.map((row) => row[FLOOR]) : []);
    const verdicts = FIGURES.map((figure) => {
      const ratio = theirs[figure] / ours[figure];
      if (ratio >= targets[figure]) return `${ratio.toFixed(2)}x, met`;
      const best =
        floor[figure] > 0 && figure !== 'calls' ? `; ${(theirs[figure] / floor[figure]).toFixed(2)}x at the floor` : '';
      return `${ratio.toFixed(2)}x, **missed**${best}`;
    });
    return [[name, String(shared.length), describe(theirs), describe(ours), ...verdicts]];
  });
  const goals = [`Calls (${targets.calls}x)`, `Text (${targets.bytes}x)`, `Time (${targets.ms}x)`];
  const head = ['Peer', 'Tasks both got right', 'The peer', 'Deskhand', ...goals];
  return ratios.length > 0 ? `${tasks}\n\n${markdownTable([head, ...ratios])}` : tasks;
}
