import assert from 'node:assert/strict';
import { DatabaseSync } from 'node:sqlite';
import { querySqlite } from '../../harness/files.js';
import { startDesktopAgent } from '../agent.js';
import { startSession } from '../session.js';

const PARTS = ['bolt', 'nut', 'washer', 'rivet'].map((name, at) => ({ id: at + 1, name, stock: 110 + at }));

async function start() {
  const session = await startSession();
  using database = new DatabaseSync(session.path('shop.db'));
  database.exec('CREATE TABLE parts (id INTEGER PRIMARY KEY, name TEXT, stock INTEGER)');
  for (const part of PARTS) database.prepare('INSERT INTO parts VALUES (:id, :name, :stock)').run(part);
  return session;
}

const createTable = {
  name: 'create a table with two columns',
  async run(agent, session) {
    await agent.exec({ op: 'launch', app: 'DB Browser for SQLite', path: session.path('shop.db') });
    await agent.exec({ op: 'click', text: 'Create Table' });
    await agent.exec({ op: 'fill', label: 'Table', text: 'suppliers' }, { op: 'click', text: 'Add' });
    await agent.exec(
      { op: 'fill', label: 'Name', text: 'id', submit: true },
      { op: 'click', label: 'PK', within: 'id' },
      { op: 'click', text: 'Add' },
      { op: 'fill', label: 'Name', text: 'city', submit: true },
      { op: 'fill', label: 'Type', within: 'city', text: 'TEXT' },
      { op: 'click', text: 'OK' },
      { op: 'click', text: 'Write Changes' },
    );
  },
  check(session) {
    const columns = querySqlite(session.path('shop.db'), "SELECT name, type, pk FROM pragma_table_info('suppliers')");
    assert.deepEqual(columns, [
      { name: 'id', type: 'INTEGER', pk: 1 },
      { name: 'city', type: 'TEXT', pk: 0 },
    ]);
  },
};

const editCell = {
  name: 'edit a cell',
  async run(agent) {
    await agent.exec({ op: 'click', text: 'Browse Data' });
    await agent.exec(
      { op: 'fill', label: 'stock', within: 'washer', text: '40' },
      { op: 'click', text: 'Write Changes' },
    );
  },
  check: (session) =>
    assert.deepEqual(
      querySqlite(session.path('shop.db'), 'SELECT * FROM parts'),
      PARTS.map((part) => (part.name === 'washer' ? { ...part, stock: 40 } : part)),
    ),
};

export const job = { start, agentFor: startDesktopAgent, tasks: [createTable, editCell] };
