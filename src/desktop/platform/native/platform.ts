import { SUPPORTED } from '../capability.ts';
import type { Capture, Input, Platform, Windows } from '../platform.ts';
import { nativeAccessibility } from './accessibility.ts';
import { callInNewChild, SystemChild } from './child.ts';

/** The platform for Windows and macOS. A child process, dist/WORKER.worker.cjs, makes the system calls. */
export function connectNative(worker: 'windows' | 'macos'): Platform {
  const child = new SystemChild(worker);
  return {
    get alive() {
      return child.alive;
    },
    windows: nativeWindows(child),
    capture: nativeCapture(child),
    input: nativeInput(child),
    accessibility: nativeAccessibility(child),
    close: () => child.close(),
  };
}

const NO_PAINT_EVENTS = { supported: false, reason: 'This system does not tell when a window paints.' } as const;

function nativeWindows(child: SystemChild): Windows {
  let lastStack = '';
  let changes = 0;
  return {
    capabilities: {
      listAll: SUPPORTED,
      setBounds: SUPPORTED,
      setState: SUPPORTED,
      launch: SUPPORTED,
      events: SUPPORTED,
    },
    displays: () => child.call('displays', []),
    list: () => child.call('windows', []),
    popups: () => child.call('popups', []),
    focused: () => child.call('focusedWindow', []),
    hitTest: (point) => child.call('windowAt', [point]),
    ancestorProcesses: (processId = process.pid) => child.call('ancestorsOf', [processId]),
    activate: (hwnd, deadline) => child.call('activate', [hwnd], deadline),
    setBounds: (hwnd, bounds, deadline) => child.call('place', [hwnd, bounds], deadline),
    setState: (hwnd, action, deadline) => child.call('setState', [hwnd, action], deadline),
    async eventCount() {
      const stack = await child.call('windowStack', []);
      if (stack !== lastStack) changes++;
      lastStack = stack;
      return changes;
    },
    isBusy: (processId) => child.call('isBusy', [processId]),
    applications: () => callInNewChild(child.worker, 'applications', []),
    launch: (request, deadline) => callInNewChild(child.worker, 'launch', [request], deadline),
  };
}

function nativeCapture(child: SystemChild): Capture {
  return {
    capabilities: { coveredWindows: SUPPORTED, paintCount: NO_PAINT_EVENTS },
    paintCount: async () => 0,
    screen: (region, deadline) => child.call('capture', [region], deadline),
    window: (hwnd, deadline) => child.call('captureWindow', [hwnd], deadline),
  };
}

function nativeInput(child: SystemChild): Input {
  return {
    capabilities: {
      pointerPosition: SUPPORTED,
      outsideWindows: SUPPORTED,
      clipboard: SUPPORTED,
      personIdle: SUPPORTED,
      holdModifiers: SUPPORTED,
    },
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
    button: (button, down, clickCount) => child.call('button', [button, down, clickCount]),
    scroll: (direction, notches) => child.call('scroll', [direction, notches]),
    holdModifiers: (modifiers, down) => child.call('holdModifiers', [modifiers, down]),
    personIdleMs: () => child.call('personIdleMs', []),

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
