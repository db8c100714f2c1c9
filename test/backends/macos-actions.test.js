// What the macOS back end does through accessibility and Launch Services, against the model of the frameworks.
import assert from 'node:assert/strict';
import childProcess from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { scratch } from '../harness/client.js';
import { mac, pair } from './macos/frameworks.js';
import { call, element, FLAGS, program, surface } from './macos/scene.js';

const BOX = [10, 10, 100, 20];
const control = (role, attributes, actions) => Object.assign(element(role, BOX, attributes), { actions });

/** A window with these controls, and the id of the first. */
function windowWith(AXChildren, programAttributes) {
  mac.surfaces = [surface(1, 10, [0, 0, 400, 300])];
  const own = element('AXWindow', [0, 0, 400, 300], { AXChildren, AXMain: false }, { windowNumber: 1 });
  program(10, [own], programAttributes);
  const [window] = call('windows');
  return { own, window, ids: call('controls', window)?.map(({ id }) => id) };
}

test('a press counts although AppKit answers with an error, and a row is selected', () => {
  let presses = 0;
  const AXPress = () => presses++;
  const row = control('AXRow', { AXSelected: false });
  row.attributes.AXChildren = [control('AXStaticText', { AXValue: 'First', AXParent: row })];
  const { window, ids } = windowWith([
    control('AXButton', {}, { AXPress }),
    control('AXButton', { AXEnabled: false }, { AXPress }),
    control('AXImage', {}),
    row,
  ]);
  assert.deepEqual(
    [0, 1, 2, 4].map((index) => call('invoke', window, ids[index])),
    [true, false, false, true],
  );
  assert.deepEqual([presses, row.attributes.AXSelected, mac.events], [1, true, []]);
  row.attributes.AXChildren[0].attributes.AXValue = 'Recycled';
  assert.equal(call('invoke', window, ids[3]), false);
});

test('text goes in through the editor, and never into a web page, which would only echo it', () => {
  let edited = 'old';
  const field = (more) => {
    const made = control('AXTextField', { AXValue: 'old', AXFocused: false, AXNumberOfCharacters: 3, ...more });
    made.attributes.AXSelectedTextRange = pair(4, 3, 0);
    return (
      Object.defineProperty(made.attributes, 'AXSelectedText', {
        set(text) {
          const [from, length] = this.AXSelectedTextRange.numbers;
          edited = edited.slice(0, from) + text + edited.slice(from + length);
          this.AXValue = edited;
        },
      }) && made
    );
  };
  const { window, ids } = windowWith([field(), field({ AXParent: control('AXWebArea', {}) })]);
  assert.equal(call('setValue', window, ids[1], { kind: 'text', text: 'web' }), false);
  assert.equal(call('setValue', window, ids[0], { kind: 'text', text: 'né 😀' }), true);
  assert.equal(edited, 'né 😀');
  assert.equal(call('focusedControl', window).value, 'né 😀');
});

test('numbers, ticks and the options of a closed pop-up are set', () => {
  const slider = control('AXSlider', { AXValue: 1 });
  const box = control('AXCheckBox', { AXValue: 0 });
  box.actions = { AXPress: () => Object.assign(box.attributes, { AXValue: [2, 0, 1][box.attributes.AXValue] }) };
  const popUp = control('AXPopUpButton', { AXValue: 'A4', AXChildren: [] });
  const close = (AXValue = popUp.attributes.AXValue) => Object.assign(popUp.attributes, { AXValue, AXChildren: [] });
  const items = () =>
    ['A4', '', 'Letter'].map((AXTitle) => control('AXMenuItem', { AXTitle }, { AXPress: () => close(AXTitle) }));
  popUp.actions = {
    AXPress: () => popUp.attributes.AXChildren.push(control('AXMenu', { AXChildren: items() }, { AXCancel: close })),
  };
  const { window, ids } = windowWith([slider, box, popUp]);
  assert.equal(call('setValue', window, ids[0], { kind: 'number', number: 2.5 }), true);
  assert.equal(call('setValue', window, ids[1], { kind: 'checked', checked: true }), true);
  const options = call('options', window, ids[2]);
  assert.deepEqual([options.map(({ name }) => name), popUp.attributes.AXChildren], [['A4', 'Letter'], []]);
  assert.equal(call('setValue', window, ids[2], { kind: 'option', id: options[1].id }), true);
  assert.deepEqual(
    [slider, box, popUp].map(({ attributes }) => attributes.AXValue),
    [2.5, 1, 'Letter'],
  );
});

