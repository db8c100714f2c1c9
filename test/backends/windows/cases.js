import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { COMMAND, refOf, scratch, startServer, until } from '../../harness/client.js';
import { childrenOf, pointerY, textOfChild, win32 } from './win32.js';

const WM_APP = 0x8000;
const VK = { LBUTTON: 1, SHIFT: 0x10, CONTROL: 0x11, LEFT: 0x25, PACKET: 0xe7 };

/** What only Windows has, as a part of the suite for all back ends. */
export function cases({ stage, server, windowTitled }) {
  const info = async (hwnd) => (await server.ok('desktop_window_info', { hwnd })).json;
  const type = (hwnd, text) => server.ok('desktop_input', { mode: 'type', hwnd, text });

  async function start(t, title, ...traits) {
    const child = stage.startProgram(title, ...traits);
    t.after(() => child.kill());
    const messages = [];
    createInterface(child.stdout).on('line', (line) => messages.push(JSON.parse(line)));
    await until(() => messages.length > 0, title, 60_000);
    const got = (name, wanted = () => true) =>
      until(() => messages.find((each) => each.name === name && wanted(each)), name);
    return { messages, got };
  }

  async function open(t, title, ...traits) {
    return { ...(await start(t, title, ...traits)), hwnd: (await windowTitled(new RegExp(`^${title}$`))).hwnd };
  }

  test('a click lands on its very pixel on every display, left of the primary one too', async (t) => {
    const { hwnd, got } = await open(t, 'Pixels');
    const { displays } = (await server.ok('desktop_screen_size')).json;
    if (stage.underWine)
      assert.deepEqual(displays.map(({ x, scale }) => [x, scale]).sort(), [
        [-640, 1.5],
        [0, 1.5],
      ]);
    for (const display of displays) {
      await server.ok('desktop_window_move', { hwnd, x: display.x + 31, y: display.y + 47 });
      const { client, window } = await info(hwnd);
      assert.deepEqual([window.x, window.y], [display.x + 31, display.y + 47]);
      const [x, y] = [client.x + 301, client.y + 203];
      await server.ok('desktop_mouse', { action: 'click', hwnd, x, y, space: 'desktop' });
      const click = await got('leftdown', (each) => each.x === x && each.y === y);
      assert.deepEqual([click.lParam & 0xffff, click.lParam >> 16], [301, 203]);
    }
  });

  test('each button and each direction of the wheel arrives as itself', async (t) => {
    const { hwnd, got } = await open(t, 'Buttons');
    const { client } = await info(hwnd);
    const at = { hwnd, x: client.x + 300, y: client.y + 200, space: 'desktop' };
    for (const button of ['right', 'middle']) {
      await server.ok('desktop_mouse', { action: 'click', button, ...at });
      await got(`${button}down`);
    }
    for (const [direction, name, sign] of [
      ['up', 'wheel', 1],
      ['down', 'wheel', -1],
      ['right', 'hwheel', 1],
      ['left', 'hwheel', -1],
    ]) {
      await server.ok('desktop_mouse', { action: 'scroll', direction, amount: 1, ...at });
      await got(name, ({ wParam }) => wParam >> 16 === sign * 120);
    }
  });

  test('an arrow is the extended key, with its scan code', async (t) => {
    const { hwnd, got } = await open(t, 'Arrows');
    await server.ok('desktop_input', { mode: 'hotkey', hwnd, keys: 'ctrl+shift+left' });
    const { lParam, shift, ctrl } = await got('keydown', ({ wParam }) => wParam === VK.LEFT);
    assert.deepEqual({ scan: (lParam >> 16) & 0x1ff, shift, ctrl }, { scan: 0x14b, shift: true, ctrl: true });
  });

  test('a key that the person still holds does not join the chord', async (t) => {
    const { hwnd, got } = await open(t, 'Held');
    await server.ok('desktop_window_activate', { hwnd });
    win32.keybd_event(VK.SHIFT, 0x2a, 0, 0);
    t.after(() => win32.keybd_event(VK.SHIFT, 0x2a, 2, 0));
    await server.ok('desktop_input', { mode: 'hotkey', hwnd, keys: 'left' });
    assert.equal((await got('keydown', ({ wParam }) => wParam === VK.LEFT)).shift, false);
  });

  test('typing returns only once a slow program has taken it all', async (t) => {
    const { hwnd } = await open(t, 'Slow', 'slow');
    await type(hwnd, 'one by one, slowly');
    assert.equal(textOfChild(hwnd, 'Edit'), 'one by one, slowly');
  });

  test("Windows 11's Notepad, which garbles Unicode keys, gets its text without them", async (t) => {
    const { hwnd, messages } = await open(t, 'Modern', 'notepad');
    await type(hwnd, 'é 你好\n😀');
    assert.equal(textOfChild(hwnd, 'RichEditD2DPT'), 'é 你好\r\n😀');
    assert.ok(!messages.some(({ wParam }) => wParam === VK.PACKET));
  });

  test('a hung window is named as such, and holds nothing else up', async (t) => {
    const { hwnd } = await open(t, 'Hung');
    win32.PostMessageW(hwnd, WM_APP, 60_000, 0);
    await until(async () =>
      (await server.call('desktop_window_move', { hwnd, x: 9, y: 9, confirm: true })).all.includes('not responding'),
    );
    await server.ok('desktop_screenshot');
  });

  test('a minimized window is restored to be used, and a maximized one to be placed', async (t) => {
    const { hwnd } = await open(t, 'States');
    for (const [command, state] of [
      [6, 'minimized'],
      [3, 'maximized'],
    ]) {
      win32.ShowWindowAsync(hwnd, command);
      await until(async () => (await info(hwnd))[state]);
      if (state === 'minimized') await server.ok('desktop_window_activate', { hwnd });
      else await server.ok('desktop_window_resize', { hwnd, width: 401, height: 303 });
      assert.equal((await info(hwnd))[state], false);
    }
    assert.equal((await info(hwnd)).window.width, 401);
  });

  test('activating a window that waits on a dialog gives that dialog the focus', async (t) => {
    const { hwnd } = await open(t, 'Owner', 'modal');
    await server.ok('desktop_window_activate', { hwnd: (await windowTitled(/Other program/)).hwnd });
    await server.fails('desktop_window_activate', { hwnd }, /which is with "Owner asks"/);
  });

  test('UI Automation gives roles, states and refs, and no password', async (t) => {
    const { hwnd } = await open(t, 'Form');
    const snapshot = async () => (await server.ok('desktop_snapshot', { hwnd })).text;
    const before = await snapshot();
    assert.match(before, /\[button\] "Pay" disabled/);
    assert.match(before, /\[textbox\] "City" value="Zürich"/);
    assert.doesNotMatch(before, /hunter2|mixed|checked/);
    const box = refOf(before, '[checkbox] "Remember me"');
    await server.ok('desktop_mouse', { action: 'click', ref: box });
    await server.ok('desktop_input', { mode: 'type', ref: refOf(before, '[textbox] "Notes"'), text: 'é\n你' });
    const after = await snapshot();
    assert.match(after, new RegExp(`${box} \\[checkbox\\] "Remember me" checked`));
    assert.match(after, /\[textbox\] "Notes" value="é\\n你".* focused/);
  });

  test('a form is filled in the background, and its table is extracted', async (t) => {
    const { hwnd } = await open(t, 'Order', 'lists');
    await server.ok('desktop_window_activate', { hwnd: (await windowTitled(/Other program/)).hwnd });
    const front = win32.GetForegroundWindow();
    const steps = [
      { op: 'fill', label: 'City', text: 'Köln' },
      { op: 'fill', label: 'Size', text: 'Large' },
      { op: 'click', text: 'Remember me' },
    ];
    await server.ok('desktop_exec', { hwnd, steps, background: true });
    assert.equal(textOfChild(hwnd, 'ComboBox'), 'Large');
    assert.equal(win32.GetForegroundWindow(), front);
    const { text } = await server.ok('desktop_snapshot', { hwnd });
    assert.match(text, /"City" value="Köln"/);
    assert.match(text, /"Remember me" checked/);
    // Only the mock of UI Automation makes a table of a list box.
    if (!stage.underWine) return;
    const table = await server.ok('desktop_extract', { ref: refOf(text, '[grid] "Prices"'), format: 'csv' });
    assert.match(table.text, /Fruit,Price\r?\nPear,\r?\nFig,3/);
  });

  test('a click holds its modifiers, and is refused behind a dialog', async (t) => {
    const { hwnd, got } = await open(t, 'Modifiers');
    const { client } = await info(hwnd);
    const at = { action: 'click', x: client.x + 300, y: client.y + 220, space: 'desktop' };
    // Wine forgets held keys when the pointer enters a window or the focus moves.
    await server.ok('desktop_mouse', { ...at, hwnd, button: 'middle' });
    await server.ok('desktop_mouse', { ...at, hwnd, modifiers: ['ctrl'] });
    const MK_CONTROL = 8;
    assert.ok((await got('leftdown')).wParam & MK_CONTROL);
    assert.ok(win32.GetAsyncKeyState(VK.CONTROL) >= 0);
    const blocked = await open(t, 'Blocked', 'modal');
    await server.fails('desktop_mouse', { ...at, hwnd: blocked.hwnd }, /Blocked asks/);
  });

  for (const [victim, pidOf] of Object.entries({
    'a server': ({ pid }) => pid,
    "a server's child": ({ pid }) => childrenOf(pid, basename(COMMAND[0]))[0],
  })) {
    test(`${victim} that is killed during a drag takes it back, and leaves no button down`, async (t) => {
      const { hwnd, got } = await open(t, `Drag of ${victim}`);
      const doomed = await startServer(stage.server);
      t.after(doomed.close);
      await doomed.ok('desktop_window_activate', { hwnd });
      const { x, y } = (await info(hwnd)).client;
      const pid = pidOf(doomed);
      const isDown = () => win32.GetAsyncKeyState(VK.LBUTTON) < 0;
      const drag = {
        start_x: x + 250,
        start_y: y + 20,
        end_x: x + 350,
        end_y: y + 220,
        space: 'desktop',
        confirm: true,
      };
      let ended = false;
      const dragging = doomed
        .call('desktop_mouse_drag', drag)
        .catch(() => {})
        .finally(() => {
          ended = true;
        });
      const isUnderWay = () => isDown() && pointerY() > y + 30;
      while (!isUnderWay() && !ended) await new Promise(setImmediate);
      process.kill(pid, 'SIGKILL');
      await dragging;
      await until(() => !isDown());
      assert.equal((await got('leftup')).y, y + 20);
    });
  }

  test('when the process that makes the system calls dies, the server starts another', async () => {
    const [child] = childrenOf(server.pid, basename(COMMAND[0]));
    process.kill(child, 'SIGKILL');
    await until(async () => !(await server.call('desktop_windows_list')).isError);
    assert.notDeepEqual(childrenOf(server.pid, basename(COMMAND[0])), [child]);
  });

  test('single commands share a session over a named pipe, until it is stopped', async (t) => {
    const { hwnd } = await open(t, 'Session');
    const home = scratch();
    const run = async (...words) =>
      (await promisify(execFile)(COMMAND[0], [...COMMAND.slice(1), ...words, '--home', home])).stdout;
    const ref = refOf(await run('call', 'desktop_snapshot', '--hwnd', String(hwnd)), '[textbox] "Notes"');
    try {
      await run('call', 'desktop_input', '--mode', 'type', '--ref', ref, '--text', 'é 你', '--confirm');
      assert.equal(textOfChild(hwnd, 'Edit'), 'é 你');
      assert.match(await run('session', 'list'), /default/);
    } finally {
      await run('session', 'stop');
    }
    assert.doesNotMatch(await run('session', 'list'), /default/);
  });

  test('doctor passes the desktop, and writes its report', async () => {
    const report = join(scratch(), 'report.json');
    const args = [...COMMAND.slice(1), 'doctor', '--tools', 'desktop', '--home', server.home, '--report', report];
    await promisify(execFile)(COMMAND[0], args);
    const { system, checks } = JSON.parse(readFileSync(report, 'utf8'));
    assert.match(system, /^win32/);
    const passed = checks.filter(({ verdict }) => verdict === 'ok').map(({ check }) => check);
    for (const check of ['display', 'capture', 'input', 'accessibility', 'models'])
      assert.ok(passed.includes(check), check);
  });

  if (stage.underWine) return;

  test('a cloaked window is left out', async (t) => {
    await start(t, 'Cloaked', 'cloaked');
    assert.doesNotMatch((await server.ok('desktop_windows_list')).text, /Cloaked/);
  });
}
