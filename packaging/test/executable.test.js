import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { deskhand } from '../../test/cli/run.js';
import { scratch, startServer } from '../../test/harness/client.js';
import { firstUse, HOST, released } from './first-use.js';

const command = [join(scratch(), 'deskhand')];
fs.copyFileSync(released(`deskhand-${HOST}`), command[0]);

const unpacked = (home, pattern) => fs.globSync(join(home, 'runtime/*', pattern));

/** `doctor` loads the picture library, the worker, the runtime and the models. */
async function readsText(home) {
  const { stdout } = await deskhand(['doctor', '--json', '--tools', 'desktop', '--home', home], {
    command,
    env: { PATH: '' },
  });
  return JSON.parse(stdout).find(({ check }) => check === 'models');
}

test('alone in a folder, it does everything', () => firstUse(command));

test('it unpacks nothing to start and list its tools', async () => {
  await using server = await startServer({ command, env: { PATH: '', NODE_OPTIONS: '--require /missing.js' } });
  assert.ok((await server.client.listTools()).tools.length > 0);
  assert.deepEqual(fs.readdirSync(server.home), []);
});

test('servers that start together unpack into one private folder, once', async () => {
  const home = scratch();
  for (const { verdict, detail } of await Promise.all([home, home, home].map(readsText)))
    assert.equal(verdict, 'ok', detail);
  assert.deepEqual(unpacked(home, '**/*.tmp'), []);
  assert.equal(fs.statSync(join(home, 'runtime')).mode & 0o777, 0o700);
  const [model, ...others] = unpacked(home, 'models/det.onnx');
  assert.deepEqual(others, []);
  const { ino } = fs.statSync(model);
  await readsText(home);
  assert.equal(fs.statSync(model).ino, ino);

  await using server = await startServer({ command, home, args: ['--allow-path', home] });
  await server.fails('desktop_perceive', { path: model }, /no tool can reach it/);
});

test('a file that was changed or cut off is replaced before it is loaded, and an old version is removed', async () => {
  const home = scratch();
  await readsText(home);
  const [worker] = unpacked(home, 'perception.worker.cjs');
  fs.writeFileSync(worker, 'process.exit(9);'.padEnd(fs.statSync(worker).size));
  fs.truncateSync(unpacked(home, '**/onnxruntime_binding.node')[0], 1000);
  const old = join(home, 'runtime', '0123456789abcdef');
  fs.mkdirSync(old);
  fs.utimesSync(old, 0, 0);
  const { verdict, detail } = await readsText(home);
  assert.equal(verdict, 'ok', detail);
  assert.equal(fs.existsSync(old), false);
});

test('it loads nothing from a folder that others can write', async () => {
  const home = scratch();
  fs.mkdirSync(join(home, 'runtime'));
  fs.chmodSync(join(home, 'runtime'), 0o777);
  assert.match((await readsText(home)).detail, /others can write/);
});

test('it carries the licences of Node, the native libraries and the models', async () => {
  const { stdout } = await deskhand(['licenses'], { command });
  for (const title of [/^Node\.js \d/m, /^sharp /m, /libvips/, /^ONNX Runtime/m, /^PaddleOCR/m])
    assert.match(stdout, title);
});
