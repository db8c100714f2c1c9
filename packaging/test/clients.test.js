import assert from 'node:assert/strict';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { test } from 'node:test';
import { getMcpConfigForManifest } from '@anthropic-ai/mcpb';
import { deskhand } from '../../test/cli/run.js';
import { COMMAND, scratch, startServer } from '../../test/harness/client.js';
import { HOST, ROOT, released, run, VERSION } from './first-use.js';

const tool = (name) => join(ROOT, 'packaging/node_modules/.bin', name);

test('the Claude Desktop bundle is valid, asks for folders, and starts with them allowed', async () => {
  const extensionPath = join(scratch(), 'Claude Extensions');
  await run(ROOT, tool('mcpb'), 'unpack', released(`deskhand-${HOST}.mcpb`), extensionPath);
  assert.match(await run(extensionPath, tool('mcpb'), 'validate', 'manifest.json'), /passes/);
  // As Claude Desktop on macOS leaves it.
  chmodSync(join(extensionPath, 'deskhand'), 0o600);
  const manifest = JSON.parse(readFileSync(join(extensionPath, 'manifest.json'), 'utf8'));
  const configFor = (userConfig) =>
    getMcpConfigForManifest({ manifest, extensionPath, systemDirs: {}, userConfig, pathSeparator: sep });
  assert.equal(await configFor({}), undefined);

  const folders = [scratch(), scratch()];
  const { command, args, env } = await configFor({ folders });
  await using server = await startServer({ command: [command, ...args], env: { ...env, PATH: '', TMPDIR: scratch() } });
  const [allowed, other] = [folders[1], scratch()].map((folder) => join(folder, 'notes.png'));
  for (const path of [allowed, other]) writeFileSync(path, 'not a picture');
  await server.fails('desktop_perceive', { path: other }, /outside the allowed folders/);
  assert.doesNotMatch((await server.call('desktop_perceive', { path: allowed })).text, /outside the allowed/);
});

test('server.json describes this version, with settings that exist', async () => {
  const { name, description, version, packages } = JSON.parse(readFileSync(released('server.json'), 'utf8'));
  assert.match(name, /^[a-zA-Z0-9.-]+\/[a-zA-Z0-9._-]+$/);
  assert.ok(description.length <= 100);
  assert.deepEqual([version, packages[0].version], [VERSION, VERSION]);
  const front = await run(ROOT, 'tar', 'xzOf', released(`deskhand-${VERSION}.tgz`), 'package/package.json');
  assert.equal(JSON.parse(front).mcpName, name);
  const { stdout: help } = await deskhand(['--help']);
  for (const { name } of [...packages[0].packageArguments, ...packages[0].environmentVariables]) {
    assert.ok(help.includes(name), name);
  }
});

test('the MCP Inspector lists the tools and calls one', async () => {
  const inspect = async (...args) => {
    const { stdout, all } = await deskhand(['--cli', ...COMMAND, '--method', ...args], {
      command: [tool('mcp-inspector')],
    });
    assert.ok(stdout.startsWith('{'), all);
    return JSON.parse(stdout);
  };
  assert.equal((await inspect('tools/list')).tools.length, 45);
  const result = await inspect(
    'tools/call',
    '--tool-name',
    'browser_evaluate',
    '--tool-arg',
    'script=6*7',
    'confirm=true',
  );
  assert.match(result.content[0].text, /42/);
});
