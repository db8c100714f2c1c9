import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import x11 from 'x11';
import { startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { witness } from './programs.js';

let display;
let other;
/** A window of this process, which is the server's parent, as an MCP client is. */
const own = { events: [] };

before(async () => {
  display = await startDisplay({ size: '1000x600' });
  other = await witness(display, '300x200+600+100');
  const { client, screen } = await new Promise((resolve) =>
    x11.createClient({ display: display.env.DISPLAY }, (_, setup) => resolve(setup)),
  );
  const { KeyPress, ButtonPress, ButtonRelease } = x11.eventMask;
  Object.assign(own, { client, hwnd: client.AllocID() });
  client.CreateWindow(own.hwnd, screen[0].root, 0, 0, 400, 400, 0, 0, 0, 0, {
    eventMask: KeyPress | ButtonPress | ButtonRelease,
  });
  client.ChangeProperty(0, own.hwnd, client.atoms.WM_NAME, client.atoms.STRING, 8, 'Client');
  client.MapWindow(own.hwnd);
  client.on('event', ({ name }) => /^(Key|Button)/.test(name) && own.events.push(name));
  await until(async () => Number(await display.run('xdotool', 'getactivewindow').catch(() => 0)) === own.hwnd);
  await display.run('xdotool', 'windowmove', '--sync', String(own.hwnd), '10', '10');
});
after(async () => {
  own.client.terminate();
  await display.close();
});

test("the client's own window gets no input", async () => {
  await using server = await startServer({ env: display.env });
  const list = (await server.ok('desktop_windows_list')).json;
  assert.deepEqual(
    list.filter((window) => window.own).map(({ hwnd }) => hwnd),
    [own.hwnd],
  );
  await display.run('xdotool', 'mousemove', '200', '200');
  for (const [tool, args] of [
    ['desktop_input', { mode: 'type', text: 'y' }],
    ['desktop_input', { mode: 'hotkey', keys: 'Enter' }],
    ['desktop_input', { mode: 'hotkey', keys: 'Enter', hwnd: own.hwnd }],
    ['desktop_mouse', { action: 'click' }],
    ['desktop_mouse', { action: 'click', x: 200, y: 200 }],
    ['desktop_mouse', { action: 'click', x: 200, y: 15 }],
    ['desktop_mouse', { action: 'scroll', hwnd: own.hwnd }],
    ['desktop_mouse_drag', { start_x: 200, start_y: 200, end_x: 800, end_y: 250 }],
    ['desktop_mouse_drag', { start_x: 800, start_y: 250, end_x: 200, end_y: 200 }],
  ]) {
    await server.fails(tool, args, /"Client" \(hwnd \d+\) is the MCP client's own.*--allow-own-windows/s);
  }
  await own.client.sync();
  assert.deepEqual([...own.events, ...other.events()], []);
});

test('--allow-own-windows lets it through', async () => {
  await using server = await startServer({ env: display.env, args: ['--allow-own-windows'] });
  await server.ok('desktop_input', { mode: 'type', text: 'y', hwnd: own.hwnd });
  await own.client.sync();
  assert.deepEqual(own.events, ['KeyPress']);
});

test('the person is asked in plain words, and a yes for a window holds for that window alone', async () => {
  const questions = [];
  let choose = () => 'No';
  function elicit({ message, requestedSchema }) {
    questions.push(message);
    const [[name, { enum: choices }]] = Object.entries(requestedSchema.properties);
    return { action: 'accept', content: { [name]: choose(choices) } };
  }
  await using server = await startServer({ env: display.env, args: ['--confirm', 'ask'], elicit });
  const typing = { mode: 'type', hwnd: other.hwnd, text: 'hi', send: 'Enter' };
  await server.fails('desktop_input', typing, /did not agree/);
  await server.fails('desktop_mouse', { action: 'click', x: 800, y: 250, button: 'right' }, /did not agree/);
  assert.deepEqual(other.events(), []);
  const where = `in the window "${other.name}" of "xev". Allow it?`;
  assert.deepEqual(questions.splice(0), [
    `The agent wants to type "hi" and press Enter ${where}`,
    `The agent wants to click with the right button on 800,250 ${where}`,
  ]);

  choose = (choices) => choices.at(-1);
  await server.ok('desktop_input', typing);
  await server.ok('desktop_mouse', { action: 'click', x: 800, y: 250 });
  await server.ok('desktop_window_activate', { hwnd: other.hwnd });
  assert.equal(questions.length, 1);
  assert.equal(other.events(/Press/).length, 4);
  choose = () => 'No';
  await server.fails('desktop_mouse_drag', { start_x: 800, start_y: 250, end_x: 500, end_y: 550 }, /did not agree/);
  await server.fails('desktop_window_move', { hwnd: own.hwnd, x: 0, y: 0 }, /did not agree/);
});
