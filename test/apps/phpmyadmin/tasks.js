import assert from 'node:assert/strict';
import { readCsv } from '../harness/files.js';
import { startPhpMyAdmin } from './app.js';

export const SQL = `INSERT INTO products (id, name, price, stock, supplier)
VALUES
  (7, 'Globe (30 cm)', 54.50, 3, 'O''Neill Paper');`;
/** Another row has the same stock. */
export const EDIT = { row: 'Desk lamp', from: '12', to: '15' };

const TABLE = '/index.php?route=/sql&db=shop&table=products';

const logIn = {
  name: 'log in with a secret',
  async run(agent, app) {
    await agent.ok('browser_navigate', { url: app.url() });
    const home = await agent.exec(
      { op: 'fill', label: 'Username', text: app.user.name },
      { op: 'fill', label: 'Password', text: '{{PASSWORD}}', submit: true },
      { op: 'wait', text: 'Log out' },
    );
    return home.all;
  },
  check(app, answer) {
    assert.match(app.log(), /\[302\]: POST \/index\.php/);
    assert.match(answer, /Log out/);
  },
};

const runSql = {
  name: 'type and run SQL',
  async run(agent, app) {
    await agent.ok('browser_navigate', { url: app.url('/index.php?route=/database/sql&db=shop') });
    await agent.exec({ op: 'fill', label: 'SQL query', text: SQL }, { op: 'click', text: 'Go' });
  },
  async check(app) {
    assert.deepEqual(await app.sql('SELECT * FROM products WHERE id > 6'), [
      { id: '7', name: 'Globe (30 cm)', price: '54.50', stock: '3', supplier: "O'Neill Paper" },
    ]);
  },
};

const editCell = {
  name: 'edit a cell',
  async run(agent, app) {
    await agent.ok('browser_navigate', { url: app.url(TABLE), find: EDIT.row });
    const editor = await agent.ok('browser_click', { text: EDIT.from, within: EDIT.row, clicks: 2 });
    await agent.ok('browser_type', { ref: editor.ref('[textbox]'), text: EDIT.to, submit: true });
  },
  async check(app) {
    const rows = await app.sql('SELECT stock FROM products WHERE id <= 6 ORDER BY id');
    assert.deepEqual(
      rows.map(({ stock }) => stock),
      ['4', EDIT.to, '230', '0', EDIT.from, '7'],
    );
  },
};

const exportTable = {
  name: 'export a table as CSV',
  async run(agent, app) {
    const links = await agent.ok('browser_navigate', { url: app.url(TABLE), find: 'Export' });
    const form = await agent.ok('browser_click', { ref: links.ref('[link] "Export') });
    const answer = await agent.exec(
      { op: 'fill', label: 'File format to export', text: 'CSV' },
      { op: 'click', ref: form.ref('[button] "Export"') },
    );
    return agent.downloaded(answer, 'products.csv');
  },
  async check(app, path) {
    const rows = await app.sql('SELECT * FROM products ORDER BY id');
    assert.deepEqual(await readCsv(path), [
      Object.keys(rows[0]),
      ...rows.map((row) => Object.values(row).map((value) => value ?? 'NULL')),
    ]);
  },
};

export const job = { start: startPhpMyAdmin, tasks: [logIn, runSql, editCell, exportTable] };
