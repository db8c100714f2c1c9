import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { orderForm } from '../desktop/programs.js';
import { refOf, startServer } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { rowsFile } from './office.js';

const NOTE = { name: 'note', value: 'first note' };

test('a desktop flow runs in a window that has moved, and stops at an error box', async () => {
  await using display = await startDisplay();
  const path = rowsFile('', 'notes.txt');
  const { hwnd } = await display.open('mousepad', [path], 'notes.txt');
  await using server = await startServer({ env: display.env });
  await server.ok('desktop_input', { hwnd, mode: 'type', text: `${NOTE.value}\n` });
  await server.ok('desktop_exec', { hwnd, steps: [{ op: 'menu', text: 'File > Save' }] });
  const { text } = await server.ok('flow_save', { name: 'notes', inputs: [NOTE] });
  assert.doesNotMatch(text, new RegExp(`${hwnd}|@\\d`));

  await server.ok('desktop_window_move', { hwnd, x: 200, y: 150 });
  await server.ok('flow_run', { name: 'notes', rows: rowsFile('Note\nsecond\n007 é\n') });
  assert.equal(readFileSync(path, 'utf8'), 'first note\nsecond\n007 é\n');

  // The editor asks before it saves over a file that has changed.
  await display.run('sh', '-c', 'echo outside >> "$0"; touch -d "1 hour" "$0"', path);
  const stopped = await server.fails(
    'flow_run',
    { name: 'notes', rows: rowsFile('note\nthird\nfourth\n') },
    /opened|blocked|dialog/,
  );
  assert.deepEqual([stopped.json.done, stopped.json.remaining], [0, 1]);
  assert.ok(stopped.image);
  assert.doesNotMatch(readFileSync(path, 'utf8'), /third/);
});

test('text typed by ref is replayed by the label and role of its field, in a new window', async () => {
  await using display = await startDisplay({ size: '1280x900' });
  await using server = await startServer({ env: display.env });
  {
    await using form = await orderForm(display);
    const { text } = await server.ok('desktop_snapshot', { hwnd: form.hwnd });
    await server.ok('desktop_input', { mode: 'type', ref: refOf(text, '"City"'), text: 'Oslo' });
    await server.ok('desktop_input', { mode: 'type', ref: refOf(text, '"Note"'), text: NOTE.value });
    await server.ok('desktop_mouse', { action: 'click', ref: refOf(text, '"Show"') });
  }
  const { text } = await server.ok('flow_save', { name: 'order', inputs: [{ name: 'city', value: 'Oslo' }, NOTE] });
  assert.doesNotMatch(text, /@\d/);

  await using form = await orderForm(display);
  await server.ok('flow_run', { name: 'order', rows: rowsFile('city,note\nLima,one\nBern,two\n') });
  const held = form.events().map(({ name, city, note }) => [name, city, note]);
  assert.deepEqual(held, [
    ['Nobody', 'Lima', 'one'],
    ['Nobody', 'Bern', 'onetwo'],
  ]);
});
