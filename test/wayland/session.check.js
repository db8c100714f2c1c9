// What only Wayland has: consent, layouts, scales and monitors, with each toolkit. scripts/test-wayland.ts runs it.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { rowsFile } from '../flows/office.js';
import { COMMAND, scratch, startServer, until } from '../harness/client.js';
import { openForm } from './forms.js';
import { DESKTOP, startSession } from './session.js';

const TEXT = 'Zy@/ {q}~^ aB é Жук 你好 😀';

async function serve(session, home) {
  return startServer({ env: session.env, home: home ?? (await session.consentedHome()) });
}

const titled = (server, pattern) =>
  until(async () => (await server.ok('desktop_windows_list')).json.find(({ title }) => pattern.test(title)));

/** Clicks the field, types, clicks the button, and checks what the program got. */
async function fillIn(server, { hwnd, saved }, text = TEXT) {
  await server.ok('desktop_mouse', { action: 'click', hwnd, text: 'Name' });
  await server.ok('desktop_input', { mode: 'hotkey', hwnd, keys: 'ctrl+a' });
  await server.ok('desktop_input', { mode: 'type', hwnd, text });
  await server.ok('desktop_mouse', { action: 'click', hwnd, text: 'Save' });
  assert.equal(await saved(), text);
}

/** A click, a scroll and a drop under a notification are refused, and a click beside it arrives. */
async function refusesUnderNotification(session, server, toolkit) {
  using form = await openForm(session, server, toolkit);
  const { hwnd } = form;
  await server.ok('desktop_window_move', { hwnd, x: 440, y: 32 });
  const under = { x: 640, y: 90, space: 'desktop' };
  const hover = () => server.call('desktop_mouse', { action: 'move', hwnd, ...under, confirm: true });
  await until(async () => !(await hover()).isError, 'the last notification to go');
  await using _notification = await session.notify();
  const refused = /notification|did not come in front/;
  await until(async () => refused.test((await hover()).text), 'the notification');
  await server.fails('desktop_mouse', { action: 'click', hwnd, ...under }, refused);
  await server.fails('desktop_mouse', { action: 'scroll', direction: 'down', hwnd, ...under }, refused);
  // Plasma lists a notification as a window, which may take a drop.
  if (DESKTOP !== 'plasma')
    await server.fails(
      'desktop_mouse_drag',
      { start_x: 640, start_y: 220, end_x: 640, end_y: 90, space: 'desktop' },
      /notification|can be reached/,
    );
  await server.ok('desktop_mouse', { action: 'click', hwnd, ...under, y: 220 });
}

