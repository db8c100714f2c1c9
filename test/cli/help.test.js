import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import manifest from '../../package.json' with { type: 'json' };
import { scratch, startServer } from '../harness/client.js';
import { deskhand } from './run.js';

test('--version and --help answer, for each command too', async () => {
  assert.equal((await deskhand(['--version'])).stdout, `${manifest.version}\n`);
  const { stdout } = await deskhand(['--help']);
  assert.match(stdout, /--allow-path .*A folder/);
  const commands = stdout
    .split('Commands:\n')[1]
    .split('\n\n')[0]
    .match(/(?<=^ {2})\w+/gm);
  assert.ok(commands.includes('doctor'));
  for (const command of commands) {
    const { code, stdout } = await deskhand([command, '--help']);
    assert.equal(code, 0, command);
    assert.match(stdout, /Usage/);
  }
});

test('an unknown command or flag is named, and starts no server', async () => {
  const cases = [
    [['instal'], /Unknown command: instal/],
    [['--readonly'], /Unknown flag: --readonly/],
    [['--vision-api-key=sk-private'], /Unknown flag: --vision-api-key\n/],
    [['tools', '--jsn'], /--jsn/],
  ];
  for (const [args, cause] of cases) {
    const { code, stdout, stderr } = await deskhand(args);
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, cause);
  }
});

test('tools shows what a client gets', async () => {
  await using server = await startServer({ args: ['--read-only'] });
  const { tools } = await server.client.listTools();
  assert.deepEqual(JSON.parse((await deskhand(['tools', '--json', '--read-only'])).stdout), tools);
  assert.match((await deskhand(['tools'])).stdout, /W browser_click/);
  assert.match((await deskhand(['tools', 'browser_navigate'])).stdout, /--url +string, required/);
  assert.match((await deskhand(['call', 'browser_navigate', '--help'])).stdout, /--url +string, required/);
});

test('an old Node is told so in one line', async () => {
  const old = join(scratch(), 'old.cjs');
  writeFileSync(old, "Object.defineProperty(process.versions, 'node', { value: '22.11.0' });");
  const command = [process.execPath, '--require', old, resolve(import.meta.dirname, '../../dist/deskhand.cjs')];
  const { code, all } = await deskhand(['--version'], { command });
  assert.equal(code, 1);
  assert.match(all, /^deskhand needs Node 22\.12 or later.*\n$/);
});
