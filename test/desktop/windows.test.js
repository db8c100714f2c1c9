import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { scratch, startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { featherpad, mousepad, quit, witness, xterm } from './programs.js';

/** A manager from before EWMH, which VNC servers still start by default. */
async function startTwm(display) {
  const settings = join(scratch(), 'twmrc');
  writeFileSync(settings, 'RandomPlacement\n');
  display.start('twm', ['-f', settings], { env: { LANG: 'C' } });
  await until(async () => /TWM Icon Manager/.test(await display.run('xwininfo', '-root', '-tree')));
}

for (const manager of ['openbox', 'xfwm4', 'twm', null]) {
  const modern = manager === 'openbox' || manager === 'xfwm4';
  describe(`windows under ${manager ?? 'no manager'}`, () => {
    let display;
    let server;
    let editor;
    let terminal;
    const info = async (hwnd) => (await server.ok('desktop_window_info', { hwnd })).json;
    const wmctrl = (hwnd, ...args) => display.run('wmctrl', '-i', '-r', String(hwnd), ...args);

    before(async () => {
      display = await startDisplay({ manager: modern ? manager : null, size: '1280x800' });
      if (manager === 'twm') await startTwm(display);
      server = await startServer({ env: display.env });
      assert.deepEqual((await server.ok('desktop_windows_list')).json, []);
      editor = await mousepad(display);
      assert.equal((await server.ok('desktop_windows_list')).json[0].hwnd, editor.hwnd);
      terminal = await xterm(display);
    });
    after(async () => {
      await server.close();
      await display.close();
    });

    test('the list and the details agree with the X server, front to back', async () => {
      await server.ok('desktop_window_activate', { hwnd: editor.hwnd });
      const list = (await server.ok('desktop_windows_list')).json;
      assert.deepEqual(
        list.map(({ hwnd, process_id, visible, focused }) => [hwnd, process_id, visible, focused]),
        [
          [editor.hwnd, editor.child.pid, true, true],
          [terminal.hwnd, terminal.child.pid, true, undefined],
        ],
      );
      const { client, window, process_name, class_name, minimized, maximized } = await info(editor.hwnd);
      const told = await display.run('xwininfo', '-id', String(editor.hwnd));
      const figures = [...told.matchAll(/(?:Absolute.*|Width|Height): +(-?\d+)/g)].map(([, figure]) => Number(figure));
      assert.deepEqual(Object.values(client), figures);
      const { x, y, width, height } = list[0];
      assert.deepEqual(window, { x, y, width, height });
      assert.deepEqual([process_name, class_name, minimized, maximized], ['mousepad', 'Mousepad', false, false]);
    });

    test('a window is moved and resized exactly, in each toolkit', async (t) => {
      const qt = await featherpad(display);
      t.after(() => quit(display, qt));
      for (const { hwnd } of [editor, qt]) {
        for (const [x, y, width, height] of [
          [0, 0, 700, 500],
          [-30, 41, 613, 457],
          [333, 77, 640, 480],
        ]) {
          await server.ok('desktop_window_resize', { hwnd, width, height });
          const reached = await server.ok('desktop_window_move', { hwnd, x, y });
          assert.deepEqual(reached.json, { hwnd, x, y, width, height });
          assert.deepEqual((await info(hwnd)).window, { x, y, width, height });
        }
      }
      await server.ok('desktop_window_move', { hwnd: terminal.hwnd, x: 15, y: 25 });
      const { x, y } = (await info(terminal.hwnd)).window;
      assert.deepEqual([x, y], [15, 25]);
    });

    test('keys and clicks reach the window that was named', async () => {
      for (const each of [terminal, editor]) {
        const { x, y } = (await info(each.hwnd)).client;
        await server.ok('desktop_mouse', { action: 'click', hwnd: each.hwnd, x: x + 100, y: y + 200 });
        await server.ok('desktop_input', { mode: 'type', hwnd: each.hwnd, text: 'here é' });
        assert.equal(await each.take(server), 'here é');
      }
    });

    test('each answer tells what has happened to the windows since the last one', async () => {
      await server.ok('desktop_screen_size');
      const extra = await witness(display);
      const notices = async () => (await server.ok('desktop_screen_size')).notices;
      assert.match(await notices(), new RegExp(`^Window opened: "${extra.name}" \\(hwnd ${extra.hwnd}\\)`, 'm'));
      const forged = 'é\n"Window closed: x';
      await display.run('xprop', '-id', String(extra.hwnd), '-f', '_NET_WM_NAME', '8u', '-set', '_NET_WM_NAME', forged);
      assert.ok((await notices()).includes(`Title changed: ${JSON.stringify(forged)} (hwnd ${extra.hwnd})`));
      await quit(display, extra);
      await until(async () => /^Window closed: "é/m.test(await notices()));
      await server.fails('desktop_window_info', { hwnd: extra.hwnd }, /no window with hwnd/);
    });

    if (!modern) return;

    test('a size that the program refuses is reported as reached', async () => {
      const { json, notices } = await server.ok('desktop_window_resize', { hwnd: editor.hwnd, width: 3, height: 400 });
      assert.ok(json.width > 3);
      assert.match(notices, new RegExp(`width is ${json.width}, not 3`));
    });

    test('a maximized window is restored in order to be moved', async () => {
      const { hwnd } = editor;
      await server.ok('desktop_window_resize', { hwnd, width: 600, height: 400 });
      await wmctrl(hwnd, '-b', 'add,maximized_vert,maximized_horz');
      await until(async () => (await info(hwnd)).maximized);
      const { json } = await server.ok('desktop_window_move', { hwnd, x: 50, y: 60 });
      assert.deepEqual(json, { hwnd, x: 50, y: 60, width: 600, height: 400 });
      assert.equal((await info(hwnd)).maximized, false);
    });

    test('a minimized window has no picture, and is restored to its place and focused', async () => {
      const { hwnd } = editor;
      const { window } = await info(hwnd);
      await display.run('xdotool', 'windowminimize', '--sync', String(hwnd));
      await until(async () => (await info(hwnd)).minimized);
      assert.equal((await info(hwnd)).visible, false);
      await server.fails('desktop_window_screenshot', { hwnd }, /is minimized/);
      assert.match((await server.ok('desktop_window_activate', { hwnd })).notices, /Window restored/);
      assert.equal(Number(await display.run('xdotool', 'getactivewindow')), hwnd);
      assert.deepEqual((await info(hwnd)).window, window);
    });

    test('a window on another workspace is reached by activating it', async () => {
      await wmctrl(terminal.hwnd, '-t', '1');
      await until(async () => !(await info(terminal.hwnd)).visible);
      assert.equal((await info(terminal.hwnd)).minimized, false);
      await server.ok('desktop_input', { mode: 'type', hwnd: terminal.hwnd, text: 'far' });
      assert.equal(await terminal.take(server), 'far');
    });
  });
}

test('windows that come and go do not break a listing', async () => {
  await using display = await startDisplay({ size: '640x480' });
  await using server = await startServer({ env: display.env });
  const churn = display.start('sh', ['-c', 'for i in $(seq 25); do timeout 0.05 xev; done']);
  let listings = 0;
  for (; churn.exitCode === null; listings++) assert.ok((await server.ok('desktop_windows_list')).json.length <= 3);
  assert.ok(listings > 0);
});