test("a closed menu's command runs on the window that was named", () => {
  let ranOnMain;
  const save = control('AXMenuItem', { AXTitle: 'Save' }, { AXPress: () => (ranOnMain = own.attributes.AXMain) });
  const menu = control('AXMenu', { AXChildren: [control('AXMenuItem', { AXTitle: '' }), save] });
  const AXMenuBar = control('AXMenuBar', {
    AXChildren: [control('AXMenuBarItem', { AXTitle: 'File', AXChildren: [menu] })],
  });
  const { window, own } = windowWith([], { AXMenuBar });
  const [file] = call('menuItems', window, undefined);
  const items = call('menuItems', window, file.id);
  assert.deepEqual([file.submenu, items.map(({ name }) => name)], [true, ['Save']]);
  assert.equal(call('invoke', window, items[0].id), true);
  assert.equal(ranOnMain, true);
});

test("text is read whole, from a page too, and a password's is not", () => {
  const long = 'x'.repeat(30_000);
  const { window, ids } = windowWith([
    control('AXTextArea', {
      AXValue: long,
      AXLineForIndex: (index) => Math.floor(index / 40),
      AXRangeForLine: (line) => pair(4, 40 * line, 40),
      AXBoundsForRange: ({ numbers: [from, length] }) => pair(3, 10 * (from % 40), 20, 10 * length, 16),
    }),
    control('AXWebArea', { AXTextMarkerRangeForUIElement: () => ({}), AXStringForTextMarkerRange: () => 'The page' }),
    control('AXTextField', { AXSubrole: 'AXSecureTextField', AXValue: 'hunter2' }),
  ]);
  assert.deepEqual(
    ids.map((id) => call('text', window, id)),
    [{ text: long }, { text: 'The page' }, undefined],
  );
  assert.match(call('control', window, ids[0]).value, /x…$/);
  assert.deepEqual(call('textRect', window, ids[0], { from: 75, to: 90 }), { x: 350, y: 20, width: 50, height: 16 });
});

test('a table gives its cells beyond the view, and says when it has not all its rows', () => {
  const cell = (AXValue) => control('AXCell', { AXChildren: [control('AXStaticText', { AXValue })] });
  const AXRows = [['Pear', ''], ['Fig', '3'], ['Nuts']].map((texts) =>
    control('AXRow', { AXChildren: texts.map(cell) }),
  );
  const AXHeader = control('AXGroup', {
    AXChildren: ['Fruit', 'Price'].map((AXTitle) => control('AXButton', { AXTitle })),
  });
  const table = control('AXTable', { AXRows, AXVisibleRows: AXRows.slice(0, 1), AXHeader });
  const { window, ids } = windowWith([table]);
  const texts = () =>
    call('cells', window, ids[0], { row: 0, column: 0, rows: 3, columns: 2 }, false).map((row) =>
      row.map(({ text }) => text).join(),
    );
  assert.deepEqual(call('table', window, ids[0]), { rows: 3, columns: 2, headers: ['Fruit', 'Price'] });
  assert.deepEqual(texts(), ['Pear,', 'Fig,3', 'Nuts,']);
  assert.deepEqual(
    [0, 1].map((row) => call('cellAt', window, ids[0], row, 0)?.role),
    ['cell', undefined],
  );
  table.attributes.AXRowCount = 500;
  assert.equal(call('table', window, ids[0]).rows, 500);
  assert.throws(texts, /does not give the cell A1/);
  table.attributes.AXCellForColumnAndRow = ([column, row]) => cell(`${row}.${column}`);
  assert.equal(texts()[2], '2.0,2.1');
});

