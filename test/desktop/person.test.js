// Beside a person, who is played by xdotool.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { board, heldDown, orderForm, quit, xterm } from './programs.js';

let display;
let server;
/** The person's own window. */
let theirs;
const xdotool = (...args) => display.run('xdotool', ...args.map(String));
const focusOn = ({ hwnd }) => xdotool('windowactivate', '--sync', hwnd);

before(async () => {
  display = await startDisplay({ size: '1280x900' });
  theirs = await xterm(display);
  server = await startServer({ env: display.env });
});
after(async () => {
  await server.close();
  await display.close();
});

test('the agent waits until the person has finished their sentence', async (t) => {
  const agents = await xterm(display);
  t.after(() => quit(display, agents));
  await server.ok('desktop_window_activate', { hwnd: theirs.hwnd });
  const sentence = 'the quick brown fox';
  const typing = xdotool('type', '--delay', 200, sentence);
  await until(() => theirs.read() !== '');
  await server.ok('desktop_input', { mode: 'type', hwnd: agents.hwnd, text: 'mine', snapshot: false });
  await typing;
  assert.deepEqual([await theirs.take(server), await agents.take(server)], [sentence, 'mine']);
});

test('typing stops when the person starts', async (t) => {
  const agents = await xterm(display);
  t.after(() => quit(display, agents));
  const args = { mode: 'type', hwnd: agents.hwnd, text: 'a'.repeat(300), delay_ms: 50, snapshot: false };
  const typing = server.fails('desktop_input', args, /The person used the keyboard.* \d+ of 300 characters were sent/);
  await until(() => agents.read() !== '');
  await xdotool('key', 'shift');
  await typing;
});

