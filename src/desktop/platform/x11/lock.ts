import type { XEvent } from 'x11';
import type { Deadline } from '../../../core/deadline.ts';
import { DeskhandError } from '../../../core/error.ts';
import type { Link } from './link.ts';

const WAIT_MS = 45_000;

/** Runs `work` while owning a selection, which the server frees by itself if its owner is killed. */
export async function exclusively<T>(link: Link, deadline: Deadline, work: () => Promise<T>): Promise<T> {
  const { x, atoms } = link;
  const token = link.createWindow(link.window);
  const claim = async () => {
    const holder = await link.ask(x.GetSelectionOwner, atoms._DESKHAND_INPUT);
    if (holder === 0) x.SetSelectionOwner(token, atoms._DESKHAND_INPUT, 0);
    return holder;
  };
  try {
    const end = performance.now() + WAIT_MS;
    for (let holder = await link.atomically(claim); holder !== 0; holder = await link.atomically(claim)) {
      const left = end - performance.now();
      if (left <= 0) throw new DeskhandError('in_use', 'Another Deskhand is sending input on this desktop.');
      const released = (event: XEvent) => event.name === 'DestroyNotify' && event.wid === holder;
      await link.next(released, left, deadline, () => link.watch(holder));
    }
    return await work();
  } finally {
    x.DestroyWindow(token);
    x.ReleaseID(token);
  }
}