test("a program's notifications are counted, and its work is seen", () => {
  const counter = call('watch', windowWith([]).window);
  mac.notifications = [
    [10, 'AXValueChanged'],
    [20, 'AXValueChanged'],
    [10, 'AXSheetCreated'],
  ];
  assert.equal(call('changeCount', counter), 2);
  call('unwatch', counter);
  Object.assign(mac, { parents: { 11: 10 }, running: [11] });
  assert.deepEqual([call('isBusy', 10), call('isBusy', 20)], [true, false]);
});

test('a window is maximized, restored and closed, and its sheet is modal', () => {
  const { own } = windowWith([]);
  const frame = () => [own.attributes.AXPosition, own.attributes.AXSize].flatMap(({ numbers }) => numbers);
  Object.defineProperty(mac.surfaces[0], 'kCGWindowBounds', {
    get: () => Object.fromEntries(frame().map((number, at) => [['X', 'Y', 'Width', 'Height'][at], number])),
  });
  const stack = call('windowStack');
  call('setState', 1, 'maximize');
  assert.deepEqual([call('windows')[0].maximized, call('windowStack') === stack], [true, false]);
  call('setState', 1, 'restore');
  assert.deepEqual(frame(), [0, 0, 400, 300]);
  assert.throws(() => call('setState', 1, 'close'), /no close button/);
  function AXPress() {
    mac.surfaces.unshift(surface(2, 10, [100, 20, 200, 100], { title: '' }));
    own.attributes.AXChildren.push(element('AXSheet', [100, 20, 200, 100], {}, { windowNumber: 2 }));
  }
  own.attributes.AXCloseButton = control('AXButton', {}, { AXPress });
  call('setState', 1, 'close');
  assert.deepEqual(
    call('windows').map(({ modal, ownerHwnd }) => [modal, ownerHwnd]),
    [
      [true, 1],
      [undefined, undefined],
    ],
  );
});

test("a held modifier goes with the click, and only the person's input ends their idle time", async () => {
  mac.lastInputAt = Date.now() - 60_000;
  call('holdModifiers', ['shift'], true);
  call('button', 'right', true, 1);
  call('button', 'right', false, 1);
  call('holdModifiers', ['shift'], false);
  assert.deepEqual(
    mac.events.map(({ flags }) => flags),
    [FLAGS.shift, FLAGS.shift, FLAGS.shift, 0],
  );
  assert.ok(call('personIdleMs') >= 60_000);
  await setTimeout(100);
  mac.lastInputAt = Date.now();
  assert.ok(call('personIdleMs') < 10_000);
});

test('an application is launched with a document, but with no script, and without our environment', (t) => {
  const home = scratch();
  process.env.HOME = home;
  const [editor, shell] = ['Suite/Editor.app', 'Shell.app'].map((name) => join(home, 'Applications', name));
  for (const bundle of [editor, shell]) mkdirSync(bundle, { recursive: true });
  const path = join(home, 'notes.txt');
  writeFileSync(path, '');
  mac.localized = (bundle) => (bundle === editor ? 'Éditeur.app' : 'Other');
  const [kLSRolesEditor, kLSRolesShell] = [4, 8];
  mac.roleFor = (bundle) => (bundle === editor ? kLSRolesEditor : kLSRolesShell);
  const { mock } = t.mock.method(childProcess, 'spawnSync', () => ({ status: 0 }));
  syncBuiltinESMExports();

  assert.deepEqual(call('applications').at(-1), { id: editor, name: 'Éditeur', otherNames: ['Editor'] });
  call('launch', { application: editor, path });
  assert.throws(() => call('launch', { application: shell, path }), /does not open/);
  for (const name of ['Other.app/', 'run.command']) {
    assert.throws(() => call('launch', { path: join(home, name) }), { code: 'refused' });
  }
  const [[program, args, { env }], ...others] = mock.calls.map((each) => each.arguments);
  assert.deepEqual(
    [program, args, Object.keys(env), others],
    ['/usr/bin/open', ['-a', editor, path], ['HOME', 'PATH'], []],
  );
});
