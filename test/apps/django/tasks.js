import assert from 'node:assert/strict';
import { join } from 'node:path';
import { readCsv } from '../harness/files.js';
import { startDjango } from './app.js';

/** The customer is not among the first 20 suggestions, and another's name begins with it. The carrier is new. */
export const ORDER = {
  reference: 'SO-9001',
  customer: 'Zürich Books',
  carrier: 'Night courier',
  status: 'Paid',
  placed: '2026-03-31',
  total: 328.8,
  note: 'Ring first.\nThird floor.',
};
export const LINES = [
  { product: 'Desk', quantity: 1 },
  { product: 'Desk lamp', quantity: 2 },
];

const logIn = {
  name: 'log in with a secret',
  async run(agent, app) {
    await agent.ok('browser_navigate', { url: app.url('/admin/') });
    await agent.exec(
      { op: 'fill', label: 'Username', text: app.user.name },
      { op: 'fill', label: 'Password', text: '{{PASSWORD}}', submit: true },
    );
  },
  check: (app) => assert.equal(app.sql('SELECT * FROM auth_user WHERE last_login IS NOT NULL').length, 1),
};

/** It runs outside the page. */
const READ_PAGES = `
  let csv = (await h.extract({ format: 'csv' })).trimEnd();
  for (let page = 2; page <= 9; page++) {
    await h.click({ text: String(page), within: '431 orders' });
    const rows = await h.extract({ format: 'csv' });
    csv += '\\n' + rows.slice(rows.indexOf('\\n') + 1).trimEnd();
  }
  return csv + '\\n';`;

const exportOrders = {
  name: 'copy 431 rows over 9 pages to one CSV file',
  async run(agent, app) {
    const path = join(agent.folder, 'orders.csv');
    await agent.ok('browser_navigate', { url: app.url('/admin/shop/order/') });
    await agent.ok('browser_exec', { script: READ_PAGES, path, snapshot: false });
    return path;
  },
  async check(app, path) {
    const [header, ...rows] = await readCsv(path);
    const columns = ['reference', 'customer', 'status', 'total', 'note'].map((name) =>
      header.findIndex((heading) => heading.toLowerCase().startsWith(name)),
    );
    assert.ok(!columns.includes(-1), `a column is missing from ${header}`);
    assert.equal(rows.length, 431);
    assert.ok(!rows.flat().some((cell) => cell.startsWith('=')), 'a spreadsheet would run a cell as a formula');
    const found = rows.map((row) => columns.map((at) => row[at]));
    assert.deepEqual(
      // Only a note may need the mark that keeps it text. The admin shows an empty one as a dash.
      found.map((row) => row.with(4, row[4].replace(/^['\t]/, ''))),
      app.orders().map((each) => [each.reference, each.customer, each.status, each.total.toFixed(2), each.note || '-']),
    );
  },
};

/** An inline row's fields have no labels. */
const fillLine = (answer, { product, quantity }) => [
  { op: 'fill', ref: answer.ref(/\[combobox\].*"Stapler"/), text: product },
  { op: 'fill', ref: answer.ref(/\[spinbutton\] (?!"Total)/), text: String(quantity) },
];

const addOrder = {
  name: 'add an order with an autocomplete field, inline rows and a pop-up',
  async run(agent, app) {
    const form = await agent.ok('browser_navigate', { url: app.url('/admin/shop/order/add/') });
    await agent.exec(
      { op: 'fill', label: 'Reference', text: ORDER.reference },
      { op: 'fill', label: 'Customer', text: ORDER.customer },
      { op: 'fill', label: 'Status', text: ORDER.status },
      { op: 'fill', label: 'Placed', text: ORDER.placed },
      { op: 'fill', label: 'Total', text: ORDER.total.toFixed(2) },
      { op: 'fill', label: 'Note', text: ORDER.note },
      ...fillLine(form, LINES[0]),
    );
    const row = await agent.ok('browser_click', { text: 'Add another Line' });
    const opened = await agent.exec(...fillLine(row, LINES[1]), { op: 'click', text: 'Add another carrier' });
    const target_id = /\b[\dA-F]{32}\b/.exec(opened.all)?.[0];
    assert.ok(target_id, `the answer names no pop-up:\n${opened.all}`);
    await agent.ok('browser_snapshot', { target_id });
    const steps = [{ op: 'fill', label: 'Name', text: ORDER.carrier, submit: true }];
    await agent.ok('browser_exec', { target_id, steps });
    await agent.exec({ op: 'wait', text: 'Change selected carrier' }, { op: 'click', text: 'Save' });
  },
  check(app) {
    const added = app.orders().slice(431);
    assert.deepEqual(
      added.map((order) => ({ ...order, note: order.note.replaceAll('\r\n', '\n') })),
      [ORDER],
    );
    const lines = app.sql(`SELECT name AS product, quantity FROM shop_line
      JOIN shop_product ON shop_product.id = product_id WHERE order_id > 431 ORDER BY shop_line.id`);
    assert.deepEqual(lines, LINES);
  },
};

export const job = { start: startDjango, tasks: [logIn, exportOrders, addOrder] };
