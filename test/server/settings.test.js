import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { readSettings } from '../../src/core/settings/settings.ts';
import { scratch } from '../harness/client.js';
import { startRaw } from '../harness/raw.js';

const read = (argv, env = {}) => readSettings(argv, env).settings;

test('a flag wins over the environment, and a DESKHAND_ name over the other one', () => {
  const env = { DESKHAND_CDP_URL: 'ws://a', NUPHUS_MCP_BROWSER_CDP_URL: 'ws://b' };
  assert.equal(read(['--cdp-url=ws://c?token=x=y'], env).cdpUrl, 'ws://c?token=x=y');
  assert.equal(read([], env).cdpUrl, 'ws://a');
  assert.equal(read([], { ...env, DESKHAND_CDP_URL: '' }).cdpUrl, 'ws://b');
  assert.equal(read(['--confirm-write'], { DESKHAND_CONFIRM: 'off' }).confirm, 'token');
  assert.equal(read(['--confirm', 'ask', '--confirm-write']).confirm, 'ask');
});

test('tool groups replace the default, or add to it after a plus', () => {
  const groups = (given) => [...read(['--tools', given]).tools].sort().join();
  assert.equal(groups('browser'), 'browser');
  assert.equal(groups('Browser, devtools'), 'browser,devtools');
  assert.equal(groups('+profiles'), 'browser,desktop,flows,profiles');
  assert.equal(groups('+profiles,+devtools'), groups('all'));
});

test('lists repeat as flags and split in the environment, and a folder keeps its commas and spaces', () => {
  assert.deepEqual(read(['--block-host', 'a.test', '--block-host', 'b.test,c.test']).blockHost, [
    'a.test',
    'b.test',
    'c.test',
  ]);
  const env = { DESKHAND_ALLOW_PATHS: ['/data/a, b', '~/work'].join(delimiter) };
  assert.deepEqual(read([], env).allowPath, ['/data/a, b', join(homedir(), 'work')]);
});

test('a wrong setting stops the start, and is named', async () => {
  const secrets = join(scratch(), 'secrets.env');
  writeFileSync(secrets, 'A="quoted#value"\nB=plain # a comment#\nPIN=12#34\n');
  const cases = [
    [{ args: ['--secrets', secrets] }, /the # in PIN .* quote the value/],
    [{ args: ['--confirm', 'never'] }, /--confirm: expected one of token, ask, off, got "never"/],
    [{ args: ['--tools', 'browsr'] }, /--tools: expected all, or a list of/],
    [{ args: ['--read-onyl'] }, /--read-onyl/],
    [{ args: ['--allow-path'] }, /--allow-path needs a value/],
    [{ args: ['--secrets', '/no/such/file'] }, /secrets file \/no\/such\/file/],
    [{ env: { DESKHAND_READ_ONLY: 'maybe' } }, /DESKHAND_READ_ONLY: expected true or false/],
  ];
  for (const [options, pattern] of cases) {
    const server = startRaw(options);
    assert.notEqual(await server.exited, 0);
    assert.match(server.stderr(), pattern);
  }
});
