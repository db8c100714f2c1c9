import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';

test('D1: on the second monitor of a scaled 4K desktop, a recognised point is the point clicked', async () => {
  await using display = await startDisplay({ size: '3840x2160' });
  await display.run('xrandr', '--setmonitor', 'left', '1920/300x2160/340+0+0', 'none');
  await display.run('xrandr', '--setmonitor', 'right', '1920/300x2160/340+1920+0', 'none');
  const { hwnd } = await display.open('galculator', [], 'galculator', { env: { GDK_SCALE: '2' } });
  await display.run('xdotool', 'windowmove', '--sync', String(hwnd), '2600', '1200');
  await using server = await startServer({ env: display.env });
  const find = async (source, wanted) =>
    (await server.ok('desktop_perceive', source)).json.elements.findLast(({ text }) => text === wanted);

  const region = { x: 2500, y: 1100, width: 1300, height: 1000 };
  for (const [key, source] of [
    ['7', {}],
    ['8', { region }],
    ['*', { hwnd }],
    ['9', {}],
    ['=', { hwnd }],
  ]) {
    const { center } = await until(() => find(source, key), `the key ${key}`);
    assert.ok(center.x > 2600 && center.y > 1200);
    await server.ok('desktop_mouse', { action: 'click', ...center });
  }
  await until(() => find({ hwnd }, '702'), 'the product');
  assert.equal((await find({ hwnd }, 'MR'))?.kind, 'button');
});
