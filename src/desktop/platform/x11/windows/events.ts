import type { XEvent } from 'x11';
import type { XConnection } from '../connection.ts';

/** Starts to count the events of top-level windows and pop-ups, and returns a function that gives the count. */
export function countWindowEvents(connection: XConnection): () => Promise<number> {
  const { _NET_ACTIVE_WINDOW, _NET_CLIENT_LIST } = connection.atoms;
  let count = 0;
  connection.x.on('event', (event: XEvent) => {
    const isOurs = event.name === 'ConfigureNotify' && event.wid1 === connection.window;
    if (event.name === 'PropertyNotify' && [_NET_ACTIVE_WINDOW, _NET_CLIENT_LIST].includes(event.atom)) count++;
    else if (['MapNotify', 'UnmapNotify', 'ConfigureNotify'].includes(event.name) && !isOurs) count++;
  });
  return async () => {
    await connection.sync();
    return count;
  };
}
