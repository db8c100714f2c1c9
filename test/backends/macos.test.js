// The macOS back end's own logic, against a model of the frameworks. desktop.test.js is its test on a real Mac.
import assert from 'node:assert/strict';
import childProcess from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import * as api from '../../src/desktop/platform/macos/api.ts';
import { describe } from '../../src/desktop/platform/macos/ax/controls.ts';
import { permissionReport } from '../../src/desktop/platform/macos/permission-report.ts';
import { scratch } from '../harness/client.js';
import { Element, functions, mac, pair } from './macos/frameworks.js';
import { call, element, FLAGS, program, surface } from './macos/scene.js';

test('the model answers for every function that is declared', () => {
  const declared = Object.values(api).flatMap((each) => (typeof each === 'object' ? Object.keys(each) : []));
  assert.deepEqual(declared.sort(), Object.keys(functions).sort());
});

test('a missing permission is an error that says where to grant it, and nothing is sent', () => {
  Object.assign(mac, { mayControl: false, maySee: false });
  const names = (permission) => (error) => error.remedy.includes(`Privacy & Security > ${permission}`);
  const controlling = [
    ['type', 'a'],
    ['press', { modifiers: [], key: 'Enter' }],
    ['movePointer', { x: 1, y: 1 }],
    ['button', 'left', true, 1],
    ['scroll', 'up', 1],
    ['activate', 1],
    ['place', 1, { x: 1 }],
    ['controls', { hwnd: 1 }],
    ['windows'],
  ];
  for (const request of controlling) assert.throws(() => call(...request), names('Accessibility'));
  assert.throws(() => call('capture', mac.displays[0]), names('Screen Recording'));
  assert.throws(() => call('captureWindow', 1), names('Screen Recording'));
  assert.deepEqual(mac.events, []);
  assert.equal(mac.prompts, 1);
});

test('the error names the program that macOS holds responsible', () => {
  mac.mayControl = false;
  for (const [executable, named] of [
    ['/Applications/Code.app/Contents/Frameworks/Helper.app/Contents/MacOS/Helper', '/Applications/Code.app'],
    ['/Users/me/bin/deskhand', '/Users/me/bin/deskhand'],
  ]) {
    mac.executables[mac.responsible] = executable;
    assert.throws(
      () => call('type', 'a'),
      ({ remedy }) => remedy.includes(`turn on ${named} (`),
    );
  }
});

test("doctor says who needs each permission, and that a terminal's are not the client's", () => {
  mac.executables[mac.responsible] = '/Applications/iTerm.app/Contents/MacOS/iTerm2';
  mac.maySee = false;
  const { granted, text } = permissionReport();
  assert.equal(granted, false);
  assert.match(text, /^Accessibility.*iTerm\.app has it\.\nScreen Recording.*iTerm\.app needs it/);
  assert.match(text, /says nothing about your MCP client/);
  assert.ok(text.includes(`Under Claude Desktop, give them to ${process.execPath}`));
});

test('a locked screen and a session with no desktop are named', () => {
  mac.session.CGSSessionScreenIsLocked = true;
  assert.throws(() => call('type', 'a'), /locked/);
  mac.session = undefined;
  assert.throws(() => call('capture', mac.displays[0]), /no desktop/);
});

test('displays of different densities are captured apart and joined, a pixel to a point', (t) => {
  const paths = [];
  t.mock.method(childProcess, 'spawnSync', (_, args) => {
    const [x, , width, height] = args.at(-2).startsWith('-R')
      ? args.at(-2).slice(2).split(',').map(Number)
      : [0, 0, 500, 300];
    const scale = x < 0 ? 1 : 2;
    paths.push(args.at(-1));
    writeFileSync(args.at(-1), JSON.stringify({ width: width * scale, height: height * scale }));
    return { status: 0 };
  });
  syncBuiltinESMExports();
  assert.deepEqual(
    call('displays').map(({ scale, primary }) => [scale, primary]),
    [
      [2, true],
      [1, false],
    ],
  );
  const { data } = call('capture', { x: -100, y: -50, width: 300, height: 1000 });
  assert.equal(data.length, 300 * 1000 * 4);
  assert.deepEqual(mac.drawn, [
    { rect: { x: 100, y: 0, width: 200, height: 950 }, image: { width: 400, height: 1900 } },
    { rect: { x: 0, y: 70, width: 100, height: 930 }, image: { width: 100, height: 930 } },
  ]);

  // The picture is 500 × 300 points: the window with a sheet that is wider than it.
  mac.surfaces = [surface(2, 10, [50, 120, 500, 100]), surface(1, 10, [100, 100, 400, 300])];
  assert.deepEqual(call('captureWindow', 1).rect, { x: 50, y: 100, width: 500, height: 300 });
  mac.surfaces.shift();
  assert.throws(() => call('captureWindow', 1), /does not match/);
  assert.ok(!paths.some(existsSync));
});

