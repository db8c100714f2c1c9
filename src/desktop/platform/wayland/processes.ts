// What /proc tells of how another program waits for its events.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { processName } from '../procfs.ts';

export interface ThreadState {
  id: number;
  name: string;
  running: boolean;
  /** The kernel function that it sleeps in; `0` where that is hidden. */
  waitsIn: string;
  /** How often it has gone to sleep. */
  sleeps: string;
}

/** The process may end, close a descriptor, or be another user's. */
function attempt<T>(read: () => T): T[] {
  try {
    return [read()];
  } catch {
    return [];
  }
}

const numbersIn = (folder: string) =>
  attempt(() => readdirSync(folder))
    .flat()
    .map(Number)
    .filter(Number.isInteger);

export function processesNamed(name: string): number[] {
  return numbersIn('/proc').filter((id) => processName(id) === name);
}

/** Of all threads, or of those among `only`. The main thread comes first. */
export function threadStates(processId: number, only?: number[]): ThreadState[] {
  return (only ?? numbersIn(`/proc/${processId}/task`))
    .sort((a, b) => Number(b === processId) - Number(a === processId))
    .flatMap((id) =>
      attempt(() => {
        const read = (file: string) => readFileSync(`/proc/${processId}/task/${id}/${file}`, 'utf8');
        const [, name = '', state = '', sleeps = ''] =
          /^Name:\s(.*?)$.*^State:\s(.).*^voluntary_ctxt_switches:\s(\d+)/ms.exec(read('status')) ?? [];
        return { id, name, running: /[RD]/.test(state), waitsIn: read('wchan'), sleeps };
      }),
    );
}

/** Their inodes. */
export function socketsOf(processId: number): number[] {
  return numbersIn(`/proc/${processId}/fd`)
    .flatMap((fd) => attempt(() => readlinkSync(`/proc/${processId}/fd/${fd}`)))
    .flatMap((link) => /^socket:\[(\d+)/.exec(link)?.slice(1).map(Number) ?? []);
}
