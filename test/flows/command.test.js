import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { deskhand } from '../cli/run.js';
import { scratch, startServer, until } from '../harness/client.js';
import { killRuns } from './kills.js';
import { invoiceRows, recordInvoice, rowsFile, startOffice } from './office.js';

const flowIn = (home) => (args) => deskhand(['flow', ...args, '--headless'], { env: { DESKHAND_HOME: home } });

test('a person lists, shows, runs and deletes a flow, and gets a page with the failures', async () => {
  await using office = await startOffice();
  const server = await startServer({ args: ['--headless'] });
  await recordInvoice(server, office);
  await server.close();
  const flow = flowIn(server.home);
  assert.match((await flow(['list'])).stdout, /invoice +4 +customer, amount/);
  assert.match((await flow(['show', 'invoice'])).stdout, /"op":"click".*"text":"Save"/);
  const rows = rowsFile('customer,amount\nOne,1\n<script>Two</script>,two\nThree,3\n');
  assert.equal((await flow(['run', 'invoice', '--rows', rows])).code, 1);
  assert.deepEqual(office.invoices, []);

  const { code, stdout, stderr } = await flow(['run', 'invoice', '--rows', rows, '--confirm', '--keep-going']);
  assert.equal(code, 1);
  assert.match(stderr, /1 of 3 rows, \d+ s left/);
  assert.match(stdout, /Row 2 failed at step 4.*2 done, 1 failed, 0 remaining/s);
  const report = readFileSync(/Report: (.*)/.exec(stdout)[1], 'utf8');
  assert.match(report, /Row 2, step 4.*<img [^>]*src="data:image\/jpeg;base64,\/9j/s);
  assert.doesNotMatch(report, /<script/);

  const one = ['run', 'invoice', '--input', 'customer=A=B', '--input', 'amount=9', '--confirm'];
  assert.deepEqual([(await flow(one)).code, (await flow(one)).code], [0, 0]);
  assert.deepEqual(office.invoices.slice(2), Array(2).fill({ customer: 'A=B', amount: '9' }));
  await flow(['delete', 'invoice']);
  assert.match((await flow(['list'])).stdout, /no flows/);
});

test('a run that is cancelled goes on where it was, and two cannot run at once', async () => {
  await using office = await startOffice();
  await using server = await startServer({ args: ['--headless'] });
  await recordInvoice(server, office);
  office.delay = 300;
  const args = { name: 'invoice', rows: invoiceRows(4), confirm: true };
  const cancel = new AbortController();
  const running = server.call('flow_run', args, { signal: cancel.signal }).catch(() => {});
  await until(() => office.invoices.length === 1);
  await server.fails('flow_run', args, /in use/);
  await until(() => office.invoices.length === 2);
  cancel.abort();
  await running;
  const { json } = await until(async () => {
    const answer = await server.call('flow_run', args);
    return !/in use/.test(answer.text) && answer;
  });
  assert.deepEqual([json.done + (json.unconfirmed ?? 0), json.remaining], [4, 0]);
  assert.deepEqual(
    office.invoices.map(({ customer }) => customer.at(-1)),
    [...'1234'],
  );
});

test('a run that is killed at seeded moments sends no row twice', () => killRuns(6, 1));

test('with --confirm ask the person is shown the steps, the site and the number of rows, once', async () => {
  await using office = await startOffice();
  const recorder = await startServer({ args: ['--headless'] });
  await recordInvoice(recorder, office);
  await recorder.close();
  const asked = [];
  const elicit = ({ message }) => ({
    action: 'accept',
    content: { answer: asked.push(message) > 1 ? 'Yes, once' : 'No' },
  });
  await using server = await startServer({ args: ['--headless', '--confirm', 'ask'], home: recorder.home, elicit });
  const args = { name: 'invoice', rows: invoiceRows(3) };
  await server.fails('flow_run', args, /did not agree/);
  assert.deepEqual(office.invoices, []);
  await server.ok('flow_run', args);
  assert.deepEqual([asked.length, office.invoices.length], [2, 3]);
  assert.match(asked[1], /3 rows.*"Customer".*click.*"Save".* on 127\.0\.0\.1/s);
});

test('a flow keeps to the rules of whoever runs it', async () => {
  await using office = await startOffice();
  const recorder = await startServer({ args: ['--headless'] });
  await recordInvoice(recorder, office);
  await recorder.close();
  const refusals = [
    [['--block-host', '127.0.0.1'], /--block-host/],
    [['--read-only'], /--read-only/],
    [['--tools', 'desktop,flows'], /browser tools, which are off/],
  ];
  for (const [args, pattern] of refusals) {
    await using server = await startServer({ args: ['--headless', ...args], home: recorder.home });
    await server.fails('flow_run', { name: 'invoice', rows: invoiceRows(1) }, pattern);
  }
  assert.deepEqual(office.invoices, []);
});

test('a flow and an unfinished run of format 1 go on', async () => {
  await using office = await startOffice();
  const home = scratch();
  const sample = join(import.meta.dirname, '../samples/flows-format-1');
  cpSync(sample, join(home, 'flows'), { recursive: true });
  const path = join(home, 'flows/invoice.json');
  writeFileSync(path, readFileSync(path, 'utf8').replaceAll('http://127.0.0.1:8000', office.url('')));
  const { stdout } = await flowIn(home)(['run', 'invoice', '--rows', join(sample, 'rows.csv'), '--confirm', '--json']);
  const { done, unconfirmed, remaining } = JSON.parse(stdout);
  assert.deepEqual([done, unconfirmed, remaining], [2, 1, 0]);
  assert.deepEqual(office.invoices, [{ customer: 'Three', amount: '3' }]);
});
