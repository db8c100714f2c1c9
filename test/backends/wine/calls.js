// The Windows back end's calls one by one, under Wine: those that the desktop suite does not reach through MCP.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { paintCount } from '../../../src/desktop/platform/windows/capture/paint-count.ts';
import { workInPhysicalPixels } from '../../../src/desktop/platform/windows/displays.ts';
import { system } from '../../../src/desktop/platform/windows/system.ts';
import { until } from '../../harness/client.js';
import { startStage } from '../stages/windows.js';
import { win32 } from '../windows/win32.js';

const WM_APP = 0x8000;
const VK_SHIFT = 0x10;

workInPhysicalPixels();
const stage = await startStage();
after(stage.close);

const titled = (title) => system.windows().find((each) => each.title === title);
async function open(title, ...traits) {
  stage.startProgram(title, ...traits);
  return until(() => titled(title), title, 60_000);
}

const form = await open('Form', 'lists');
const other = await open('Other');
const named = (name) => system.controls(form).find((each) => each.name === name && each.role !== 'text');
const idOf = (name) => named(name).id;

test('controls are pressed and set while another window keeps the focus', () => {
  system.activate(other.hwnd);
  assert.equal(system.invoke(form, idOf('Send')), true);
  assert.ok(named('Pressed'));
  assert.equal(system.invoke(form, idOf('Pay')), false);
  assert.equal(system.invoke(form, idOf('City')), false);
  assert.equal(system.invoke(form, idOf('Remember me')), true);
  for (const checked of [true, false]) {
    assert.equal(system.setValue(form, idOf('Remember me'), { kind: 'checked', checked }), true);
    assert.equal(named('Remember me').states.includes('checked'), checked);
  }
  assert.equal(system.setValue(form, idOf('City'), { kind: 'text', text: 'Köln 😀' }), true);
  assert.equal(named('City').value, 'Köln 😀');
  assert.equal(system.setValue(form, idOf('Volume'), { kind: 'number', number: 42 }), true);
  assert.equal(system.setValue(form, idOf('Volume'), { kind: 'number', number: 420 }), false);
  assert.equal(named('Volume').value, '42');
  assert.equal(system.focusedWindow(), other.hwnd);
});

test('a drop-down list is opened for its options, and closed again', () => {
  const options = system.options(form, idOf('Size'));
  assert.deepEqual(
    options.map(({ name }) => name),
    ['Small', 'Large'],
  );
  assert.equal(system.setValue(form, idOf('Size'), { kind: 'option', id: options[1].id }), true);
  assert.deepEqual([named('Size').value, named('Size').states], ['Large', ['collapsed']]);
});

test("a menu's items are listed and run", () => {
  const items = system.menuItems(form, undefined);
  assert.deepEqual(
    items.map(({ name }) => name),
    ['Open', 'Quit'],
  );
  assert.equal(system.invoke(form, items[1].id), true);
  assert.deepEqual(named('Quit').states, ['selected']);
});

test('text is read whole, a span is placed, and a password is neither', () => {
  const notes = named('Notes');
  assert.deepEqual([notes.multiline, named('City').multiline], [true, undefined]);
  system.setValue(form, notes.id, { kind: 'text', text: 'one two\ntwo' });
  assert.deepEqual(system.text(form, notes.id), { text: 'one two\ntwo' });
  // The control's own text has CR LF, so the second "two" is its tenth character.
  assert.deepEqual(system.textRect(form, notes.id, { from: 8, to: 11 }), { x: 90, y: 0, width: 30, height: 20 });
  const password = system.controls(form).find(({ states }) => states.includes('password'));
  assert.equal(system.text(form, password.id), undefined);
  assert.equal(system.textRect(form, password.id, { from: 0, to: 3 }), undefined);
});