test('each toolkit is clicked by text and typed into, under a German layout', async (t) => {
  await using session = await startSession({ layout: 'de' });
  await using server = await serve(session);
  for (const toolkit of ['gtk3', 'gtk4', 'qt', 'chromium', 'xwayland']) {
    await t.test(toolkit, async () => {
      using form = await openForm(session, server, toolkit);
      await fillIn(server, form);
    });
  }
  await t.test('an item of a menu', async () => {
    const editor = session.start('mousepad', ['--disable-server']);
    const { hwnd } = await titled(server, /Mousepad/);
    await server.ok('desktop_mouse', { action: 'click', hwnd, text: 'Edit' });
    await server.ok('desktop_mouse', { action: 'click', hwnd, text: 'Preferences...' });
    await titled(server, /Preferences/).finally(() => editor.kill('SIGKILL'));
  });
  for (const toolkit of ['gtk3', 'xwayland'])
    await t.test(`${toolkit} under a notification gets no click`, () =>
      refusesUnderNotification(session, server, toolkit),
    );
  await t.test('a flow is saved, and runs for each row', async () => {
    await using recorder = await serve(session, server.home);
    const path = join(scratch(), 'notes.txt');
    writeFileSync(path, '');
    const editor = session.start('mousepad', ['--disable-server', path]);
    t.after(() => editor.kill('SIGKILL'));
    const { hwnd } = await titled(server, /notes/);
    const steps = [
      { op: 'type', text: 'first note', key: 'enter' },
      { op: 'menu', text: 'File > Save' },
    ];
    await recorder.ok('desktop_exec', { hwnd, steps });
    await recorder.ok('flow_save', { name: 'notes', inputs: [{ name: 'note', value: 'first note' }] });
    await recorder.ok('flow_run', { name: 'notes', rows: rowsFile('Note\nsecond\n007 é 你好\n') });
    assert.equal(readFileSync(path, 'utf8'), 'first note\nsecond\n007 é 你好\n');
  });
  if (DESKTOP === 'sway') {
    await t.test("keys are refused while another program's menu holds them", async () => {
      using form = await openForm(session, server, 'gtk3');
      const { hwnd } = await titled(server, /notes/);
      await server.ok('desktop_window_activate', { hwnd });
      await server.ok('desktop_mouse', { action: 'click', hwnd, text: 'File' });
      await server.fails('desktop_input', { mode: 'type', hwnd: form.hwnd, text: 'lost' }, /open menu/);
      await server.ok('desktop_input', { mode: 'hotkey', hwnd, keys: 'escape' });
      await fillIn(server, form, 'kept');
    });
  }
  await t.test('a terminal gets any text', async () => {
    const path = join(scratch(), 'typed');
    session.start('foot', ['--title', 'Terminal', 'sh', '-c', 'touch "$0"; head -n 1 > "$0"', path]);
    const { hwnd } = await titled(server, /Terminal/);
    await server.ok('desktop_input', { mode: 'type', hwnd, text: `${TEXT}\n` });
    assert.equal(await until(() => existsSync(path) && readFileSync(path, 'utf8')), `${TEXT}\n`);
  });
  await t.test('with Caps Lock on', async () => {
    using form = await openForm(session, server, 'gtk3');
    await server.ok('desktop_input', { mode: 'hotkey', hwnd: form.hwnd, keys: 'capslock' });
    await fillIn(server, form, 'aB1 zY');
  });
  await t.test('a stopped program is not said to have got its input', async () => {
    using form = await openForm(session, server, 'gtk3');
    process.kill(form.process_id, 'SIGSTOP');
    await server.fails('desktop_input', { mode: 'hotkey', hwnd: form.hwnd, keys: 'enter' }, /not responding/);
  });
  await t.test('nor is one that hangs and has no accessibility tree', async () => {
    using form = await openForm(session, server, DESKTOP === 'plasma' ? 'qt' : 'gtk3', { tree: false });
    const key = { mode: 'hotkey', hwnd: form.hwnd, keys: 'end' };
    await server.ok('desktop_input', key);
    process.kill(form.process_id, 'SIGUSR1');
    assert.equal(await form.saved(), 'hung');
    await server.fails('desktop_input', key, /not responding/);
  });
});

for (const scales of [
  [1.5, 2],
  [2, 1],
]) {
  test(`clicks are right on two monitors at scales ${scales.join(' and ')}`, async () => {
    await using session = await startSession({ monitors: scales.map((scale) => [1920, 1200, scale]) });
    await using server = await serve(session);
    const { displays } = (await server.ok('desktop_screen_size')).json;
    const [left, right] = scales.map((scale) => 1920 / scale);
    assert.deepEqual(
      displays.map(({ x, width, scale }) => [x, width, scale]),
      [
        [0, left, scales[0]],
        [left, right, scales[1]],
      ],
    );
    using form = await openForm(session, server, 'gtk3');
    for (const x of [500, left + 500]) {
      await server.ok('desktop_window_move', { hwnd: form.hwnd, x, y: 330 });
      await fillIn(server, form, `at ${x}`);
      if (DESKTOP === 'plasma') continue;
      // With no graphics device, sway draws the pointer into the picture.
      await server.ok('desktop_mouse', { action: 'move', hwnd: form.hwnd, text: 'Name' });
      const { elements } = (await server.ok('desktop_perceive', { hwnd: form.hwnd, find: 'Save' })).json;
      await server.ok('desktop_mouse', { action: 'click', ...elements[0].center, space: 'desktop' });
      assert.equal(await form.saved(), `at ${x}`);
    }
  });
}

