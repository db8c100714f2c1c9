import type { Deadline } from '../../../../core/deadline.ts';
import { codeOf } from '../../../../core/error.ts';
import type { Registry } from '../../atspi/registry.ts';
import { activityOf } from '../../procfs.ts';
import { threadStates } from '../processes.ts';
import { unreadEvents } from '../transport/unread.ts';

const PROGRAM_TIMEOUT_MS = 10_000;
/** How long to wait for a program to go idle, by its state. One that animates never does. */
const IDLE_TIMEOUT_MS = { stopped: PROGRAM_TIMEOUT_MS, busy: 2_000, background: 100, asleep: 100, gone: 0 };
const POLL_MS = 4;
/** Qt takes events from the socket in these threads, even while its main thread hangs. */
const READER_THREAD = /^(WaylandEventThr|QXcbEventQueue)$/;

/**
 * Waits until a program has read the input that the compositor has passed on; false if it is not responding. Only the
 * compositor can ping a window. So the program must go idle, and answer over accessibility or else empty its socket.
 */
export async function programHasRead(processId: number, registry: Registry, deadline: Deadline): Promise<boolean> {
  const end = performance.now() + PROGRAM_TIMEOUT_MS;
  while (await goesIdle(processId, deadline)) {
    try {
      const applications = await deadline.race(registry.applicationsOf(processId, deadline));
      if (applications.length === 0 && !(await takesEvents(processId, end, deadline))) break;
      await deadline.race(Promise.all(applications.map((application) => application.role())));
      return await goesIdle(processId, deadline);
    } catch (error) {
      deadline.check();
      if (codeOf(error) !== 'timeout') throw error;
      if (performance.now() > end) break;
    }
  }
  return false;
}

async function takesEvents(processId: number, end: number, deadline: Deadline): Promise<boolean> {
  for (; performance.now() < end; await deadline.sleep(POLL_MS)) {
    const [main, ...others] = threadStates(processId);
    const readers = others.filter(({ name }) => READER_THREAD.test(name));
    const loops = main && readers.length > 0 ? [main, ...readers] : [];
    const isPolling = loops.every(({ running, waitsIn }) => !running && /poll|select|^0$/.test(waitsIn));
    if (isPolling && unreadEvents(processId) === 0) return true;
  }
  return false;
}

async function goesIdle(processId: number, deadline: Deadline): Promise<boolean> {
  const start = performance.now();
  for (let before = activityOf(processId); ; ) {
    await deadline.sleep(1);
    const now = activityOf(processId);
    if (before?.state === 'asleep' && now?.state === 'asleep' && before.contextSwitches === now.contextSwitches)
      return true;
    if (performance.now() - start > IDLE_TIMEOUT_MS[now?.state ?? 'gone']) return now?.state !== 'stopped';
    before = now;
  }
}
