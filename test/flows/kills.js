// Kills `deskhand flow run` at seeded moments, gives the same command again, and counts what the application received.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { COMMAND, startServer, until } from '../harness/client.js';
import { seeded } from '../soak/random.js';
import { invoiceRows, recordInvoice, startOffice } from './office.js';

export async function killRuns(kills, seed) {
  const random = seeded(seed);
  await using office = await startOffice();
  const server = await startServer({ args: ['--headless'] });
  await recordInvoice(server, office);
  await server.close();
  office.delay = 30;
  const count = kills * 3;
  const rows = invoiceRows(count);
  const start = () =>
    spawn(
      COMMAND[0],
      [...COMMAND.slice(1), 'flow', 'run', 'invoice', '--rows', rows, '--confirm', '--json', '--headless'],
      {
        env: { ...process.env, DESKHAND_HOME: server.home },
      },
    );
  let killed = 0;
  for (; killed < kills && office.invoices.length < count - 10; killed++) {
    const seen = office.site.requests.length;
    const command = start();
    const exited = once(command, 'exit');
    await until(() => office.site.requests.length > seen || command.exitCode !== null, 'the run to begin');
    await pause(random.below(300));
    command.kill(random.below(5) > 0 ? 'SIGKILL' : 'SIGTERM');
    await exited;
  }
  const last = start();
  const [output, errors] = await Promise.all([text(last.stdout), text(last.stderr)]);
  assert.match(output, /^\{/, errors);
  const summary = JSON.parse(output);
  const results = readFileSync(summary.results, 'utf8').trim().split(/\r?\n/).slice(1);
  assert.deepEqual([results.length, summary.remaining], [count, 0]);
  for (const [, customer, , outcome] of results.map((line) => line.split(','))) {
    const received = office.invoices.filter((invoice) => invoice.customer === customer).length;
    assert.ok(
      outcome === 'done' ? received === 1 : outcome === 'unconfirmed' && received <= 1,
      `${customer}: ${outcome}, received ${received}`,
    );
  }
  assert.ok(summary.failed <= killed);
  return { killed, received: office.invoices.length, ...summary };
}
