import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';

const MAX_COMM_LENGTH = 15;

/** Empty for a process that has ended or runs on another machine. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

function threadsOf(pid: number): string[] {
  try {
    return readdirSync(`/proc/${pid}/task`);
  } catch {
    return [];
  }
}

function field(status: string, name: string): string {
  return new RegExp(`^${name}:\\s*(\\S+)`, 'm').exec(status)?.[1] ?? '';
}

export function processName(pid: number): string {
  const name = read(pid, 'comm').trimEnd();
  if (name.length < MAX_COMM_LENGTH) return name;
  const words = read(pid, 'cmdline').split(/[\0 ]/);
  return words.map((word) => basename(word)).find((word) => word.startsWith(name)) ?? name;
}

function parentOf(pid: number): number {
  return Number(field(read(pid, 'status'), 'PPid'));
}

export function ancestorProcesses(of = process.pid): number[] {
  const ancestors: number[] = [];
  for (let pid = parentOf(of); pid > 0; pid = parentOf(pid)) ancestors.push(pid);
  return ancestors;
}

export interface Activity {
  /** `background`: the main thread sleeps and another runs. Java, for one, reads its events on another. */
  state: 'asleep' | 'stopped' | 'busy' | 'background';
  /** The threads' voluntary context switch counts, which change whenever a thread goes to sleep. */
  contextSwitches: string;
}

export function activityOf(pid: number): Activity | undefined {
  const main = field(read(pid, 'status'), 'State');
  if (!main) return undefined;
  if (!/[SZ]/.test(main)) return { state: /t/i.test(main) ? 'stopped' : 'busy', contextSwitches: '' };
  const threads = threadsOf(pid).map((id) => read(pid, `task/${id}/status`));
  const asleep = threads.every((status) => /[SZ]/.test(field(status, 'State')));
  const contextSwitches = threads.map((status) => field(status, 'voluntary_ctxt_switches')).join();
  return { state: asleep ? 'asleep' : 'background', contextSwitches };
}

/** Knows each process's parent. Not every kernel lists a process's children, so all are looked at, each once. */
export class ProcessTree {
  #parents = new Map<number, number>();

  /** Whether a thread of that process or of a descendant is running, or is waiting for the disk. */
  isBusy(pid: number): boolean {
    const isRunning = (each: number, thread: string) => /\) [RD] [^)]*$/.test(read(each, `task/${thread}/stat`));
    return pid > 0 && this.#family(pid).some((each) => threadsOf(each).some((thread) => isRunning(each, thread)));
  }

  #family(pid: number): number[] {
    const running = readdirSync('/proc').map(Number).filter(Number.isInteger);
    this.#parents = new Map(running.map((each) => [each, this.#parents.get(each) ?? parentOf(each)]));
    const family = [pid];
    for (const member of family) for (const [child, parent] of this.#parents) if (parent === member) family.push(child);
    return family;
  }
}
