// What a batch says of itself: its result, its failures, and the same in the log and the exit code.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { COMMAND, scratch, startServer } from '../harness/client.js';
import { usePages } from './harness.js';

const pages = usePages();
const ORDER = '<button onclick="count.textContent++">Order</button><p>Orders: <b id=count>0</b></p>';
const rows = Array.from({ length: 600 }, (_, n) => `<tr><td>Invoice ${n + 1}<td>Customer number ${n + 1}<td>${n}.50`);
const TABLE = `${ORDER}<table><tr><th>Number<th>Customer<th>Sum${rows.join('')}</table>`;
const orders = async () => Number(await pages.value('count.textContent'));
const lastLogged = (home) => JSON.parse(readFileSync(join(home, 'log.jsonl'), 'utf8').trim().split('\n').at(-1));

/** Follows each note to the next page, as an agent would. */
async function readAll(tool, args) {
  const parts = [await pages.ok(tool, args)];
  const next = () => /offset:(\d+)/.exec(parts.at(-1).notices)?.[1];
  while (next()) parts.push(await pages.ok(tool, { ...args, offset: next() }));
  assert.ok(parts.length > 1, 'the answer should have been cut');
  return parts;
}

test('a failed step is an error that leads with the failure, keeps each result, and is logged so', async () => {
  await pages.open(ORDER);
  const steps = ['Order', 'Missing', 'Order'].map((text) => ({ op: 'click', text }));
  const { text, json, notices } = await pages.fails('exec', { steps }, /Missing/);
  assert.match(text, /^\{"failed":\[\{"step":2,"op":"click","outcome":"refused"/);
  assert.match(json.done.join(), /^click @\d+$/);
  assert.equal(json.not_run, 1);
  assert.match(notices, /"Orders: 1"/);
  assert.equal(lastLogged(pages.server.home).outcome, 'refused at step 2 (input sent: yes)');
  assert.equal(await orders(), 1);
});

test('from a shell, a failed step gives exit code 1 and ends the sequence', async () => {
  const home = scratch();
  const shell = spawn(COMMAND[0], [...COMMAND.slice(1), 'call', '--confirm', '--headless'], {
    env: { ...process.env, DESKHAND_HOME: home },
  });
  const steps = [
    { op: 'navigate', url: pages.site.page(ORDER) },
    { op: 'click', text: 'Missing' },
  ];
  shell.stdin.end(`${JSON.stringify({ name: 'browser_exec', arguments: { steps } })}\nbrowser_click --text Order\n`);
  const [errors, [code]] = await Promise.all([text(shell.stderr), once(shell, 'exit')]);
  assert.equal(code, 1);
  assert.match(errors, /"outcome":"refused"/);
  assert.equal(lastLogged(home).tool, 'browser_exec');
});

test('a step that went well costs a few bytes', async () => {
  await pages.open(ORDER);
  const { text } = await pages.ok('exec', { steps: Array(40).fill({ op: 'click', text: 'Order' }) });
  assert.ok(text.length < 40 * 15, text);
  assert.equal(await orders(), 40);
});

test('paging through the answer of a write never repeats the write', async () => {
  await pages.open(TABLE);
  const parts = await readAll('exec', { script: `await h.click('Order'); return h.extract('table')` });
  assert.match(parts[0].text, /^\{"result":/);
  const table = parts.map(({ json }) => json.result).join('');
  assert.equal(table.match(/Invoice \d+/g).length, 600);
  assert.equal(await orders(), 1);

  const script = `count.textContent++; [...document.querySelectorAll('tr')].map((row) => row.innerText)`;
  assert.equal((await readAll('evaluate', { script })).flatMap(({ json }) => json).length, 601);
  assert.equal(await orders(), 2);
});

test('an item that is longer than a page is not lost from the answer of a write', async () => {
  await pages.open(ORDER);
  const parts = await readAll('evaluate', { script: `count.textContent++; ['a'.repeat(25000), 'b']` });
  assert.deepEqual(JSON.parse(parts.map(({ text }) => text).join('')), ['a'.repeat(25000), 'b']);
  assert.equal(await orders(), 1);
});

test('an offset with no earlier answer runs nothing', async () => {
  await pages.open(ORDER);
  await pages.fails('exec', { script: `await h.click('Order')`, offset: 100 }, /Nothing was run/);
  assert.equal(await orders(), 0);
});

test('a script reads the whole, and only its result is in the answer', async () => {
  await pages.open(TABLE);
  const script = `return [await h.extract('table'), await h.snapshot()].map((all) => all.match(/Invoice/g).length)`;
  assert.deepEqual((await pages.ok('exec', { script })).json, { result: [600, 600], done: ['extract', 'snapshot'] });
});

test('a reading in a list that is cut says so', async () => {
  await pages.open(TABLE);
  const { json } = await pages.ok('exec', { steps: [{ op: 'extract', selector: 'table' }] });
  assert.match(json.read[0].partial, /^6000 of \d+ characters/);
});

test('extract by text or label reads that element alone', async () => {
  await pages.open('<h1>Basket</h1><p>Total: 45.00</p><label>Town <input value=Oslo></label><p>Thank you</p>');
  const script = `return [await h.extract('Total'), await h.extract({ text: 'Total' }), await h.extract({ label: 'Town' })]`;
  assert.deepEqual((await pages.ok('exec', { script })).json.result, ['Total: 45.00', 'Total: 45.00', 'Oslo']);
  await pages.fails('exec', { script: `await h.extract('Missing')` }, /No element matches/);
});

test('a script that fails keeps its log, and says that input went out', async () => {
  await pages.open(ORDER);
  const script = `console.log('before', { n: 1 }); await h.click('Order'); missing.x`;
  const { json } = await pages.fails('exec', { script }, /ReferenceError.*input was sent/);
  assert.deepEqual([json.log, json.done.length], [['before {"n":1}'], 1]);
  const after = await pages.fails('exec', { script: `try { await h.click('#none') } catch {} missing.x` }, /./);
  assert.deepEqual(
    after.json.failed.map(({ op, caught }) => [op, caught]),
    [
      ['script', undefined],
      ['click', true],
    ],
  );
});

test("a script's step is checked as one in a list is", async () => {
  await pages.open(ORDER);
  await pages.fails('exec', { script: `await h.click('Order', { whithin: 'x' })` }, /Unknown parameter/);
  assert.equal(await orders(), 0);
});

test('a page script that throws says whether any of it ran', async () => {
  await pages.open(ORDER);
  for (const rest of ['missing.x', 'JSON.parse("{")', 'eval("return 1")'])
    await pages.fails('evaluate', { script: `count.textContent++; ${rest}` }, /input may have been sent/);
  assert.equal(lastLogged(pages.server.home).outcome, 'unconfirmed (input sent: unknown)');
  const { all } = await pages.fails('evaluate', { script: 'count.textContent++; 1 +' }, /None of it ran/);
  assert.doesNotMatch(all, /sent/);
  assert.equal(await orders(), 3);
});

test('a batch that runs out of time keeps what was done', async () => {
  await pages.open(ORDER);
  const steps = [
    { op: 'click', text: 'Order' },
    { op: 'wait', ms: 60_000 },
    { op: 'click', text: 'Order' },
  ];
  const { json } = await pages.fails('exec', { steps }, /did not finish within/);
  assert.deepEqual([json.done.length, json.failed[0].step, json.not_run], [1, 2, 1]);
  assert.equal(await orders(), 1);
});

test('a click is done only if its target got the release too', async () => {
  await pages.open(`<button onmousedown="this.style.marginTop = '200px'" onclick="count.textContent++">Order</button>
    <b id=count>0</b>`);
  await pages.fails('click', { text: 'Order' }, /got the press.*no click/);
  assert.match(lastLogged(pages.server.home).outcome, /^unconfirmed/);
  assert.equal(await orders(), 0);
});

test('a fill is done only if the field holds the value once the page has had its turn', async () => {
  await pages.open(`<form onsubmit="count.textContent++; return false"><b id=count>0</b>
    <input id=a oninput="const { port1, port2 } = new MessageChannel(); port1.onmessage = () => (this.value = this.value.slice(0, 3)); port2.postMessage(0)"></form>`);
  await pages.fails('type', { selector: '#a', text: '12345', submit: true }, /altered.*value="123"/);
  assert.equal(await orders(), 0);
});

test('within picks among equal controls by their row', async () => {
  const row = (n) => `<tr><td>Order ${n}<td><button onclick="out.textContent = ${n}">Edit</button>`;
  await pages.open(`<table>${[170, 17, 1].map(row).join('')}</table><p id=out></p>`);
  await pages.ok('click', { text: 'Edit', within: 'Order 17' });
  assert.equal(await pages.value('out.textContent'), '17');
  await pages.fails('click', { text: 'Edit', within: 'Order 5' }, /No element matches/);
});

test('a value that one step reads is typed by a later one, and cannot call up a secret', async () => {
  const secrets = join(scratch(), 'secrets.env');
  writeFileSync(secrets, 'PIN=80417-x\nPIN_HOSTS=127.0.0.1\n');
  await using server = await startServer({ args: ['--headless', '--secrets', secrets] });
  const copy = (value) => ({
    steps: [
      { op: 'navigate', url: pages.site.page(`<p>${value}</p><input>`) },
      { op: 'extract', selector: 'p', as: 'code' },
      // biome-ignore lint/suspicious/noTemplateCurlyInString: the steps' own syntax
      { op: 'fill', selector: 'input', text: 'No. ${code}' },
    ],
  });
  const held = async () =>
    (await server.ok('browser_evaluate', { script: 'document.querySelector("input").value' })).json;
  await server.ok('browser_exec', copy('A-17'));
  assert.equal(await held(), 'No. A-17');
  await server.fails('browser_exec', copy('{{PIN}}'), /placeholder of a secret/);
  assert.equal(await held(), '');
});