if (DESKTOP !== 'sway') {
  test('the call says that the dialog waits, cannot reach it, and after a no asks nothing until resume', async () => {
    await using session = await startSession();
    await using allowed = await serve(session);
    await using server = await startServer({ env: session.env });
    {
      // Its cells are compared with a picture where one can be had. A dialog would open over the form.
      using list = await openForm(session, allowed, 'list3');
      assert.match((await server.ok('desktop_snapshot', { hwnd: list.hwnd })).text, /First row/);
      await allowed.ok('desktop_mouse', { action: 'click', x: 640, y: 400, space: 'desktop' });
    }
    await server.fails('desktop_clipboard_clean', {}, /asking the person/);
    assert.deepEqual((await allowed.ok('desktop_windows_list')).json, []);
    await allowed.fails('desktop_mouse', { action: 'click', x: 640, y: 400, space: 'desktop' }, /can be reached/);
    await allowed.fails('desktop_input', { mode: 'hotkey', keys: 'enter' }, /can be reached|No window/);
    await session.answer('deny');
    await until(() => existsSync(join(server.home, 'wayland/stopped')));
    await server.fails('desktop_clipboard_clean', {}, /deskhand resume/);
    await promisify(execFile)(COMMAND[0], [...COMMAND.slice(1), 'resume', '--home', server.home]);
    await server.fails('desktop_clipboard_clean', {}, /asking the person/);
  });
}

if (DESKTOP === 'gnome') {
  test('with nothing installed there are pictures, clicks and typing, until the person presses Stop', async () => {
    await using session = await startSession({ extension: false });
    const folder = scratch();
    const home = await session.consentedHome();
    await using server = await startServer({ env: session.env, home, args: ['--allow-path', folder] });
    for (const toolkit of ['gtk3', 'gtk4', 'qt']) {
      using form = await openForm(session, server, toolkit);
      await fillIn(server, form);
      await server.fails('desktop_window_move', { hwnd: form.hwnd, x: 0, y: 50 }, /deskhand install gnome/);
    }
    {
      session.start('mousepad', ['--disable-server']);
      const { hwnd } = await titled(server, /Mousepad/);
      await server.ok('desktop_input', { mode: 'hotkey', hwnd, keys: 'meta+up' });
      const hover = (y) =>
        server.call('desktop_mouse', { action: 'move', hwnd, x: 640, y, space: 'desktop', confirm: true });
      await until(async () => !(await hover(90)).isError, 'the editor to fill the screen');
      await using _notification = await session.notify();
      await until(async () => /a notification/.test((await hover(90)).text), 'the notification');
      assert.equal((await hover(400)).isError, false);
    }
    await server.ok('desktop_screenshot', { path: join(folder, 'screen.png') });
    assert.equal(readFileSync(join(folder, 'screen.png')).readUInt32BE(16), 1280);
    await session.pressStop();
    await until(() => existsSync(join(home, 'wayland/stopped')));
    await server.fails('desktop_screenshot', {}, /deskhand resume/);
    await using later = await startServer({ env: session.env, home });
    await later.fails('desktop_screenshot', {}, /deskhand resume/);
  });
}

if (DESKTOP === 'plasma') {
  test('after the person ends the remote control in the tray, nothing reconnects', async () => {
    await using session = await startSession();
    await using server = await serve(session);
    await server.ok('desktop_clipboard_clean');
    await session.pressStop();
    await until(() => existsSync(join(server.home, 'wayland/stopped')));
    await server.fails('desktop_clipboard_clean', {}, /deskhand resume/);
  });
}
