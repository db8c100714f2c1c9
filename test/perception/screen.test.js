import assert from 'node:assert/strict';
import { join } from 'node:path';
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

test('a German window with no accessibility tree is read with its states, and used by its labels', async () => {
  await using display = await startDisplay({ size: '800x600' });
  const program = [join(import.meta.dirname, 'order.py')];
  const { hwnd } = await display.open('/usr/bin/python3', program, 'Bestellung', { env: { NO_AT_BRIDGE: '1' } });
  await using server = await startServer({ env: display.env });
  const snapshot = async (args) => (await server.ok('desktop_snapshot', { hwnd, ...args })).text;
  await until(async () => /Tisch/.test(await snapshot()), 'the window to paint');

  const first = await snapshot();
  assert.match(first, /\[checkbox\] "".*\n @\d+ \[text\] "Eilzustellung wählen"/);
  assert.doesNotMatch(first, /checked/);
  assert.match(first, /"Stühle".*\n @\d+ \[cell\] ""\n @\d+ \[text\] "48,75 €"/);
  assert.match(first, /\[unreadable\]/);
  assert.match(await snapshot({ find: 'الحساب' }), /1 place .* cannot be read/);
  await server.fails('desktop_mouse', { action: 'click', hwnd, text: 'الحساب' }, /1 place .* cannot be read/s);

  await server.ok('desktop_mouse', { action: 'click', ref: Number(/@(\d+) \[checkbox\]/.exec(first)[1]) });
  await server.ok('desktop_mouse', { action: 'click', hwnd, text: 'Schließen' });
  await until(async () => /Eilig: True/.test(await display.run('xdotool', 'getwindowname', String(hwnd))), 'the title');
  await until(async () => /\[checkbox\] "" checked/.test(await snapshot()), 'the tick');
});
