// One suite for every back end, through MCP, against the system's own text editor.
// On Linux it makes a display of its own. On Windows and macOS it takes over the real desktop.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { refOf, scratch, startServer, until } from '../harness/client.js';

const sharp = createRequire(import.meta.url)('sharp');
const system = await import(
  `./stages/${{ win32: 'windows', darwin: 'macos' }[process.platform] ?? (process.env.DESKHAND_TEST_DESKTOP ? 'wayland' : 'x11')}.js`
);
const stage = await system.startStage();
const folder = scratch();
const server = await startServer({ ...stage.server, args: ['--allow-path', folder] });
const programs = [];
after(async () => {
  await server.close();
  for (const { process_id } of programs) process.kill(process_id, 'SIGKILL');
  await stage.close();
});

const windows = async () => (await server.ok('desktop_windows_list')).json;
const windowTitled = (title) =>
  until(async () => (await windows()).find((each) => title.test(each.title)), `a window ${title}`, 60_000);

writeFileSync(join(folder, 'deskhand-suite.txt'), '');
stage.openEditor(join(folder, 'deskhand-suite.txt'));
programs.push(await windowTitled(/deskhand-suite/));
programs.push(await windowTitled(stage.openOther()));
const [editor, other] = programs.map(({ hwnd }) => hwnd);

const info = async (hwnd) => (await server.ok('desktop_window_info', { hwnd })).json;
const type = (text, through = server) => through.ok('desktop_input', { mode: 'type', hwnd: editor, text });
const press = (keys) => server.ok('desktop_input', { mode: 'hotkey', hwnd: editor, keys });
const command = (key) => press([stage.shortcut, key]);

async function replaceText(text) {
  await command('a');
  await press('backspace');
  if (text) await type(text);
}

async function selectedText() {
  await server.ok('desktop_clipboard_clean');
  await command('c');
  return until(stage.readClipboard, 'the copied text');
}

async function wholeText() {
  await command('a');
  return selectedText();
}

/** A point in the first word of a line half way down. */
async function pointInText() {
  const { x, y, height } = (await info(editor)).client;
  return { x: x + 70, y: y + Math.round(height / 2), space: 'desktop' };
}