test('windows are listed with the minimized ones, and without menus, the Dock or closed ones', () => {
  mac.surfaces = [
    surface(1, 10, [0, 30, 200, 300], { layer: 101 }),
    surface(2, 20, [0, 0, 1512, 982], { layer: 20 }),
    surface(3, 10, [200, 120, 200, 100], { title: '' }),
    surface(4, 10, [100, 100, 400, 300]),
    surface(5, 10, [9, 9, 400, 300], { shown: false }),
    surface(6, 10, [9, 9, 400, 300], { shown: false }),
  ];
  const [main, ...others] = [4, 5, 6].map(
    (windowNumber) => new Element({ AXTitle: 'By name', AXMinimized: windowNumber === 5 }, { windowNumber }),
  );
  program(10, [main, ...others], { AXFrontmost: true, AXFocusedWindow: main });
  const summary = () => call('windows').map(({ hwnd, minimized, ownerHwnd }) => [hwnd, minimized, ownerHwnd]);
  assert.deepEqual(summary(), [
    [3, false, 4],
    [4, false, undefined],
    [5, true, undefined],
  ]);
  assert.equal(call('focusedWindow'), 4);
  assert.deepEqual(
    call('popups').map(({ processId }) => processId),
    [10],
  );

  mac.hit = 10;
  assert.deepEqual(call('windowAt', { x: 450, y: 350 }), { hwnd: 4, processId: 10 });
  assert.deepEqual(call('windowAt', { x: 150, y: 150 }), { processId: 10 });
  mac.hit = 20;
  assert.deepEqual(call('windowAt', { x: 450, y: 350 }), { processId: 20 });

  mac.maySee = false;
  assert.equal(call('windows')[1].title, 'By name');
});

test('a window is raised, focused and placed through its element', () => {
  mac.surfaces = [surface(7, 20, [0, 0, 400, 300]), surface(8, 10, [100, 100, 400, 300])];
  const window = element('AXWindow', [100, 100, 400, 300], { AXMain: false }, { windowNumber: 8 });
  window.actions = { AXRaise: () => void mac.surfaces.reverse() };
  program(10, [window], { AXFocusedWindow: window });
  call('activate', 8);
  assert.equal(call('focusedWindow'), 8);
  mac.surfaces[0].kCGWindowBounds.X = -301;
  call('place', 8, { x: -301 });
  assert.deepEqual(
    [window.attributes.AXPosition.numbers, window.attributes.AXSize.numbers],
    [
      [-301, 100],
      [400, 300],
    ],
  );
  assert.equal(call('inputAcknowledged', 8), true);
  mac.mute = [10];
  assert.equal(call('inputAcknowledged', 8), true);
  mac.hung = [10];
  assert.throws(() => call('activate', 8), /not responding/);
  assert.equal(call('inputAcknowledged', 8), false);
});

test('text goes a character at a time, on its own key where it has one', () => {
  mac.layout = { 2: { 6: 'Y' } };
  call('type', 'Yé😀\n');
  const downs = mac.events.filter(({ type }) => type === 10);
  assert.deepEqual(
    downs.map(({ text, code, flags }) => [text, code, flags]),
    [
      ['Y', 6, FLAGS.shift],
      ['é', 0, 0],
      ['😀', 0, 0],
      [undefined, 0x24, 0],
    ],
  );
  assert.equal(mac.events.length, 2 * downs.length);
});

