import type { XEvent } from 'x11';
import type { Deadline } from '../../../../core/deadline.ts';
import { DeskhandError } from '../../../../core/error.ts';
import type { XConnection } from '../connection.ts';

const LOCK_TIMEOUT_MS = 45_000;

/** Runs `work` while owning an X selection that serves as a lock. The server frees it if this process is killed. */
export async function withInputLock<T>(
  connection: XConnection,
  deadline: Deadline,
  work: () => Promise<T>,
): Promise<T> {
  const { x, atoms } = connection;
  const token = connection.createWindow(connection.window);
  const claim = async () => {
    const holder = await connection.request(x.GetSelectionOwner, atoms._DESKHAND_INPUT);
    if (holder === 0) x.SetSelectionOwner(token, atoms._DESKHAND_INPUT, 0);
    return holder;
  };
  try {
    const end = performance.now() + LOCK_TIMEOUT_MS;
    for (let holder = await connection.atomically(claim); holder !== 0; holder = await connection.atomically(claim)) {
      const left = end - performance.now();
      if (left <= 0) throw new DeskhandError('in_use', 'Another Deskhand is sending input on this desktop.');
      const released = (event: XEvent) => event.name === 'DestroyNotify' && event.wid === holder;
      await connection.waitForEvent(released, left, deadline, () => connection.watch(holder));
    }
    return await work();
  } finally {
    x.DestroyWindow(token);
    x.ReleaseID(token);
  }
}
