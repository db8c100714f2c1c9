import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { COMMAND, refOf, scratch, until } from '../harness/client.js';
import { startSite } from '../harness/site.js';
import { deskhand } from './run.js';

const site = await startSite();
after(() => site.close());

test('a write does nothing without --confirm, under --read-only, or where nobody can be asked', async () => {
  const url = site.page('<h1>Gated</h1>');
  const refusals = [
    [[], /confirm/],
    [['--confirm', 'false'], /confirm/],
    [['--confirm', '--read-only'], /--read-only/],
    [['--confirm', 'ask'], /the person must agree/],
  ];
  for (const [flags, cause] of refusals) {
    const { code, stderr } = await deskhand(['call', 'browser_navigate', '--url', url, ...flags], { input: 'y\n' });
    assert.equal(code, 1);
    assert.match(stderr, cause);
  }
  assert.ok(!site.requests.includes(new URL(url).pathname));
  const { code, stdout } = await deskhand(['call', 'browser_navigate', '--confirm', `--url=${url}`]);
  assert.equal(code, 0);
  assert.match(stdout, /Gated/);
});

test('a sequence shares its tabs, takes words and JSON as Windows saves them, and stops at a failure', async () => {
  const typed = `C:\\new "it's" --é`;
  const lines = [
    '\uFEFF# a comment',
    `browser_navigate --url ${site.page('<input aria-label="Name">')}`,
    '',
    `browser_type --selector input --text "C:\\new \\"it's\\" --é"`,
    JSON.stringify({ name: 'browser_evaluate', arguments: { script: 'document.querySelector("input").value' } }),
    'browser_click --selektor input',
    'browser_list_tabs',
  ];
  const { code, stdout } = await deskhand(['call', '--confirm', '--json'], { input: lines.join('\r\n') });
  const results = stdout.trim().split('\n').map(JSON.parse);
  assert.deepEqual([code, results.length], [1, 4]);
  assert.equal(JSON.parse(results[2].content[0].text), typed);
  assert.match(results[3].content[0].text, /^Line 6: browser_click has no parameter --selektor/);
});

test('a program can take a ref from one answer into the next call, and a picture becomes a file', async () => {
  const child = spawn(COMMAND[0], [...COMMAND.slice(1), 'call', '--home', scratch(), '--headless']);
  let printed = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      printed += chunk;
    });
  }
  child.stdin.write(
    `browser_navigate --confirm --url ${site.page(`<button onclick="this.after('Paid')">Pay</button>`)}\n`,
  );
  await until(() => printed.includes('"Pay"'));
  child.stdin.end(`browser_click --ref ${refOf(printed, '"Pay"')} --confirm\nbrowser_screenshot\n`);
  assert.deepEqual(await once(child, 'close'), [0, null], printed);
  assert.match(printed, /Paid/);
  assert.ok(readFileSync(/^.*picture-.*$/m.exec(printed)[0]).length > 100);
});

test('bad lines name their number and cause, and --keep-going goes on', async () => {
  const input = [
    '{"name":',
    'browser_type --text "open',
    'no_such_tool',
    'browser_press --key',
    '{"name":"a","url":"b"}',
  ];
  const { code, stderr } = await deskhand(['call', '--keep-going'], { input: input.join('\n') });
  assert.equal(code, 1);
  const causes = [
    'This is not valid JSON',
    'A quote is not closed',
    'Unknown tool',
    '--key needs a value',
    'Expected an object',
  ];
  for (const [index, cause] of causes.entries()) assert.ok(stderr.includes(`Line ${index + 1}: ${cause}`), stderr);
});

test('a group that the person turned off stays off', async () => {
  assert.equal((await deskhand(['call', 'profiles_list'])).stdout, '[]\n');
  assert.match((await deskhand(['--tools', 'browser', 'call', 'profiles_list'])).stderr, /group, which is off/);
});
