// The harness's loader finds a profile's plugins through Node's internals, so this needs --expose-internals.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { boot, initProfile, loadProfile } from '@deepseek-ai/dsh-app-boot';
import { scratch, until } from '../../test/harness/client.js';
import { startSite } from '../../test/harness/site.js';
import { HOST, ROOT, released, untar, VERSION } from './first-use.js';

const BASE = ['system-prompt', 'tools'].map((id) => ({ id, name: `@deepseek-ai/dsh-${id}` }));

/** A harness home whose profile has the released plugin as its one bundle, as `dsh plugin add` leaves it. */
async function newHome() {
  const home = scratch();
  const plugin = join(home, 'profiles/test/node_modules/dsh-deskhand');
  fs.mkdirSync(plugin, { recursive: true });
  await untar(released(`dsh-deskhand-${HOST}-${VERSION}.tgz`), plugin);
  fs.symlinkSync(join(ROOT, 'packaging/node_modules'), join(home, 'profiles/node_modules'));
  initProfile(join(home, 'profiles/test'), ['dsh-deskhand']);
  fs.writeFileSync(join(home, 'profiles/test/cordis.yml'), JSON.stringify(BASE));
  return { home, plugin, installs: () => fs.globSync(join(home, 'deskhand/*')) };
}

async function startHarness({ home }, config) {
  Object.assign(process.env, { DSH_HOME: home, DESKHAND_HOME: scratch(), DESKHAND_HEADLESS: '1' });
  const { dir, layers } = loadProfile('dsh', 'test', join(ROOT, 'packaging/package.json'), home);
  const patches = [...layers.flatMap((layer) => layer.patches), ...(config ? [{ id: 'deskhand', config }] : [])];
  const ctx = await boot('dsh', join(dir, 'cordis.yml'), patches);
  const call = (name, args = {}) =>
    ctx.tools.execute({ callId: randomUUID(), name, arguments: args, signal: new AbortController().signal });
  return {
    call,
    names: () => ctx.tools.schemas().map(({ name }) => name),
    echo: async (args) => JSON.parse((await call('mcp__deskhand__echo', args)).content[0].text),
    [Symbol.asyncDispose]: () => ctx.fiber.dispose(),
  };
}

function echoCommand(name) {
  const path = join(scratch(), name);
  const script = join(import.meta.dirname, 'echo-server.js');
  fs.writeFileSync(path, `#!/bin/sh\nexec '${process.execPath}' '${script}' "$@"\n`, { mode: 0o755 });
  return path;
}

test('with no configuration it installs its own server once, and gates writes', async () => {
  const home = await newHome();
  await using site = await startSite();
  const url = site.page('<h1>From the harness</h1>');
  {
    await using harness = await startHarness(home);
    assert.equal(harness.names().length, 45);
    assert.equal((await harness.call('mcp__deskhand__browser_navigate', { url })).isError, true);
    assert.deepEqual(site.requests, []);
    const { content } = await harness.call('mcp__deskhand__browser_navigate', { url, confirm: true });
    assert.match(content[0].text, /From the harness/);
  }
  fs.rmSync(join(home.plugin, 'server.tgz'));
  await using harness = await startHarness(home, { serverName: 'hand' });
  assert.ok(harness.names().includes('mcp__hand__browser_click'));
  assert.equal(home.installs().length, 1);
});

test('a custom command runs as given, in one process, with arguments and settings passed on', async () => {
  const home = await newHome();
  Object.assign(process.env, {
    DESKHAND_VISION_API_KEY: 'host key',
    NUPHUS_MCP_VISION_MODEL: 'host',
    OTHER_TOKEN: 't',
  });
  const config = { command: echoCommand('工具 desk hand'), env: { NUPHUS_MCP_VISION_MODEL: 'own' } };
  await using harness = await startHarness(home, config);
  const args = { activate: false, text: '', region: { x: 0 }, keys: ['é'] };
  const { args: seen, argv, env, pid } = await harness.echo(args);
  assert.deepEqual([seen, argv], [args, ['--confirm-write']]);
  assert.deepEqual(
    [env.DESKHAND_VISION_API_KEY, env.NUPHUS_MCP_VISION_MODEL, env.OTHER_TOKEN],
    ['host key', 'own', undefined],
  );
  assert.equal((await harness.echo()).pid, pid);
});

test('a call that timed out or lost its server is not sent again', async () => {
  await using harness = await startHarness(await newHome(), { command: echoCommand('echo'), toolCallTimeoutMs: 3000 });
  const log = join(scratch(), 'calls');
  for (const fault of ['hang', 'crash'])
    assert.equal((await harness.call('mcp__deskhand__echo', { log, fault })).isError, true);
  await until(() => harness.echo().catch(() => undefined), 'the server to be back');
  assert.equal(fs.readFileSync(log, 'utf8'), 'hang\ncrash\n');
});

test('nothing is installed for a custom command, without autoInstall, or from another archive', async () => {
  const home = await newHome();
  const startsEmpty = async (config) => {
    await using harness = await startHarness(home, config);
    assert.deepEqual([harness.names(), home.installs()], [[], []]);
  };
  await startsEmpty({ command: join(scratch(), 'deskhand') });
  await startsEmpty({ autoInstall: false });
  await assert.rejects(startHarness(home, { autoInstall: 'false' }), /autoInstall/);
  fs.appendFileSync(join(home.plugin, 'server.tgz'), '\0');
  await startsEmpty({});
});

test('a deskhand on the PATH is used as it is', async () => {
  const home = await newHome();
  const PATH = [join(echoCommand('deskhand'), '..'), process.env.PATH].join(delimiter);
  await using harness = await startHarness(home, { env: { PATH } });
  assert.deepEqual([harness.names(), home.installs()], [['mcp__deskhand__echo'], []]);
});
