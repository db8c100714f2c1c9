import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { COMMAND, startServer, until } from '../harness/client.js';
import { startSite } from '../harness/site.js';

function shown(home, ...args) {
  return execFileSync(COMMAND[0], [...COMMAND.slice(1), 'log', '--home', home, ...args], { encoding: 'utf8' });
}
const entries = (home, ...args) =>
  shown(home, '--json', ...args)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('each write is recorded with its target and outcome, and no typed text is', async () => {
  await using site = await startSite();
  await using server = await startServer();
  const url = site.page('<textarea aria-label=Note></textarea><div contenteditable id=d>x</div><button>Send</button>');
  await server.ok('browser_navigate', { url: `${url}?token=dandelion` });
  await server.ok('browser_type', { selector: 'textarea', text: 'dandelion' });
  await server.ok('browser_exec', {
    steps: [
      { op: 'fill', selector: '#d', text: 'dandelion' },
      { op: 'click', selector: '#d' },
    ],
  });
  await server.ok('browser_evaluate', { script: '"dandelion"' });
  await server.ok('browser_cookies_set', { name: 'id', value: 'dandelion' });
  await server.ok('browser_snapshot');
  await server.call('browser_click', { selector: 'button' });
  await server.fails('browser_click', { selector: '#none' }, /#none/);
  await server.ok('browser_click', { selector: 'button' });

  const log = entries(server.home);
  assert.deepEqual(
    log.map(({ tool, outcome }) => `${tool.replace('browser_', '')} ${outcome}`),
    [
      'navigate done',
      'type done',
      'exec done',
      'evaluate done',
      'cookies_set done',
      'click unconfirmed',
      'click not_found',
      'click done',
    ],
  );
  assert.ok(log.every(({ time }) => Math.abs(Date.parse(time) - Date.now()) < 600_000));
  assert.match(shown(server.home, '--last', '1'), /^\S+ +browser_click +done .*"Send".*127\.0\.0\.1.*\n$/);
  assert.doesNotMatch(readFileSync(join(server.home, 'log.jsonl'), 'utf8'), /dandelion/);
});

test('the log is capped at two files, and survives a line that was cut short', async () => {
  await using server = await startServer();
  const line = `${JSON.stringify({ time: 'then', tool: 'old', target: 'x'.repeat(900), outcome: 'done' })}\n`;
  const file = join(server.home, 'log.jsonl');
  for (let round = 0; round < 3; round++) {
    writeFileSync(file, line.repeat(Math.ceil(5_000_000 / line.length)));
    await server.call('browser_back');
  }
  assert.deepEqual(readdirSync(server.home).sort(), ['log.1.jsonl', 'log.jsonl']);
  assert.ok(statSync(file).size < 200);
  appendFileSync(file, '{"time":"20');
  await server.call('browser_forward');
  assert.deepEqual(
    entries(server.home, '--last', '3').map(({ tool }) => tool),
    ['old', 'browser_back', 'browser_forward'],
  );
});

test('a write is listed even if the server is killed while it runs', async () => {
  await using site = await startSite({ '/order': () => {} });
  await using server = await startServer();
  const running = server.call('browser_navigate', { url: site.url('/order'), confirm: true });
  await until(() => site.requests.includes('/order'));
  process.kill(server.pid, 'SIGKILL');
  await assert.rejects(running);
  const [{ tool, target, outcome }, more] = entries(server.home);
  assert.deepEqual([tool, target, more], ['browser_navigate', site.url(''), undefined]);
  assert.match(outcome, /^unconfirmed/);
});
