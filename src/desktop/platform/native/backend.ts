import type { Button, Platform } from '../platform.ts';
import { SystemChild } from './child.ts';

/** The back end for Windows and macOS: dist/WORKER.worker.cjs does the work, in a process of its own. */
export function connectThrough(worker: 'windows' | 'macos'): Platform {
  const child = new SystemChild(worker);
  return {
    get alive() {
      return child.alive;
    },
    accessibility: {
      controls: (window, deadline) => deadline.race(child.ask('controls', [window], deadline)),
      control: (window, id, deadline) => deadline.race(child.ask('control', [window, id], deadline)),
      focus: (window, id, deadline) => child.ask('focusControl', [window, id], deadline),
      close() {},
    },

    displays: () => child.ask('displays', []),
    windows: () => child.ask('windows', []),
    focusedWindow: () => child.ask('focusedWindow', []),
    windowAt: (point) => child.ask('windowAt', [point]),
    popups: () => child.ask('popups', []),
    ancestorProcesses: () => child.ask('ancestorsOf', [process.pid]),
    activate: (hwnd, deadline) => child.ask('activate', [hwnd], deadline),
    place: (hwnd, bounds, deadline) => child.ask('place', [hwnd, bounds], deadline),

    capture: (region) => child.ask('capture', [region]),
    captureWindow: (hwnd, deadline) => deadline.race(child.ask('captureWindow', [hwnd], deadline)),

    pointer: () => child.ask('pointer', []),
    movePointer: (point) => child.ask('movePointer', [point]),
    async button(button, down, click) {
      try {
        await child.ask('button', [button, down, click]);
      } finally {
        if (!down && !child.alive) await releaseThroughAnother(worker, button);
      }
    },
    scroll: (direction, notches) => child.ask('scroll', [direction, notches]),
    press: (chord, deadline) => child.ask('press', [chord], deadline),
    type: (text, deadline) => child.ask('type', [text], deadline),
    inputAcknowledged: (hwnd, deadline) => deadline.race(child.ask('inputAcknowledged', [hwnd], deadline)),
    async exclusively(deadline, work) {
      while (!(await child.ask('tryLock', [], deadline))) deadline.check();
      try {
        return await work();
      } finally {
        if (child.alive) await child.ask('unlock', []);
      }
    },

    setClipboard: (text) => child.ask('setClipboard', [text]),
    close: () => child.close(),
  };
}

/** A button stays down when the process that pressed it ends. */
async function releaseThroughAnother(worker: string, button: Button): Promise<void> {
  const child = new SystemChild(worker);
  await child.ask('releaseButtons', [[button]]).finally(() => child.close());
}
