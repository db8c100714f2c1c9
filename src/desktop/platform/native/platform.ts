import type { Accessibility } from '../accessibility.ts';
import { SUPPORTED } from '../capability.ts';
import type { Button, Capture, Input, Platform, Windows } from '../platform.ts';
import { SystemChild } from './child.ts';

/** The platform for Windows and macOS. A child process, dist/WORKER.worker.cjs, makes the system calls. */
export function connectNative(worker: 'windows' | 'macos'): Platform {
  const child = new SystemChild(worker);
  return {
    get alive() {
      return child.alive;
    },
    windows: nativeWindows(child),
    capture: nativeCapture(child),
    input: nativeInput(child, worker),
    accessibility: nativeAccessibility(child),
    close: () => child.close(),
  };
}

const NOT_YET = { supported: false, reason: 'This is not available on this system.' } as const;

function nativeWindows(child: SystemChild): Windows {
  return {
    capabilities: { listAll: SUPPORTED, setBounds: SUPPORTED, setState: NOT_YET, launch: NOT_YET, events: NOT_YET },
    displays: () => child.call('displays', []),
    list: () => child.call('windows', []),
    popups: () => child.call('popups', []),
    focused: () => child.call('focusedWindow', []),
    hitTest: (point) => child.call('windowAt', [point]),
    ancestorProcesses: (processId = process.pid) => child.call('ancestorsOf', [processId]),
    activate: (hwnd, deadline) => child.call('activate', [hwnd], deadline),
    setBounds: (hwnd, bounds, deadline) => child.call('place', [hwnd, bounds], deadline),
    setState: async () => {},
    eventCount: async () => 0,
    isBusy: async () => false,
    applications: async () => [],
    launch: async () => ({}),
  };
}

function nativeCapture(child: SystemChild): Capture {
  return {
    capabilities: { coveredWindows: SUPPORTED, paintCount: NOT_YET },
    paintCount: async () => 0,
    screen: (region, deadline) => child.call('capture', [region], deadline),
    window: (hwnd, deadline) => child.call('captureWindow', [hwnd], deadline),
  };
}

function nativeInput(child: SystemChild, worker: string): Input {
  return {
    capabilities: {
      pointerPosition: SUPPORTED,
      outsideWindows: SUPPORTED,
      clipboard: SUPPORTED,
      personIdle: NOT_YET,
      holdModifiers: NOT_YET,
    },
    holdModifiers: async () => {},
    personIdleMs: async () => Number.POSITIVE_INFINITY,
    async withLock(deadline, work) {
      while (!(await child.call('tryLock', [], deadline))) deadline.check();
      try {
        return await work();
      } finally {
        if (child.alive) await child.call('unlock', []);
      }
    },
    // Neither system lets one program freeze the others' windows.
    atomically: (work) => work(),

    pointerPosition: () => child.call('pointer', []),
    movePointer: (point) => child.call('movePointer', [point]),
    async button(button, down, clickCount) {
      try {
        await child.call('button', [button, down, clickCount]);
      } finally {
        if (!down && !child.alive) await releaseFromNewChild(worker, button);
      }
    },
    scroll: (direction, notches) => child.call('scroll', [direction, notches]),

    // Both systems accept any character without a change to the keymap.
    prepareKeyboard: async (text) => text,
    type: (text, deadline) => child.call('type', [text], deadline),
    press: (chord, deadline) => child.call('press', [chord], deadline),

    // The system answers this query after the input that was sent before it.
    flush: async () => void (await child.call('pointer', [])),
    acknowledged: (hwnd, deadline) => deadline.race(child.call('inputAcknowledged', [hwnd], deadline)),
    setClipboard: (text) => child.call('setClipboard', [text]),
  };
}

const nothing = async () => undefined;

function nativeAccessibility(child: SystemChild): Accessibility {
  return {
    capabilities: {
      focus: SUPPORTED,
      actions: NOT_YET,
      text: NOT_YET,
      tables: NOT_YET,
      menus: NOT_YET,
      events: NOT_YET,
    },
    focused: nothing,
    remedyForNoTree: nothing,
    invoke: async () => false,
    setValue: async () => false,
    options: nothing,
    menuItems: nothing,
    text: nothing,
    textRect: nothing,
    table: nothing,
    cells: nothing,
    cellAt: nothing,
    watch: nothing,
    controls: (window, deadline) => deadline.race(child.call('controls', [window], deadline)),
    control: (window, id, deadline) => deadline.race(child.call('control', [window, id], deadline)),
    focus: (window, id, deadline) => child.call('focusControl', [window, id], deadline),
  };
}

/** A button stays down when the process that pressed it ends. */
async function releaseFromNewChild(worker: string, button: Button): Promise<void> {
  const child = new SystemChild(worker);
  await child.call('releaseButtons', [[button]]).finally(() => child.close());
}
