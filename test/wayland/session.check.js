// What only Wayland has: consent, layouts, scales and monitors, with each toolkit. scripts/test-wayland.ts runs it.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { COMMAND, scratch, startServer, until } from '../harness/client.js';
import { openForm } from './forms.js';
import { DESKTOP, startSession } from './session.js';

const TEXT = 'Zy@/ {q}~^ aB é Жук 你好 😀';

async function serve(session) {
  return startServer({ env: session.env, home: await session.consentedHome() });
}

/** Clicks the field, types, clicks the button, and checks what the program got. */
async function fillIn(server, { hwnd, saved }, text = TEXT) {
  await server.ok('desktop_mouse', { action: 'click', hwnd, text: 'Name' });
  await server.ok('desktop_input', { mode: 'hotkey', hwnd, keys: 'ctrl+a' });
  await server.ok('desktop_input', { mode: 'type', hwnd, text });
  await server.ok('desktop_mouse', { action: 'click', hwnd, text: 'Save' });
  assert.equal(await saved(), text);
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
    const titled = (pattern) =>
      until(async () => (await server.ok('desktop_windows_list')).json.find(({ title }) => pattern.test(title)));
    const { hwnd } = await titled(/Mousepad/);
    await server.ok('desktop_mouse', { action: 'click', hwnd, text: 'Edit' });
    await server.ok('desktop_mouse', { action: 'click', hwnd, text: 'Preferences...' });
    await titled(/Preferences/).finally(() => editor.kill('SIGKILL'));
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
});

for (const scale of [1.5, 2]) {
  test(`clicks are right on both of two monitors at scale ${scale}`, async () => {
    const size = [960 * scale, 600 * scale];
    await using session = await startSession({ monitors: [size, size], scale });
    await using server = await serve(session);
    const { displays } = (await server.ok('desktop_screen_size')).json;
    assert.deepEqual(
      displays.map(({ x, width, scale }) => [x, width, scale]),
      [0, 960].map((x) => [x, 960, scale]),
    );
    using form = await openForm(session, server, 'gtk3');
    for (const x of [500, 1460]) {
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
    await server.ok('desktop_screenshot', { path: join(folder, 'screen.png') });
    assert.equal(readFileSync(join(folder, 'screen.png')).readUInt32BE(16), 1280);
    await session.pressStop();
    await until(() => existsSync(join(home, 'wayland/stopped')));
    await server.fails('desktop_screenshot', {}, /deskhand resume/);
    await using later = await startServer({ env: session.env, home });
    await later.fails('desktop_screenshot', {}, /deskhand resume/);
  });
}
