import assert from 'node:assert/strict';
import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch, startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { clipboardOf, xterm } from './programs.js';

/** Far above the numbers that X servers choose for themselves, so that no other takes it while ours is down. */
function unusedDisplay() {
  const number = randomInt(2000, 9000);
  return existsSync(`/tmp/.X11-unix/X${number}`) ? unusedDisplay() : `:${number}`;
}

test('a missing, malformed or dead DISPLAY is named, and the server goes on', async () => {
  const dead = unusedDisplay();
  for (const [env, pattern] of [
    [{}, /DISPLAY is not set/],
    [{ DISPLAY: 'desktop' }, /DISPLAY is "desktop"/],
    [{ DISPLAY: dead }, new RegExp(`Cannot reach the display DISPLAY=${dead}`)],
    [{ WAYLAND_DISPLAY: 'wayland-0' }, /Wayland session.*DISPLAY is not set/],
  ]) {
    await using server = await startServer({ env });
    for (const tool of ['desktop_screenshot', 'desktop_clipboard_clean']) await server.fails(tool, {}, pattern);
  }
});

test('a display that wants a key names XAUTHORITY, and opens to it', async () => {
  const XAUTHORITY = join(scratch(), 'authority');
  const counted = (bytes) => Buffer.concat([Buffer.from([0, bytes.length]), Buffer.from(bytes)]);
  const anyHost = Buffer.from([0xff, 0xff]);
  writeFileSync(XAUTHORITY, Buffer.concat([anyHost, ...['', '', 'MIT-MAGIC-COOKIE-1', randomBytes(16)].map(counted)]));
  await using display = await startDisplay({ manager: null, size: '320x200', xvfbArgs: ['-auth', XAUTHORITY] });
  for (const [env, pattern] of [
    [{}, /XAUTHORITY is not set/],
    [{ XAUTHORITY: `${XAUTHORITY}-old` }, /XAUTHORITY=.*-old holds no key/],
    [{ XAUTHORITY: scratch() }, /Cannot read XAUTHORITY/],
  ]) {
    await using server = await startServer({ env: { ...display.env, ...env } });
    await server.fails('desktop_screen_size', {}, pattern);
  }
  await using server = await startServer({ env: { ...display.env, XAUTHORITY } });
  assert.equal((await server.ok('desktop_screen_size')).json.width, 320);
});

test('when the X server dies the call in flight fails, and the next works once a display is back', async () => {
  const name = unusedDisplay();
  await using first = await startDisplay({ size: '640x480', xvfbArgs: [name] });
  await using server = await startServer({ env: first.env });
  const terminal = await xterm(first);
  await server.ok('desktop_screenshot');
  const args = { mode: 'type', hwnd: terminal.hwnd, text: 'é'.repeat(50_000) };
  const typing = server.fails('desktop_input', args, /X server has gone away. \d+ of 50000 characters were sent/);
  await until(() => terminal.read());
  first.xvfb.kill('SIGKILL');
  await Promise.all([typing, once(first.xvfb, 'exit')]);
  await server.fails('desktop_screenshot', {}, /Cannot reach the display/);

  await using second = await startDisplay({ manager: 'xfwm4', size: '800x600', xvfbArgs: [name] });
  const again = await xterm(second);
  assert.match((await server.ok('desktop_screenshot')).text, /800x600/);
  await server.ok('desktop_input', { mode: 'type', hwnd: again.hwnd, text: 'back 中' });
  assert.equal(await again.take(server), 'back 中');
  await server.ok('desktop_clipboard_write', { text: 'again' });
  assert.equal(await clipboardOf(second), 'again');
});

test('in a Wayland session each answer says what can be reached, and nothing succeeds at nothing', async () => {
  await using display = await startDisplay({ size: '640x480' });
  await using server = await startServer({ env: { ...display.env, XDG_SESSION_TYPE: 'wayland' } });
  assert.match((await server.ok('desktop_windows_list')).notices, /Wayland session: only X11 programs/);
  await server.fails('desktop_screenshot', {}, /Wayland does not let/);
  await server.fails('desktop_mouse', { action: 'click', x: 9, y: 9 }, /no window that can be reached/);
  await server.fails('desktop_input', { mode: 'hotkey', keys: 'ctrl+s' }, /no window that can be reached/);
  const terminal = await xterm(display);
  await server.ok('desktop_input', { mode: 'type', hwnd: terminal.hwnd, text: 'X11' });
  assert.equal(await terminal.take(server), 'X11');
  assert.ok((await server.ok('desktop_window_screenshot', { hwnd: terminal.hwnd })).image);
});

test('under a real compositor, an X11 program takes any text and is pictured, and the screen is refused', async () => {
  await using display = await startDisplay({ size: '320x200', manager: null });
  const flags = ['--backend=headless-backend.so', '--use-pixman', '--xwayland', '--no-config'];
  const weston = display.start('weston', flags, { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  weston.stderr.on('data', (chunk) => {
    log += chunk;
  });
  display.env.DISPLAY = await until(() => /listening on display (:\d+)/.exec(log)?.[1], 'Xwayland');
  const terminal = await xterm(display);
  // No variable tells that this is Wayland.
  await using server = await startServer({ env: { DISPLAY: display.env.DISPLAY } });
  await server.fails('desktop_screenshot', {}, /Wayland does not let[\s\S]*only X11 programs/);
  await server.ok('desktop_input', { mode: 'type', hwnd: terminal.hwnd, text: 'wörld 世界' });
  assert.equal(await terminal.take(server), 'wörld 世界');
  assert.ok((await server.ok('desktop_window_screenshot', { hwnd: terminal.hwnd })).image);
  // It removes its socket only when asked politely.
  weston.kill();
  await once(weston, 'exit');
});

test('text is not typed into the void', async () => {
  await using display = await startDisplay({ size: '320x200' });
  await using server = await startServer({ env: display.env });
  await server.fails('desktop_input', { mode: 'type', text: 'lost' }, /No window has the focus/);
});