test("a chord finds its key in the person's layout, and lets go in reverse", () => {
  const pressed = (chord) => {
    mac.events = [];
    call('press', chord);
    return mac.events.map(({ code, flags }) => [code, flags]);
  };
  // French: q and a change places, and digits need Shift.
  Object.assign(mac, { layout: { 0: { 0: 'q', 12: 'a' }, 2: { 18: '1' } }, latinLayout: { 0: { 8: 'c' } } });
  assert.deepEqual(pressed({ modifiers: ['meta'], key: 'a' }), [
    [0x37, FLAGS.meta],
    [12, FLAGS.meta],
    [12, FLAGS.meta],
    [0x37, 0],
  ]);
  assert.deepEqual(pressed({ modifiers: [], key: '1' })[1], [18, FLAGS.shift]);
  assert.deepEqual(pressed({ modifiers: ['shift'], key: 'ArrowLeft' })[1], [0x7b, FLAGS.shift | FLAGS.arrow]);
  // Russian has no Latin letters; Dvorak - QWERTY moves them under Command.
  mac.layout = { 0: { 8: 'с' } };
  assert.equal(pressed({ modifiers: ['ctrl'], key: 'c' })[1][0], 8);
  mac.layout = { 0: { 34: 'c' }, 1: { 8: 'c' } };
  assert.deepEqual(
    ['meta', 'ctrl'].map((modifier) => pressed({ modifiers: [modifier], key: 'c' })[1][0]),
    [8, 34],
  );
  assert.throws(() => pressed({ modifiers: ['meta'], key: 'PrintScreen' }), /no key/);
  assert.deepEqual(mac.events, []);
});

test('a move with a button down is a drag, clicks are counted, and no button stays down', () => {
  call('movePointer', { x: -40, y: 9 });
  call('button', 'left', true, 2);
  call('movePointer', { x: -30, y: 9 });
  call('releaseButtons', ['left']);
  call('scroll', 'down', 1);
  assert.deepEqual(
    mac.events.map(({ type, at }) => [type, at?.x]),
    [
      [5, -40],
      [1, -40],
      [6, -30],
      [2, -30],
      [22, undefined],
    ],
  );
  assert.deepEqual(
    mac.received.map(({ type }) => type),
    [1, 6, 2],
  );
  assert.equal(mac.events[1].field1, 2);
  assert.deepEqual(mac.events[4].wheels, [-3, 0]);
});

test('a click reaches a window that shows but does not have the focus', () => {
  mac.surfaces = [surface(7, 20, [500, 0, 400, 300]), surface(8, 10, [0, 0, 400, 300])];
  const window = element('AXWindow', [0, 0, 400, 300], { AXMain: false }, { windowNumber: 8 });
  window.actions = { AXRaise: () => void mac.surfaces.reverse() };
  program(10, [window], { AXFocusedWindow: window });
  for (const down of [true, false]) call('button', 'left', down, 1);
  assert.deepEqual(mac.received, [{ type: 1, window: 8 }, { type: 2 }]);

  // The other program has no accessibility support, so only a click can activate it.
  call('movePointer', { x: 600, y: 100 });
  assert.throws(() => call('button', 'left', true, 1), { code: 'unconfirmed', sent: 'yes' });
  call('button', 'left', false, 1);
  assert.equal(mac.events.at(-1).type, 2);
});

test('the first reading of Electron or Chrome waits for the page', () => {
  const chrome = join(scratch(), 'Chrome.app');
  mkdirSync(join(chrome, 'Contents/Frameworks/Google Chrome Framework.framework'), { recursive: true });
  mac.executables[62] = join(chrome, 'Contents/MacOS/Chrome');
  for (const [pid, request] of [
    [61, 'AXManualAccessibility'],
    [62, 'AXEnhancedUserInterface'],
  ]) {
    const toolbar = element('AXButton', [0, 0, 40, 20], { AXTitle: 'Back' });
    const link = element('AXLink', [0, 40, 40, 20], { AXTitle: 'In the page' });
    const page = element('AXWebArea', [0, 30, 400, 270], { AXChildren: [link] });
    const window = element('AXWindow', [0, 0, 400, 300], {}, { windowNumber: pid });
    program(pid, [window], { [request]: false });
    const ready = Date.now() + 900;
    Object.defineProperty(window.attributes, 'AXChildren', {
      get: () => (mac.programs[pid].attributes[request] && Date.now() > ready ? [toolbar, page] : [toolbar]),
    });
    mac.surfaces = [surface(pid, pid, [0, 0, 400, 300])];
    assert.equal(call('controls', call('windows')[0]).at(-1).name, 'In the page');
  }
});

