import { cpuTimeMs, parentsOfAll } from './processes.ts';

/** Processor time is counted in steps of 16 ms, so a shorter sample would be mostly noise. */
const MIN_SAMPLE_MS = 50;
/** An older sample says nothing about now, and the process may have started others since. */
const MAX_SAMPLE_MS = 1_000;
const BUSY_SHARE = 0.5;

let last: { processId: number; family: number[]; at: number; cpuMs: number; busy: boolean } | undefined;

/** Whether the process and its children kept half a core busy since the last call. */
export function isBusy(processId: number): boolean {
  const at = performance.now();
  const before = last?.processId === processId && at - last.at < MAX_SAMPLE_MS ? last : undefined;
  if (before && at - before.at < MIN_SAMPLE_MS) return before.busy;
  const family = before?.family ?? [processId, ...childrenOf(processId)];
  const cpuMs = family.reduce((sum, each) => sum + cpuTimeMs(each), 0);
  const busy = before !== undefined && cpuMs - before.cpuMs > BUSY_SHARE * (at - before.at);
  last = { processId, family, at, cpuMs, busy };
  return busy;
}

function childrenOf(processId: number): number[] {
  return [...parentsOfAll()].flatMap(([child, parent]) => (parent === processId ? child : []));
}
