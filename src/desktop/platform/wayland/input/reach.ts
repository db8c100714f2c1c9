// Where the desktop does not tell all that takes input, harmless events find it out: a program wakes for each one that
// reaches it, and for none that a notification, a bar or another program's menu takes.
import type { Deadline } from '../../../../core/deadline.ts';
import { processesNamed, threadStates } from '../processes.ts';
import { unreadEvents } from '../transport/unread.ts';
import type { ShellWindow } from '../windows/shell.ts';

/** A program also wakes by itself, so it must do so for this many events, each right after a time in which it did not. */
const PROOFS = 3;
const MAX_MS = 3_000;
const ATTEMPT_MS = 250;
/** An event may be passed on late, as by an input method. So after one that did not come, the next get this long. */
const LATE_MS = 4;

export interface Probe {
  /** Sends an event that changes nothing. */
  nudge(): Promise<void>;
  /** Returns once the compositor has passed on what was sent. */
  flush(): Promise<void>;
}

/** Something that changes when an event arrives. */
interface Sign {
  value: string;
  /** `blocked`: it waits for something other than events. */
  state: 'waiting' | 'blocked' | 'running';
}

/** Whether the probe's events go to the window's program; undefined if that never rests long enough to tell. */
export async function reaches(window: ShellWindow, probe: Probe, deadline: Deadline): Promise<boolean | undefined> {
  // An X11 program gets only the events that it has asked for.
  const processIds = window.xwayland ? processesNamed('Xwayland') : [window.processId];
  for (const end = performance.now() + MAX_MS; performance.now() < end; ) {
    const wakes = await followsEvents((only) => threadSigns(processIds, only), probe, deadline);
    // A program that is busy, or that looks for events once a frame, does not wake for them. They pile up instead.
    if (wakes || (await followsEvents(() => queueSigns(processIds), probe, deadline))) return true;
    if (wakes === false) return false;
  }
  return undefined;
}

function threadSigns(processIds: number[], only?: number[]): Map<number, Sign> {
  return new Map(
    processIds
      .flatMap((id) => threadStates(id, only))
      .map(({ id, running, waitsIn, sleeps }) => {
        const state = running ? 'running' : waitsIn.includes('futex') ? 'blocked' : 'waiting';
        return [id, { value: sleeps, state }];
      }),
  );
}

/** With the main thread's sleeps, so that an event that was read at once counts too. */
function queueSigns(processIds: number[]): Map<number, Sign> {
  return new Map(
    processIds.map((id) => [
      id,
      { value: `${unreadEvents(id)} ${threadStates(id, [id])[0]?.sleeps}`, state: 'waiting' },
    ]),
  );
}

async function followsEvents(
  read: (only?: number[]) => Map<number, Sign>,
  { nudge, flush }: Probe,
  deadline: Deadline,
): Promise<boolean | undefined> {
  const scores = new Map<number, number>();
  let misses = 0;
  /** Those that have woken every time so far. While there are any, the others need not be read. */
  let likely: number[] | undefined;
  async function readLater() {
    await flush();
    if (misses > 0) await deadline.sleep(LATE_MS);
    return read(likely);
  }
  for (const end = performance.now() + ATTEMPT_MS; performance.now() < end; await deadline.sleep(1)) {
    const first = read(likely);
    const before = await readLater();
    const still = [...before].filter(([id, sign]) => isUnchanged(first.get(id), sign));
    if (still.length === 0) continue;
    await nudge();
    const after = await readLater();
    const woken = still.filter(([id, sign]) => !isUnchanged(sign, after.get(id))).map(([id]) => id);
    for (const [id] of still.filter(([, { state }]) => state === 'waiting'))
      scores.set(id, (scores.get(id) ?? 0) + (woken.includes(id) ? 1 : -PROOFS));
    if (Math.max(...scores.values()) >= PROOFS) return true;
    if (!likely && still.length === before.size && woken.length === 0 && ++misses === PROOFS) return false;
    const ahead = [...scores].filter(([, score]) => score > 0).map(([id]) => id);
    likely = ahead.length > 0 ? ahead : undefined;
  }
  return undefined;
}

function isUnchanged(before: Sign | undefined, after: Sign | undefined): boolean {
  return before?.value === after?.value && before?.state !== 'running' && after?.state !== 'running';
}
