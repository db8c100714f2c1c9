// Builds a Mac for each test, and checks afterwards that every object was released.
import assert from 'node:assert/strict';
import { afterEach, beforeEach } from 'node:test';
import { withPool } from '../../../src/desktop/platform/macos/foundation.ts';
import { system } from '../../../src/desktop/platform/macos/system.ts';
import { Element, held, mac, pair } from './frameworks.js';

export const call = (method, ...args) => withPool(() => system[method](...args));
export const FLAGS = { shift: 0x20002, meta: 0x100008, arrow: 0xa00000 };

export function surface(id, pid, [X, Y, Width, Height], { layer = 0, shown = true, title = `Window ${id}` } = {}) {
  const place = { kCGWindowLayer: layer, kCGWindowBounds: { X, Y, Width, Height }, kCGWindowAlpha: 1 };
  return {
    kCGWindowNumber: id,
    kCGWindowOwnerPID: pid,
    kCGWindowName: title,
    ...place,
    ...(shown && { kCGWindowIsOnscreen: true }),
  };
}

export function element(AXRole, [x, y, width, height], more = {}, ids = undefined) {
  return new Element({ AXRole, AXPosition: pair(1, x, y), AXSize: pair(2, width, height), ...more }, ids);
}

export function program(pid, windows, more = {}) {
  mac.programs[pid] = new Element(
    { AXRole: 'AXApplication', AXWindows: windows, AXFrontmost: false, ...more },
    { pid },
  );
}

beforeEach(() => {
  Object.assign(mac, {
    session: { kCGSSessionOnConsoleKey: true },
    maySee: true,
    mayControl: true,
    // A Retina laptop, with an ordinary display above it and to the left.
    displays: [
      { x: 0, y: 0, width: 1512, height: 982, scale: 2 },
      { x: -1920, y: -200, width: 1920, height: 1080, scale: 1 },
    ],
    surfaces: [],
    programs: {},
    hung: [],
    mute: [],
    events: [],
    received: [],
    earlierClicks: 700,
    prompts: 0,
    responsible: 2,
    executables: {},
    drawn: [],
    pointer: { x: 5.5, y: 5.5 },
  });
});

afterEach(() =>
  assert.deepEqual(
    held().filter((type) => type !== 'element'),
    [],
    'objects were not released',
  ),
);
