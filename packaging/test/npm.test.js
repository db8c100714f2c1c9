import assert from 'node:assert/strict';
import { cpSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { deskhand } from '../../test/cli/run.js';
import { scratch } from '../../test/harness/client.js';
import { firstUse, HOST, ROOT, released, run, SHELL_ENV, smoke, untar, VERSION } from './first-use.js';

let archive;
before(async () => {
  const folder = scratch();
  await run(ROOT, 'npm', 'pack', '--pack-destination', folder);
  archive = join(folder, `deskhand-${VERSION}.tgz`);
});

async function install(...args) {
  const folder = scratch();
  writeFileSync(join(folder, 'package.json'), '{}');
  await run(folder, 'npm', 'install', '--prefer-offline', ...args);
  return { folder, command: [join(folder, 'node_modules/.bin/deskhand')] };
}

test('the packed package works with install scripts off, and holds the native files of one system', async () => {
  const { folder, command } = await install('--ignore-scripts', archive);
  await firstUse(command);
  const bindings = globSync('node_modules/deskhand/**/*.node', { cwd: folder });
  assert.equal(bindings.length, 1);
  assert.ok(bindings[0].includes(`/${process.platform}/${process.arch}/`));
  assert.match((await deskhand(['licenses'], { command })).stdout, /^zod .*MIT.*$/m);
});

test("through npx it runs, and an entry that it installs outlives npx's cache", async () => {
  const home = scratch();
  const cache = scratch();
  const env = { ...SHELL_ENV, npm_config_cache: cache };
  const npx = ['npx', '--yes', '--package', archive, 'deskhand'];
  await smoke(npx, env);
  const config = join(home, 'mcp.json');
  const { code, all } = await deskhand(['install', 'cursor', '--config', config, '--home', home], {
    command: npx,
    env,
  });
  assert.equal(code, 0, all);
  rmSync(cache, { recursive: true });
  const { command, args } = JSON.parse(readFileSync(config, 'utf8')).mcpServers.deskhand;
  await firstUse([command, ...args]);
});

test('it installs from a git URL', async () => {
  const repository = scratch();
  const isSource = (path) => path === ROOT || !/^(node_modules|dist|release|\.git|\.peers)$/.test(basename(path));
  cpSync(ROOT, repository, { recursive: true, filter: isSource });
  await run(repository, 'git', 'init');
  await run(repository, 'git', 'add', '.');
  await run(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Test');
  await firstUse((await install('--allow-git=all', `git+${pathToFileURL(repository)}`)).command);
});

test("the registry's package starts the package for this system, and names it when it is missing", async () => {
  const front = await untar(released(`deskhand-${VERSION}.tgz`));
  const command = [process.execPath, join(front, 'deskhand.cjs')];
  assert.match((await deskhand([], { command })).stderr, new RegExp(`deskhand-${HOST} is not installed`));

  const own = join(front, 'node_modules', `deskhand-${HOST}`);
  mkdirSync(own, { recursive: true });
  await untar(released(`deskhand-${HOST}-${VERSION}.tgz`), own);
  const { os, cpu } = JSON.parse(readFileSync(join(own, 'package.json'), 'utf8'));
  assert.deepEqual([os, cpu], [[process.platform], [process.arch]]);
  await smoke(command);
});
