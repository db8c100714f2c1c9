import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, beforeEach, test } from 'node:test';
import { writeXlsx } from 'hucre';
import { refOf, scratch, startServer } from '../harness/client.js';
import { invoiceRows, recordInvoice, rowsFile, startOffice } from './office.js';

const ARGS = ['--headless', '--tools', 'browser,flows'];
let office;
let server;
before(async () => {
  [office, server] = await Promise.all([startOffice(), startServer({ args: ARGS })]);
});
beforeEach(async () => {
  // What an earlier test left unsaved is no part of the next flow.
  await server.call('flow_save', { name: 'left over', overwrite: true, confirm: true });
  Object.assign(office, { invoices: [], approved: [], look: { button: 'Save', reversed: false, style: 'a' } });
});
after(() => Promise.all([server.close(), office.site.close()]));

const customers = () => office.invoices.map(({ customer }) => customer);
const counts = ({ json: { done, failed, remaining } }) => [done, failed, remaining];
const inputs = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));
const run = (rows, more) => server.call('flow_run', { name: 'invoice', rows, confirm: true, ...more });

test('a flow has no refs, and runs its rows after a restart, with new class names and reordered fields', async () => {
  const home = scratch();
  {
    await using first = await startServer({ args: ARGS, home });
    await recordInvoice(first, office);
  }
  const saved = readFileSync(join(home, 'flows/invoice.json'), 'utf8');
  assert.doesNotMatch(saved, /@\d|First Ltd|12\.50/);
  assert.match(saved, /"format": 1/);
  office.look = { button: 'Save', reversed: true, style: 'b' };
  await using second = await startServer({ args: ARGS, home });
  assert.deepEqual((await second.ok('flow_list')).json, [
    { name: 'invoice', inputs: ['customer', 'amount'], steps: 4 },
  ]);
  const rows = rowsFile('AMOUNT;Customer\r\n007;"Zürich; ""Books"""\r\n2.5;=1+1\r\n');
  const answer = await second.ok('flow_run', { name: 'Invoice', rows });
  assert.deepEqual(counts(answer), [2, 0, 0]);
  assert.ok(answer.all.length < 1000);
  assert.deepEqual(office.invoices, [
    { amount: '007', customer: 'Zürich; "Books"' },
    { amount: '2.5', customer: '=1+1' },
  ]);
  const results = readFileSync(answer.json.results, 'utf8').trim().split(/\r?\n/);
  assert.equal(results.length, 3);
  assert.doesNotMatch(results[2], /,"?=1/);
});

for (const path of ['/classic', '/single']) {
  test(`a validation error is a failed row that is not sent again: ${path}`, async () => {
    await recordInvoice(server, office, path);
    const rows = rowsFile('customer,amount\nOne,1\nTwo,two\nThree,3\nFour,4\n');
    const stopped = await run(rows);
    assert.ok(stopped.isError && stopped.image, stopped.all);
    assert.deepEqual(counts(stopped), [1, 1, 2]);
    assert.deepEqual([stopped.json.stopped.row, stopped.json.stopped.step], [2, 4]);
    assert.match(stopped.notices, /\[textbox\] "Amount" value="two"/);
    const posts = () => office.site.requests.filter((url) => url === (path === '/single' ? '/api' : path)).length;
    assert.deepEqual(counts(await run(undefined, { run: stopped.json.run })), [3, 1, 0]);
    const sent = posts();
    assert.deepEqual(counts(await run(rows)), [3, 1, 0]);
    assert.equal(posts(), sent);
    // Once the row is corrected in the file, it alone is run.
    writeFileSync(rows, 'customer,amount\nFour,4\nOne,1\nTwo,2\nThree,3\n');
    assert.deepEqual(counts(await run(rows)), [4, 0, 0]);
    assert.deepEqual(customers(), ['One', 'Three', 'Four', 'Two']);
  });
}

test('a near miss stops the run, and after one step is mended it goes on with the same row', async () => {
  await recordInvoice(server, office);
  office.look.button = 'Save and delete';
  const stopped = await run(invoiceRows(2));
  assert.deepEqual([counts(stopped), office.invoices], [[0, 1, 1], []]);
  assert.match(stopped.json.stopped.error, /No element matches.*Save and delete/s);
  await server.ok('browser_click', { text: 'Save and delete' });
  office.invoices.length = 0;
  await server.ok('flow_save', {
    name: 'invoice',
    replace: 4,
    inputs: inputs({ customer: 'Customer 1', amount: '1.25' }),
  });
  assert.deepEqual(counts(await run(undefined, { run: stopped.json.run })), [2, 0, 0]);
  assert.deepEqual(customers(), ['Customer 1', 'Customer 2']);
});

test('an input can name the row that is acted on', async () => {
  const { text } = await server.ok('browser_navigate', { url: office.url('/orders') });
  await server.ok('browser_click', { ref: refOf(text.split('A-170')[1], '"Approve"') });
  await server.ok('flow_save', { name: 'approve', inputs: inputs({ order: 'A-170' }) });
  const answer = await server.call('flow_run', {
    name: 'approve',
    rows: rowsFile('order\nB-17\nA-1\nA-17\nA-2\n'),
    confirm: true,
  });
  assert.deepEqual(counts(answer), [3, 1, 0]);
  assert.deepEqual(office.approved, ['A-170', 'B-17', 'A-1', 'A-17']);
  await server.fails('flow_run', { name: 'approve', inputs: inputs({ order: '' }) }, /no value for/);
  assert.equal(office.approved.length, 4);
});

test('a value that a step reads goes to later steps and to the results', async () => {
  const enter = (customer) => [
    { op: 'fill', label: 'Customer', text: customer },
    { op: 'fill', label: 'Amount', text: '5', submit: true },
  ];
  const first = [{ op: 'navigate', url: office.url('/classic') }, ...enter('Acme')];
  await server.ok('browser_exec', { steps: [...first, { op: 'extract', selector: '#number', as: 'number' }] });
  await server.ok('browser_exec', { steps: enter('Copy of 1001') });
  await server.ok('flow_save', { name: 'copy', inputs: inputs({ customer: 'Acme' }) });
  const { json } = await server.ok('flow_run', { name: 'copy', inputs: inputs({ Customer: 'Beta' }) });
  assert.deepEqual(customers().slice(2), ['Beta', 'Copy of 1003']);
  assert.match(readFileSync(json.results, 'utf8'), /row,customer,number,outcome.*\n1,Beta,1003,done/s);
});

test('a workbook gives its codes with their leading zeros, its dates and its plain numbers', async () => {
  await recordInvoice(server, office);
  const columns = (numFmt) => [
    { header: 'Customer', key: 'customer', numFmt },
    { header: 'Amount', key: 'amount', numFmt: '#,##0.00' },
  ];
  const workbook = async (numFmt, customer) =>
    rowsFile(
      await writeXlsx({
        sheets: [
          { name: 'Notes', rows: [['Read me']] },
          { name: 'Rows', columns: columns(numFmt), data: [{ customer, amount: 1234.1 + 0.2 }] },
        ],
      }),
      'rows.xlsx',
    );
  await run(await workbook('00000', 501));
  await run(await workbook('dd.mm.yyyy', new Date('2027-03-31')));
  assert.deepEqual(office.invoices, [
    { customer: '00501', amount: '1234.3' },
    { customer: '2027-03-31', amount: '1234.3' },
  ]);
});

test('what cannot work is refused before any row runs', async () => {
  await recordInvoice(server, office);
  const fails = (args, pattern) => server.fails('flow_run', { name: 'invoice', ...args }, pattern);
  await fails({ rows: rowsFile('customer,sum\nOne,1\n') }, /no column "amount".*"sum"/);
  await fails({ rows: rowsFile('customer,amount\nOne,1\nTwo, Inc,2\n') }, /row 3 has 3 cells/);
  await fails({ rows: rowsFile('customer,note,amount\nOne,a,1\nTotal,,1\n') }, /row 3 looks like a total/);
  await fails({ rows: rowsFile('customer,amount\n,EUR\nOne,1\n') }, /row 2 looks like the columns' units/);
  await fails({ rows: rowsFile('customer,amount\nOne,#N/A\n') }, /row 2 has #N\/A/);
  await fails({ rows: rowsFile('not a workbook', 'rows.xlsx') }, /Cannot use "rows.xlsx"/);
  await fails({ inputs: inputs({ customer: 'One' }) }, /needs "amount"/);
  await fails({ name: '../invoice' }, /cannot be a flow's name/);
  await fails({ rows: invoiceRows(1), confirm: false }, /confirm:true/);
  const path = join(server.home, 'flows/invoice.json');
  writeFileSync(path, readFileSync(path, 'utf8').replace('{amount}', '{amuont}'));
  await fails({ rows: invoiceRows(1) }, /step 3 uses.*amuont/);
  assert.deepEqual(office.invoices, []);
  await server.ok('browser_navigate', { url: office.url('/classic') });
  await server.fails('flow_save', { name: 'other', inputs: inputs({ customer: 'Nobody' }) }, /No step used/);
  await server.fails('flow_save', { name: 'invoice' }, /exists/);
});

test('a typed password is stored nowhere, a secret stays a placeholder, and a row cannot call one up', async () => {
  const secrets = rowsFile('PIN=80417-x\nPIN_HOSTS=127.0.0.1\n', 'secrets.txt');
  await using own = await startServer({ args: [...ARGS, '--secrets', secrets] });
  const page = `<label>User <input></label><label>Password <input type=password></label><label>PIN <input type=password></label>
    <button onclick="fetch('/login?' + [...document.querySelectorAll('input')].map(({ value }) => value))">Go</button>`;
  const steps = [
    { op: 'navigate', url: office.site.page(page) },
    ...Object.entries({ User: 'first', Password: 'dandelion', PIN: '{{PIN}}' }).map(([label, text]) => ({
      op: 'fill',
      label,
      text,
    })),
    { op: 'click', text: 'Go' },
  ];
  await own.ok('browser_exec', { steps });
  const recent = await own.ok('flow_list', { recent: true });
  const saved = await own.ok('flow_save', { name: 'login', inputs: inputs({ user: 'first' }) });
  assert.deepEqual(saved.json.secret_inputs, ['password']);
  assert.match(saved.text, /\{\{PIN\}\}/);
  await own.ok('flow_run', { name: 'login', inputs: inputs({ user: 'second', password: 'dandelion' }) });
  assert.ok(office.site.requests.includes('/login?second,dandelion,80417-x'));
  await own.fails(
    'flow_run',
    { name: 'login', inputs: inputs({ user: '{{PIN}}', password: 'x' }) },
    /placeholder of a secret/,
  );
  const stored = ['flows', 'output'].flatMap((folder) =>
    readdirSync(join(own.home, folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')),
  );
  assert.doesNotMatch([recent.all, saved.all, ...stored].join(), /dandelion|80417/);
});

test('a flow answers a dialog and works in a pop-up, and stops if the dialog says something else', async () => {
  const popup =
    office.site.page(`<input aria-label=Name><button onclick="const name = document.querySelector('input').value;
    if (confirm(name.length > 2 ? 'Add ' + name + '?' : 'Erase everything?')) fetch('/approve?id=' + name, { method: 'POST' })">Add</button>`);
  await server.ok('browser_navigate', {
    url: office.site.page(`<button onclick="window.open('${popup}')">More</button>`),
  });
  const target_id = /[\dA-F]{32}/.exec((await server.ok('browser_click', { text: 'More' })).all)[0];
  await server.ok('browser_type', { target_id, selector: 'input', text: 'first' });
  await server.ok('browser_click', { target_id, text: 'Add' });
  await server.ok('browser_dialog', { target_id, action: 'accept' });
  await server.ok('flow_save', { name: 'popup', inputs: inputs({ name: 'first' }) });
  const stopped = await server.fails(
    'flow_run',
    { name: 'popup', rows: rowsFile('name\nsecond\nthird\nx\n') },
    /Erase everything/,
  );
  assert.deepEqual(
    [counts(stopped), office.approved],
    [
      [2, 1, 0],
      ['first', 'second', 'third'],
    ],
  );
});
