import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';

test('an unknown compositor is told what it lacks, and its X11 programs stay within reach', async () => {
  await using display = await startDisplay({ size: '320x200', manager: null });
  const flags = ['--backend=headless-backend.so', '--use-pixman', '--xwayland', '--no-config', '--socket=weston'];
  const weston = display.start('weston', flags, { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  weston.stderr.on('data', (chunk) => {
    log += chunk;
  });
  const DISPLAY = await until(() => /listening on display (:\d+)/.exec(log)?.[1], 'Xwayland');
  const env = { WAYLAND_DISPLAY: 'weston', XDG_RUNTIME_DIR: display.env.XDG_RUNTIME_DIR };
  await using alone = await startServer({ env });
  await alone.fails('desktop_screenshot', {}, /lacks zwlr_virtual_pointer_manager_v1.*DISPLAY is not set/);

  display.start('xterm', ['-T', 'reachable'], { env: { DISPLAY } });
  await using server = await startServer({ env: { ...env, DISPLAY } });
  await until(async () => (await server.ok('desktop_windows_list')).text.includes('reachable'));
  assert.match((await server.ok('desktop_windows_list')).notices, /only X11 programs.*lacks .*its windows/);
  // It removes its socket only when asked politely.
  weston.kill();
  await once(weston, 'exit');
});