test('the tree holds what shows, and a control keeps its id until it is gone', () => {
  const row = (y, AXValue) =>
    element('AXRow', [0, y, 400, 20], { AXChildren: [element('AXStaticText', [0, y, 90, 20], { AXValue })] });
  const rows = [row(100, 'First'), row(190, 'Half'), row(210, 'Below')];
  const label = element('AXStaticText', [0, 30, 50, 20], { AXValue: 'Key' });
  const field = element('AXTextField', [60, 30, 90, 20], {
    AXSubrole: 'AXSecureTextField',
    AXValue: 'hunter2',
    AXTitleUIElement: label,
    AXFocused: false,
  });
  const table = element('AXTable', [0, 100, 400, 900], {
    AXVisibleRows: rows,
    AXChildren: [row(120, 'Not asked for')],
  });
  const children = [field, element('AXScrollArea', [0, 100, 400, 100], { AXChildren: [table] })];
  mac.surfaces = [surface(9, 10, [0, 0, 400, 300])];
  program(10, [element('AXWindow', [0, 0, 400, 300], { AXChildren: children }, { windowNumber: 9 })]);
  const [window] = call('windows');

  const controls = call('controls', window);
  assert.deepEqual(
    controls.map(({ depth, role, name, value }) => [depth, role, name, value].join(' ').trim()),
    ['0 textbox Key', '0 generic', '1 table', '2 row', '3 text First', '2 row', '3 text Half'],
  );
  assert.deepEqual(controls.at(-1).rect, { x: 0, y: 190, width: 90, height: 10 });
  assert.equal(new Set(controls.map(({ id }) => id)).size, controls.length);

  field.attributes.AXPosition = pair(1, 70, 30);
  assert.equal(call('focusControl', window, controls[0].id), true);
  const { rect, states } = call('control', window, controls[0].id);
  assert.deepEqual([rect.x, states], [70, ['focused', 'password']]);
  rows[0].attributes.AXChildren[0].attributes.AXValue = 'Reused for another row';
  for (const { id } of controls.slice(3, 5)) assert.equal(call('control', window, id), undefined);
  assert.equal(call('control', window, controls[5].id).role, 'row');
  field.gone = true;
  assert.equal(call('control', window, controls[0].id), undefined);

  children.splice(0, 2, element('AXButton', [8, 8, 14, 14], { AXSubrole: 'AXCloseButton' }));
  assert.equal(call('controls', window), undefined);
});

test('roles and states are those of a page', () => {
  const line = (attributes) => Object.values(describe(attributes)).flat().join(' ');
  assert.equal(line({ AXRole: 'AXCheckBox', AXTitle: 'All', AXValue: 2 }), 'checkbox All mixed');
  assert.equal(
    line({ AXRole: 'AXRadioButton', AXSubrole: 'AXTabButton', AXTitle: 'Web', AXValue: true }),
    'tab Web selected',
  );
  assert.equal(
    line({ AXRole: 'AXPopUpButton', AXDescription: 'Size', AXValue: 'A4', AXEnabled: false }),
    'combobox Size A4 disabled',
  );
  assert.equal(line({ AXRole: 'AXDisclosureTriangle', AXHelp: 'More', AXValue: 0 }), 'button More collapsed');
});

test('the clipboard takes plain text, and ancestors stop short of launchd', () => {
  call('setClipboard', '{\\rtf1 你好}');
  assert.deepEqual(mac.clipboard, { 'public.utf8-plain-text': '{\\rtf1 你好}' });
  call('setClipboard', undefined);
  assert.deepEqual(mac.clipboard, {});
  mac.parents = { 40: 30, 30: 20, 20: 1 };
  assert.deepEqual(call('ancestorsOf', 40), [30, 20]);
});
