import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { test } from 'node:test';
import { refOf, until } from '../../harness/client.js';
import { readCsv } from '../harness/files.js';
import { startSession } from './session.js';

// Text that is typed into a cell by its ref reaches that cell, and the answer says whether it is in yet.

async function refWhenShown(server, hwnd, name) {
  const find = async () => (await server.ok('desktop_snapshot', { hwnd, find: name })).text;
  await until(async () => (await find()).includes(`[cell] "${name}"`), name, 40_000);
  return refOf(await find(), `[cell] "${name}"`);
}

test('Calc: a cell is being edited until Enter, and then holds the text', async () => {
  await using session = await startSession({ files: { 'stock.csv': 'item,qty\nbolt,12\nnut,7\n' } });
  await using server = await session.startServer();
  const { hwnd } = await session.openProgram('calc', '--infilter=CSV:44,34,76,1', 'stock.csv');
  const type = async (name, text) =>
    (await server.ok('desktop_input', { mode: 'type', ref: await refWhenShown(server, hwnd, name), text })).text;

  const editing = await type('B2', '40');
  assert.match(editing, /is being edited/);
  assert.doesNotMatch(editing, /now holds/);
  await server.ok('desktop_input', { mode: 'hotkey', hwnd, keys: 'Enter' });
  assert.match(await type('A3', 'washer\n'), /now holds "washer"/);
  assert.match(await type('C2', '=B2*2\n'), /now holds "80"/);

  const save = [
    { op: 'press', key: 'ctrl+s' },
    { op: 'click', text: 'Use Text CSV Format' },
  ];
  await server.ok('desktop_exec', { hwnd, steps: save });
  const path = session.path('stock.csv');
  await until(() => readFileSync(path, 'utf8').includes('washer'));
  assert.deepEqual((await readCsv(path)).map(String), ['item,qty,', 'bolt,40,80', 'washer,7,']);
});

test('sqlitebrowser: a cell of a Qt table takes the text', async () => {
  await using session = await startSession();
  await using server = await session.startServer();
  using database = new DatabaseSync(session.path('stock.db'), { timeout: 5000 });
  database.exec("CREATE TABLE stock (item TEXT); INSERT INTO stock VALUES ('bolt'), ('nut')");
  const { hwnd } = await session.openProgram('sqlitebrowser', 'stock.db');
  await server.ok('desktop_exec', {
    hwnd,
    steps: [
      { op: 'wait', text: 'stock' },
      { op: 'click', text: 'Browse Data' },
    ],
  });
  const type = async (name, text) =>
    (await server.ok('desktop_input', { mode: 'type', ref: await refWhenShown(server, hwnd, name), text })).text;

  assert.match(await type('bolt', 'screw'), /is being edited/);
  await server.ok('desktop_input', { mode: 'hotkey', hwnd, keys: 'Enter' });
  assert.match(await type('nut', 'washer\n'), /now holds "washer"/);

  await server.ok('desktop_input', { mode: 'hotkey', hwnd, keys: 'ctrl+s' });
  const items = () =>
    database
      .prepare('SELECT item FROM stock')
      .all()
      .map(({ item }) => item);
  await until(() => items().includes('washer'));
  assert.deepEqual(items(), ['screw', 'washer']);
});
