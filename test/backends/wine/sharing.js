// Runs under Wine: the named pipe between clients, and the hand-over of a browser's pipes to a host.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch, startServer, until } from '../../harness/client.js';

test('two clients share a browser over a named pipe, and one outlasts the other', async () => {
  const { BRIDGE_BROWSER } = process.env;
  const env = { BRIDGE_BROWSER, BRIDGE_NODE: process.execPath, BRIDGE_SCRIPT: join(import.meta.dirname, 'bridge.js') };
  const options = { home: scratch(), env, args: ['--tools', 'browser', '--browser-path', 'C:\\browser.exe'] };
  const lock = join(options.home, 'locks/default.lock');
  const titles = async (client) => (await client.ok('browser_list_tabs')).json.map(({ title }) => title);
  await using first = await startServer(options);
  await using second = await startServer(options);
  await first.ok('browser_navigate', { url: 'data:text/html,<title>First</title>' });
  const { all } = await second.ok('browser_navigate', { url: 'data:text/html,<title>Second</title>' });
  assert.doesNotMatch(all, /temporary/);
  assert.match(JSON.parse(readFileSync(`${lock}.address`, 'utf8')).path, /^\\\\\.\\pipe\\deskhand-/);
  assert.deepEqual([await titles(first), await titles(second)], [['First'], ['Second']]);
  process.kill(first.pid);
  assert.equal((await second.ok('browser_evaluate', { script: 'document.title' })).json, 'Second');
  await second.close();
  await until(() => !existsSync(lock), 'the host to end');
});
