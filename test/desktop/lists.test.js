import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { refOf, startServer } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { lists } from './programs.js';

let display;
let server;
const exec = ({ hwnd }, ...steps) => server.ok('desktop_exec', { hwnd, steps });
const fill = (label, ...values) => ({ op: 'fill', label, values });

async function selectedAfter(window, ...steps) {
  await exec(window, ...steps, { op: 'click', text: 'Show' });
  return JSON.parse(window.said().at(-1));
}

before(async () => {
  display = await startDisplay({ size: '1280x800' });
  server = await startServer({ env: display.env });
});
after(async () => {
  await server.close();
  await display.close();
});

test('rows that a program moves without telling are named by what they show', async () => {
  await using window = await lists(display);
  const { hwnd } = window;
  const old = refOf((await server.ok('desktop_snapshot', { hwnd })).text, '"notes.txt"');
  await exec(window, { op: 'click', text: 'Rotate' });
  const { text } = await server.ok('desktop_snapshot', { hwnd });
  assert.match(
    text,
    /"invoice-18.txt".*\n.*"8 bytes".*\n.*"notes.txt".*\n.*"51 bytes".*\n.*"invoice-17.txt" recognised/,
  );
  await server.fails('desktop_mouse', { action: 'click', ref: old }, /given its place to another/);
  assert.deepEqual((await selectedAfter(window, { op: 'click', text: 'invoice-17.txt' })).Files, ['invoice-17.txt']);
  assert.deepEqual((await selectedAfter(window, { op: 'click', ref: refOf(text, '"notes.txt"') })).Files, [
    'notes.txt',
  ]);
  const { json } = await exec(window, { op: 'extract', label: 'Files', format: 'csv' });
  assert.match(json.read[0].value, /^Item,Detail\s+invoice-18.txt,8 bytes\s+notes.txt,51 bytes\s+invoice-17.txt,13/);
  await server.fails('desktop_exec', { hwnd, steps: [fill('Files', 'notes.txt')] }, /out of date/);
});

test('rows that moved out of view are named truly once they show, and their list is then not read as told', async () => {
  await using window = await lists(display);
  const scroll = (direction) => ({ op: 'scroll', label: 'Parts', direction, amount: 40 });
  await exec(window, { op: 'click', text: 'Reverse' }, scroll('down'));
  assert.deepEqual((await selectedAfter(window, { op: 'click', text: 'part 17' })).Parts, ['part 17']);
  const { text } = await exec(window, scroll('up'), { op: 'extract', label: 'Parts' });
  assert.match(text, /part 2.*out of date/s);
  assert.doesNotMatch(text, /part 40/);
});

test('a value that a program changes without telling is read as it shows', async () => {
  await using window = await lists(display);
  const { notices } = await exec(window, { op: 'click', text: 'Grow' });
  assert.match(notices, /\[cell\] "9 bytes" recognised.*"Total 73"/s);
  await exec(window, { op: 'click', text: 'invoice-18.txt' });
  const { json } = await exec(window, { op: 'extract', label: 'Files', format: 'csv' });
  assert.match(json.read[0].value, /invoice-17.txt,13 bytes\s+invoice-18.txt,9 bytes\s+notes.txt,51 bytes/);
});

test('a word is found in a text that has controls in it, and the text is not passed off as all', async () => {
  await using window = await lists(display);
  const steps = [
    { op: 'click', text: 'milk', clicks: 2 },
    { op: 'type', text: 'tea' },
  ];
  const { text } = await exec(window, ...steps, { op: 'extract', role: 'textbox' });
  assert.match(text, /bread tea eggs.*left out/s);
});

test('fill selects exactly the values in any kind of list, or fails', async () => {
  await using window = await lists(display);
  const wanted = {
    Files: ['invoice-17.txt', 'notes.txt'],
    Parts: ['part 3', 'part 38'],
    Size: ['Large'],
    Fruit: ['Apple', 'Plum'],
  };
  const fills = (all) => Object.entries(all).map(([label, values]) => fill(label, ...values));
  assert.deepEqual(await selectedAfter(window, ...fills(wanted)), wanted);
  const fewer = { Files: ['notes.txt'], Parts: [], Size: ['Small'], Fruit: ['Plum'] };
  assert.deepEqual(await selectedAfter(window, ...fills(fewer)), fewer);
  const steps = [fill('Size', 'Small', 'Large')];
  await server.fails('desktop_exec', { hwnd: window.hwnd, steps }, /is selected instead/);
});