async function pixels(tool, args) {
  const path = join(folder, 'picture.png');
  await server.ok(tool, { ...args, path, overwrite: true });
  const { data, info } = await sharp(readFileSync(path)).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

function shareAlike(one, another) {
  return one.data.filter((value, index) => Math.abs(value - another.data[index]) < 24).length / one.data.length;
}

/** Where the stage can give no pictures, asking for one must say so. */
function pictureTest(name, body) {
  if (stage.givesPictures !== false) return test(name, body);
  return test(`${name}: refused here`, () => server.fails('desktop_screenshot', {}, /gives no picture/));
}

/** Editors scroll smoothly, for a time of their own choosing. */
async function untilStill() {
  if (stage.givesPictures === false) return setTimeout(1000);
  const region = (await info(editor)).client;
  await until(async () => {
    const before = await pixels('desktop_screenshot', { region });
    await setTimeout(250);
    return shareAlike(before, await pixels('desktop_screenshot', { region })) > 0.999;
  }, 'the scrolling to end');
}

/** At least as far as the pointer: Wine repeats a move late, and its Notepad then ends the selection there. */
async function wordAt(point) {
  await untilStill();
  await server.ok('desktop_mouse', { action: 'double_click', hwnd: editor, ...point, space: 'desktop' });
  return selectedText();
}

pictureTest('the desktop has one primary display, and its picture is of its size and not blank', async () => {
  const { width, height, displays } = (await server.ok('desktop_screen_size')).json;
  assert.equal(displays.filter(({ primary }) => primary).length, 1);
  const picture = await pixels('desktop_screenshot');
  assert.deepEqual([picture.width, picture.height], [width, height]);
  assert.ok(new Set(picture.data).size > 8);
});

test('a window is described, and goes exactly where it is put', async () => {
  await server.ok('desktop_window_resize', { hwnd: editor, width: 601, height: 453 });
  await server.ok('desktop_window_move', { hwnd: editor, x: 23, y: 71 });
  const described = await info(editor);
  assert.deepEqual(described.window, { x: 23, y: 71, width: 601, height: 453 });
  assert.match(described.process_name, /mousepad|notepad|textedit/i);
  assert.deepEqual([described.visible, described.minimized, described.maximized], [true, false, false]);
  await server.fails('desktop_window_info', { hwnd: 987_654_321 }, /no window/);
});

test('activation moves the focus, and the answer says so', async () => {
  await server.ok('desktop_window_activate', { hwnd: other });
  assert.match((await server.ok('desktop_window_activate', { hwnd: editor })).notices, /Focus: .*deskhand-suite/);
});

test('text in any script is typed exactly, into a window without the focus, and the clipboard stays', async () => {
  const text = 'Zy@/ {é}~^ß\tЖук 你好 😀👍🏽\nsecond line';
  await replaceText('');
  await server.ok('desktop_clipboard_write', { text: 'kept' });
  await server.ok('desktop_window_activate', { hwnd: other });
  await type(text);
  assert.equal(await stage.readClipboard(), 'kept');
  assert.equal(await wholeText(), text);
});

test('random Unicode is read back as it was typed', async () => {
  const ranges = [
    [0x21, 0x7e],
    [0xc0, 0x17f],
    [0x410, 0x44f],
    [0x4e00, 0x9fa5],
    [0x1f600, 0x1f64f],
  ];
  const character = fc
    .oneof(...ranges.map(([min, max]) => fc.integer({ min, max })))
    .map((point) => String.fromCodePoint(point));
  const typedExactly = fc.asyncProperty(fc.string({ unit: character, minLength: 40, maxLength: 150 }), async (text) => {
    await replaceText(text);
    assert.equal(await wholeText(), text);
  });
  await fc.assert(typedExactly, { seed: 5, numRuns: 3, endOnFailure: true });
});

test('a chord holds its modifier for its key alone', async () => {
  await replaceText('abcd');
  await press('shift+left');
  await press('shift+left');
  await press('x');
  assert.equal(await wholeText(), 'abx');
});

test('the clipboard can be pasted by another program, and emptied', async () => {
  await replaceText('');
  await server.ok('desktop_clipboard_write', { text: '{\\rtf1 über}\n你好 😀' });
  await command('v');
  await until(async () => (await server.ok('desktop_snapshot', { hwnd: editor })).text.includes('über'));
  assert.equal(await wholeText(), '{\\rtf1 über}\n你好 😀');
  await server.ok('desktop_clipboard_clean');
  assert.equal(await stage.readClipboard(), '');
});

test('the pointer goes to the very pixel', async () => {
  await server.ok('desktop_mouse', { action: 'move', x: 333, y: 277, space: 'desktop' });
  if (stage.tellsPointer === false) return server.fails('desktop_mouse', { action: 'position' }, /does not tell/);
  assert.deepEqual((await server.ok('desktop_mouse', { action: 'position' })).json, { x: 333, y: 277 });
});

test('a double click selects a word, a drag a stretch, and the wheel scrolls', async () => {
  const lines = Array.from({ length: 200 }, (_, line) => `w${line}xwordwordwordword and more`);
  await replaceText('');
  await server.ok('desktop_clipboard_write', { text: lines.join('\n') });
  await command('v');
  assert.equal(await wholeText(), lines.join('\n'));
  // Selecting all leaves GTK's caret at the start, and a caret that does not move scrolls nothing.
  await press('right');
  await command(stage.shortcut === 'meta' ? 'up' : 'home');
  const at = await pointInText();
  async function lineAtPointer() {
    // A third click on one spot would select the line.
    at.x += 15;
    const word = await wordAt(at);
    assert.match(word, /^w\d+x[word]* ?$/);
    await press('left');
    return Number(/\d+/.exec(word)[0]);
  }
  const first = await lineAtPointer();
  await server.ok('desktop_mouse', { action: 'scroll', direction: 'down', amount: 5, hwnd: editor, ...at });
  assert.ok((await lineAtPointer()) > first);
  await untilStill();
  await server.ok('desktop_mouse_drag', {
    start_x: at.x + 20,
    start_y: at.y,
    end_x: at.x + 20,
    end_y: at.y + 90,
    space: 'desktop',
  });
  assert.match(await selectedText(), /and more\nw.*and more\n/);
});

pictureTest("a window's picture is its own, covered or not", async () => {
  await replaceText('To be seen');
  const { window } = await info(editor);
  const onScreen = await pixels('desktop_screenshot', { region: window });
  const uncovered = await pixels('desktop_window_screenshot', { hwnd: editor });
  assert.ok(uncovered.width > 0.9 * window.width && uncovered.width <= window.width);
  await server.ok('desktop_window_move', { hwnd: other, x: window.x + 20, y: window.y + 100 });
  await server.ok('desktop_window_activate', { hwnd: other });
  await until(
    async () => shareAlike(onScreen, await pixels('desktop_screenshot', { region: window })) < 0.99,
    'the cover',
  );
  if (stage.drawsCoveredWindows === false)
    await server.fails('desktop_window_screenshot', { hwnd: editor }, /is covered/);
  else assert.ok(shareAlike(uncovered, await pixels('desktop_window_screenshot', { hwnd: editor })) > 0.9);
});

test('the snapshot shows the text, and its ref takes input', async () => {
  await replaceText('In the tree');
  await server.ok('desktop_window_activate', { hwnd: other });
  const ref = refOf((await server.ok('desktop_snapshot', { hwnd: editor })).text, /\[textbox\].*value="In the tree"/);
  await server.ok('desktop_input', { mode: 'type', ref, text: '!' });
  assert.equal(await wholeText(), 'In the tree!');
});

pictureTest('text on the screen is read, and clicked where it was read', async () => {
  await replaceText('first\n\n\n        marmalade');
  const { elements } = (await server.ok('desktop_perceive', { hwnd: editor, find: 'marmalade' })).json;
  assert.match(await wordAt(elements[0].center), /^mar[a-z]* ?$/);
});

pictureTest('a menu is opened by its name, and read', async () => {
  await server.ok('desktop_mouse', { action: 'click', hwnd: editor, text: 'Edit' });
  await until(
    async () => /"Select/.test((await server.ok('desktop_snapshot', { hwnd: editor, ocr: true })).text),
    'the menu',
  );
  await server.ok('desktop_input', { mode: 'hotkey', keys: 'escape' });
  await server.ok('desktop_input', { mode: 'hotkey', keys: 'escape' });
});

const exec = (steps, more) => server.ok('desktop_exec', { steps, ...more });

test('a document is filled in the background, and extracted whole', async () => {
  const text = Array.from({ length: 200 }, (_, line) => `line ${line} é`).join('\n');
  await replaceText('Old');
  const ref = refOf((await server.ok('desktop_snapshot', { hwnd: editor })).text, /\[textbox\].*value="Old"/);
  await server.ok('desktop_window_activate', { hwnd: other });
  const { all } = await exec([{ op: 'fill', ref, text }], { hwnd: editor, background: true });
  assert.doesNotMatch(all, /Focus: .*deskhand-suite/);
  assert.ok((await server.ok('desktop_extract', { ref, format: 'text' })).text.includes(text));
  assert.equal(await wholeText(), text);
});

test('a file is launched, its window is maximized, restored and closed, and a script is refused', async () => {
  const [path, script] = ['launched.txt', 'run.bat'].map((name) => join(folder, name));
  for (const each of [path, script]) writeFileSync(each, 'echo');
  await server.fails('desktop_exec', { steps: [{ op: 'launch', path: script }] }, /script/);
  await exec([{ op: 'launch', path }]);
  const launched = await windowTitled(/launched/);
  for (const action of ['maximize', 'restore']) {
    await exec([{ op: 'window', window: 'launched', action }]);
    assert.equal((await info(launched.hwnd)).maximized, action === 'maximize');
  }
  await exec([{ op: 'window', window: 'launched', action: 'close' }]);
  assert.ok(!(await windows()).some(({ hwnd }) => hwnd === launched.hwnd));
});

test('two servers do not mix their keystrokes', async (t) => {
  const second = await startServer(stage.server);
  t.after(second.close);
  await second.ok('desktop_windows_list');
  await replaceText('');
  await Promise.all([type('1'.repeat(300)), type('2'.repeat(300), second)]);
  assert.match(await wholeText(), /^(1{300}2{300}|2{300}1{300})$/);
});

system.cases?.({ stage, server, windowTitled });
