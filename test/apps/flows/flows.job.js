import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { deskhand } from '../../cli/run.js';
import { scratch } from '../../harness/client.js';
import { startSession } from '../desktop/session.js';
import { startDjango } from '../django/app.js';
import { startGitea } from '../gitea/app.js';
import { startAgent } from '../harness/agent.js';
import { readCsv } from '../harness/files.js';
import { issuesFor, recordIssue, workbookOf } from './issues.js';

test('100 issues go from a spreadsheet into Gitea with one command', async () => {
  await using app = await startGitea();
  const agent = await startAgent();
  await recordIssue(agent, app).finally(agent.close);
  const issues = issuesFor(100);
  const args = ['flow', 'run', 'issue', '--rows', await workbookOf(issues, scratch()), '--confirm', '--headless'];
  const { code, all, stdout } = await deskhand(args, { env: { DESKHAND_HOME: agent.home } });
  assert.equal(code, 0, all);
  assert.ok(stdout.length < 1000);
  const added = (await app.issues()).slice(2);
  assert.deepEqual(
    added.map(({ title, body }) => ({ title, body: body.replaceAll('\r\n', '\n') })),
    issues,
  );
});

test("20 totals go from Django's admin into Calc", async () => {
  await using app = await startDjango();
  await using session = await startSession({ files: { 'totals.csv': 'Order,Total\n' } });
  await using server = await session.startServer({ args: ['--headless'] });
  const [first, ...orders] = app.orders().slice(0, 21);
  const onPage = (...steps) => server.ok('browser_exec', { steps });
  const onDesktop = (...steps) => server.ok('desktop_exec', { steps });
  await onPage(
    { op: 'navigate', url: app.url('/admin/') },
    { op: 'fill', label: 'Username', text: app.user.name },
    { op: 'fill', label: 'Password', text: app.user.password, submit: true },
  );
  await onDesktop({ op: 'launch', app: 'LibreOffice Calc', path: session.path('totals.csv') });
  await onDesktop({ op: 'click', text: 'OK' }, { op: 'wait', window: 'totals.csv - ' });
  await onDesktop({ op: 'press', key: 'Down' });

  const from = (await server.ok('flow_list', { recent: true })).json.at(-1).step + 1;
  await server.ok('browser_navigate', { url: app.url('/admin/shop/order/') });
  await server.ok('browser_click', { text: first.reference });
  const [{ value: total }] = (await onPage({ op: 'extract', label: 'Total', as: 'total' })).json.read;
  await onDesktop({ op: 'type', text: `${first.reference}\t${total}\n` });
  await server.ok('flow_save', { name: 'totals', from, inputs: [{ name: 'order', value: first.reference }] });

  const rows = join(session.folder, 'orders.csv');
  writeFileSync(rows, ['Order', ...orders.map(({ reference }) => reference)].join('\n'));
  let { json } = await server.ok('flow_run', { name: 'totals', rows });
  while (json.remaining > 0) ({ json } = await server.ok('flow_run', { name: 'totals', run: json.run }));
  await onDesktop({ op: 'press', key: 'ctrl+s' }, { op: 'press', key: 'Enter' });

  const expected = (some) => some.map(({ reference, total }) => [reference, total]);
  const pairs = (lines, at) => lines.slice(1).map((line) => [line[at], Number(line[at + 1])]);
  assert.deepEqual(pairs(await readCsv(json.results), 1), expected(orders));
  assert.deepEqual(pairs(await readCsv(session.path('totals.csv')), 0), expected([first, ...orders]));
});