test('tables and sheets give their cells, and a missing one is an error', () => {
  const [table, sheet] = [named('Prices'), named('Sheet')];
  assert.deepEqual(system.table(form, table.id), { rows: 2, columns: 2, headers: ['Fruit', 'Price'] });
  const range = { row: 0, column: 0, rows: 2, columns: 2 };
  const texts = system.cells(form, table.id, range, false).map((row) => row.map(({ text }) => text));
  assert.deepEqual(texts, [
    ['Pear', ''],
    ['Fig', '3'],
  ]);
  assert.throws(() => system.cells(form, table.id, { ...range, rows: 3 }, false), /does not give the cell A3/);
  assert.deepEqual([table.sheet, sheet.sheet], [undefined, true]);
  assert.deepEqual(system.cells(form, sheet.id, range, true), [
    [{ text: '2' }, { text: '4', formula: '=A1*2' }],
    [{ text: '' }, { text: '' }],
  ]);
  assert.equal(system.cellAt(form, sheet.id, 0, 1).value, '4');
});

test('one failing provider costs only its own part of the tree', async () => {
  const controls = system.controls(await open('Partly broken', 'broken'));
  assert.ok(controls.some(({ name }) => name === 'City'));
  assert.deepEqual(
    controls.filter(({ states }) => states.includes('unreadable')).map(({ name }) => name),
    ['Inside'],
  );
});

test("a program's events are counted, and no other's", async () => {
  const counters = [form, other].map(system.watch);
  win32.PostMessageW(form.hwnd, WM_APP + 1, 0, 0);
  await until(() => system.changeCount(counters[0]) > 0);
  assert.equal(system.changeCount(counters[1]), 0);
  counters.forEach(system.unwatch);
});

test('the focused control and painting are seen', async () => {
  system.activate(form.hwnd);
  assert.equal(system.focusControl(form, idOf('City')), true);
  assert.equal(system.focusedControl(form).id, idOf('City'));
  await until(async () => {
    const before = paintCount(form.hwnd);
    for (let blink = 0; blink < 6; blink++) await setTimeout(200, paintCount(form.hwnd));
    return paintCount(form.hwnd) === before;
  }, 'a window in which only the caret blinks');
  const before = paintCount(form.hwnd);
  system.type('wide letters');
  await until(() => paintCount(form.hwnd) !== before);
});

test("our own input is not the person's, and held modifiers are released", async () => {
  system.activate(other.hwnd);
  system.movePointer({ x: 900, y: 700 });
  await setTimeout(600);
  system.holdModifiers(['shift'], true);
  assert.ok(win32.GetAsyncKeyState(VK_SHIFT) < 0);
  system.holdModifiers(['shift'], false);
  assert.ok(win32.GetAsyncKeyState(VK_SHIFT) >= 0);
  assert.ok(system.personIdleMs() >= 500);
  await setTimeout(200);
  const MOUSEEVENTF_MOVE = 1;
  win32.mouse_event(MOUSEEVENTF_MOVE, 0, 0, 0, 0);
  assert.ok(system.personIdleMs() >= 700);
  await setTimeout(200);
  const pressed = Date.now();
  for (const flags of [0, 2]) win32.keybd_event(VK_SHIFT, 0x2a, flags, 0);
  assert.ok(system.personIdleMs() <= Date.now() - pressed + 50);
});

test('a window is maximized, minimized, restored and closed, but not behind its dialog', async () => {
  for (const [action, isDone] of [
    ['maximize', (window) => window.maximized],
    ['restore', (window) => !window.maximized],
    ['minimize', (window) => window.minimized],
    ['close', (window) => !window],
  ]) {
    const stack = system.windowStack();
    system.setState(other.hwnd, action);
    await until(() => isDone(titled('Other')) && system.windowStack() !== stack, action);
  }
  const owner = await open('Owner', 'modal');
  const dialog = await until(() => titled('Owner asks'));
  assert.deepEqual([dialog.modal, dialog.ownerHwnd, titled('Owner').modal], [true, owner.hwnd, undefined]);
  assert.throws(() => system.setState(owner.hwnd, 'close'), /A dialog blocks/);
});