test('keys with no hwnd do not follow the focus into a window that the agent has not been told of', async (t) => {
  const agents = await xterm(display);
  t.after(() => quit(display, agents));
  await server.ok('desktop_window_activate', { hwnd: agents.hwnd });
  await focusOn(theirs);
  await server.fails('desktop_input', { mode: 'type', text: 'rm' }, /the focus has gone to "xterm.*Pass the hwnd/s);
  assert.equal(await theirs.take(server), '');
});

/** Starts a drag across the board, and returns once it is under way. */
async function dragAcross(through, program) {
  const { x, y } = (await through.ok('desktop_window_info', { hwnd: program.hwnd })).json.client;
  const steps = [{ op: 'drag', x: x + 100, y: y + 150, dx: 400, hold_ms: 1500 }];
  const answer = through.call('desktop_exec', { hwnd: program.hwnd, steps, snapshot: false, confirm: true });
  await until(async () => (await heldDown(display)).length > 0);
  return { answer };
}
const drops = (program) => program.said().filter((line) => line.startsWith('dropped'));

test('a drag during which the person moves the pointer drops nothing, and says so', async () => {
  await using program = await board(display);
  const { answer } = await dragAcross(server, program);
  await xdotool('mousemove_relative', 200, 0);
  assert.match((await answer).all, /"failed".*The person used .* taken back to its start/);
  assert.deepEqual([...drops(program), ...(await heldDown(display))], []);
});

test('the drag of a server that was killed is cancelled by the next call', async () => {
  await using program = await board(display);
  await using own = await startServer({ env: display.env });
  (await dragAcross(own, program)).answer.catch(() => {});
  process.kill(own.pid, 'SIGKILL');
  await xdotool('mousemove_relative', 200, 0);
  await server.ok('desktop_window_activate', { hwnd: program.hwnd });
  await server.ok('desktop_input', { mode: 'hotkey', keys: 'F5', snapshot: false });
  assert.deepEqual([...drops(program), ...(await heldDown(display))], []);
});

test('steps in the background leave the pointer, the focus and the keys to the person', async () => {
  await using form = await orderForm(display);
  await focusOn(theirs);
  const pointer = await xdotool('getmouselocation');
  const sentence = 'typed all the while';
  const typing = xdotool('type', '--delay', 200, sentence);
  const inBackground = (...steps) => ({ hwnd: form.hwnd, background: true, steps });
  const values = { Name: 'Ana', Count: '12', Size: 'Medium', Gift: 'true', Note: 'a\nb' };
  const fills = Object.entries(values).map(([label, text]) => ({ op: 'fill', label, text }));
  const commands = [
    { op: 'click', text: 'Show' },
    { op: 'menu', text: 'File > Export > As text' },
  ];
  assert.match((await server.ok('desktop_exec', inBackground(...fills, ...commands))).all, /"Gift" checked/);
  await typing;
  const [{ event, name, count, size, gift, note }, exported] = form.events();
  assert.deepEqual([event, name, count, size, gift, note], ['shown', 'Ana', 12, 'Medium', true, 'a\nb']);
  assert.equal(exported.event, 'exported');

  await server.ok('desktop_exec', inBackground({ op: 'menu', text: 'File > Send' }, { op: 'click', text: 'Yes' }));
  assert.equal(form.events()[0].event, 'sent');
  for (const [step, what] of [
    [{ op: 'press', key: 'Enter' }, 'Pressing a key'],
    [{ op: 'click', text: 'Show', clicks: 2 }, 'Anything but a plain click on a control'],
    [{ op: 'drag', from: 'Card', to: 'Box' }, 'Dragging'],
  ]) {
    await server.fails('desktop_exec', inBackground(step), new RegExp(`"refused".*${what} cannot be done in the back`));
  }
  assert.equal(await xdotool('getmouselocation'), pointer);
  assert.equal(Number(await xdotool('getactivewindow')), theirs.hwnd);
  assert.equal(await theirs.take(server), sentence);
});

/** A server that asks, and a person who says yes once to everything. */
async function startAsking() {
  const questions = [];
  function elicit({ message, requestedSchema }) {
    questions.push(message);
    return { action: 'accept', content: { [Object.keys(requestedSchema.properties)[0]]: 'Yes, once' } };
  }
  return { ...(await startServer({ env: display.env, args: ['--confirm', 'ask'], elicit })), questions };
}

test('the person is shown every write of a batch with its window, and nothing too long to show runs', async () => {
  await using form = await orderForm(display);
  await using own = await startAsking();
  const steps = [
    { op: 'fill', label: 'Name', text: 'x'.repeat(600) },
    { op: 'fill', label: 'PIN', text: 'hunter22' },
    { op: 'click', text: 'Send' },
    { op: 'click', text: 'Yes' },
    { op: 'window', window: 'xterm' },
    { op: 'type', text: 'hi' },
  ];
  await own.ok('desktop_exec', { hwnd: form.hwnd, steps });
  assert.match(
    own.questions[0],
    /put "x{600}" into \[textbox\] "Name", then put 8 characters into .* click "Yes" in the window "Order" .*; then .* type "hi" in the window "xterm/,
  );
  assert.equal(form.events()[0].event, 'sent');
  const long = [{ op: 'type', text: 'x'.repeat(5000) }];
  await own.fails('desktop_exec', { hwnd: theirs.hwnd, steps: long }, /must be shown all/);
  assert.equal(await theirs.take(server), 'hi');
});

test('keys that waited for the desktop go only to the window that was approved', async (t) => {
  const approved = await xterm(display);
  t.after(() => quit(display, approved));
  await using own = await startAsking();
  await own.ok('desktop_windows_list');
  const holding = server.ok('desktop_exec', { steps: [{ op: 'wait', ms: 4000 }] });
  await until(async () => /= 1/.test(await display.run('xprop', '-root', '_DESKHAND_INPUT')));
  const typing = own.fails('desktop_input', { mode: 'type', text: 'rm' }, /focus has gone to|has not agreed/);
  await until(() => own.questions.length > 0);
  await new Promise((resolve) => setTimeout(resolve, 1500));
  await focusOn(theirs);
  await Promise.all([holding, typing]);
  assert.equal(await theirs.take(server), '');
});
