import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { CLIENTS } from '../../src/cli/install/clients.ts';
import { TOML } from '../../src/cli/install/toml.ts';
import { scratch, startServer } from '../harness/client.js';
import { deskhand } from './run.js';

const readToml = (text) => getStaticTOMLValue(parseTOML(text));
const readJsonc = (text) => parseJsonc(text, [], { allowTrailingComma: true });
const FILES = {
  'claude-desktop': ['.config/Claude/claude_desktop_config.json', 'mcpServers', JSON.parse],
  'claude-code': ['.claude.json', 'mcpServers', JSON.parse],
  cursor: ['.cursor/mcp.json', 'mcpServers', JSON.parse],
  vscode: ['.config/Code/User/mcp.json', 'servers', JSON.parse],
  codex: ['.codex/config.toml', 'mcp_servers', readToml],
  windsurf: ['.codeium/windsurf/mcp_config.json', 'mcpServers', JSON.parse],
};

async function install(client, before, args = [], { home = scratch(), env } = {}) {
  const path = join(home, FILES[client][0]);
  if (before !== undefined) {
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, before);
  }
  const result = await deskhand(['install', client, ...args], { home, env: { DISPLAY: ':77', ...env } });
  const backups = fs.globSync(`${path}.*`).map((backup) => fs.readFileSync(backup, 'utf8'));
  return { ...result, path, backups, after: fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : undefined };
}

for (const [client, [, section, read]] of Object.entries(FILES)) {
  test(`${client} gets an entry that starts the server`, async () => {
    const home = scratch();
    const folder = join(home, 'my "files", é');
    fs.mkdirSync(folder);
    const { code, all, after } = await install(client, undefined, ['--allow-path', 'my "files", é'], { home });
    assert.equal(code, 0, all);
    const { command, args, env } = read(after)[section].deskhand;
    assert.ok(isAbsolute(command));
    assert.deepEqual(args.slice(-2), ['--allow-path', folder]);
    assert.equal(env.DISPLAY, ':77');
    await using server = await startServer({ command: [command, ...args], env: { PATH: '' } });
    assert.equal(server.client.getServerVersion().name, 'deskhand');
  });
}

test('comments, line ends, a byte-order mark and other servers stay, and the old file is kept', async () => {
  const lines = [
    '\uFEFF// mine',
    '{',
    '\t"servers": {',
    '\t\t/* first */',
    '\t\t"a": { "command": "x" }, // why',
    '\t},',
    '}',
    '',
  ];
  const before = lines.join('\r\n');
  const { after, backups } = await install('vscode', before);
  assert.deepEqual(
    after.split('\r\n').filter((line) => lines.includes(line) && line !== '\t\t},'),
    lines,
  );
  assert.doesNotMatch(after, /[^\r]\n|^ /m);
  assert.equal(readJsonc(after.slice(1)).servers.deskhand.type, 'stdio');
  assert.deepEqual(backups, [before]);
});

test('an empty file, one with only a comment and one on a single line are filled in', async () => {
  for (const before of ['', ' \n', '// nothing yet', '{}', '{"mcpServers":{},"theme":"dark"}']) {
    const { after, all } = await install('cursor', before);
    assert.ok(readJsonc(after).mcpServers?.deskhand.command, all);
    assert.equal(readJsonc(after).theme, readJsonc(before)?.theme);
    assert.equal(after.includes('// nothing yet'), before.includes('//'));
  }
});

test("a second install keeps the person's own keys and flags, and a third changes nothing", async () => {
  const before = `{ "mcpServers": { "deskhand": {
    // no writes at work
    "command": "npx", "args": ["-y", "deskhand", "--read-only", "--tools=browser"], "disabled": false,
    "env": { "DESKHAND_VISION_API_KEY": "k", "DISPLAY": ":0" } } } }`;
  const { after, home } = await install('cursor', before, ['--tools', 'all']);
  const { args, env, disabled } = readJsonc(after).mcpServers.deskhand;
  assert.deepEqual(args.slice(-3), ['--read-only', '--tools', 'all']);
  assert.ok(!args.includes('-y'));
  assert.deepEqual([{ ...env }, disabled], [{ DESKHAND_VISION_API_KEY: 'k', DISPLAY: ':77' }, false]);
  assert.match(after, /no writes at work/);
  const again = await install('cursor', undefined, [], { home });
  assert.deepEqual([again.after, again.backups.length], [after, 1]);
});

test('a file that cannot be understood is named and left alone', async () => {
  const cases = [
    ['cursor', '{\n"a": 1\n"b": 2}', /line 3: comma expected/],
    ['cursor', '[]', /the file does not hold keys/],
    ['cursor', '{"mcpServers": []}', /"mcpServers" does not hold keys/],
    ['cursor', '{"mcpServers": {}, "mcpServers": {}}', /twice/],
    ['cursor', Buffer.from('\uFEFF{}', 'utf16le'), /utf-8/],
    ['codex', 'model = "a"\nmodel = "b"\n', /line 2/],
  ];
  for (const [client, before, cause] of cases) {
    const { code, stderr, path, backups } = await install(client, before);
    assert.equal(code, 2);
    assert.match(stderr, cause);
    assert.ok(stderr.includes(path));
    assert.deepEqual([fs.readFileSync(path), backups], [Buffer.from(before), []]);
  }
});

test('a linked file stays a link, with its permissions', async () => {
  const home = scratch();
  const real = join(scratch(), 'dotfile.json');
  fs.writeFileSync(real, '{}', { mode: 0o640 });
  fs.symlinkSync(real, join(home, '.claude.json'));
  const { path } = await install('claude-code', undefined, [], { home });
  assert.ok(fs.lstatSync(path).isSymbolicLink());
  assert.match(fs.readFileSync(real, 'utf8'), /deskhand/);
  assert.equal(fs.statSync(real).mode & 0o777, 0o640);
});

test('--print writes nothing, and no key from the environment', async () => {
  const env = { DESKHAND_VISION_API_KEY: 'sk-private' };
  const { stdout, all, home } = await install('claude-desktop', undefined, ['--print'], { env });
  assert.ok(JSON.parse(stdout).mcpServers.deskhand.command);
  assert.doesNotMatch(all, /sk-private/);
  assert.deepEqual(fs.readdirSync(home), []);
});

test('an unknown client or a missing folder is refused', async () => {
  assert.match((await deskhand(['install', 'emacs'])).stderr, /Unknown client: emacs\nChoose one of claude-desktop/);
  const { stderr, after } = await install('cursor', undefined, ['--allow-path', 'typo']);
  assert.match(stderr, /there is no folder .*typo/);
  assert.equal(after, undefined);
});

test('TOML is edited in the style in which it was written', () => {
  const styles = [
    '',
    '[mcp_servers.other] # c\ncommand = "x"',
    '[mcp_servers]\nother = { command = "x" } # c',
    '[mcp_servers]\ndeskhand = { command = "old" } # c',
    '[mcp_servers]\ndeskhand.command = "old" # c\nother.command = "x"',
    '[mcp_servers."deskhand"] # c\nargs = [\n "a",\n]\nenv = {}',
    '[mcp_servers.deskhand.env]\nKEY = "k" # c',
    '[mcp_servers.deskhand]\n# c\n[mcp_servers.deskhand.env]\nDISPLAY = ":0"',
    'mcp_servers = { other = { command = "x" } } # c',
    'mcp_servers.other.command = "x" # c',
    'mcp_servers.deskhand.command = "old" # c',
  ];
  const head = fc.constantFrom('', '# top\n', 'note = """\n[mcp_servers.deskhand]\n"""\n');
  const tail = fc.constantFrom('', '\n', '\n[[profiles]]\nname = "p"\n');
  const text = fc.string({ unit: 'grapheme' });
  const edit = fc.property(head, fc.constantFrom(...styles), tail, fc.constantFrom('\n', '\r\n'), text, (...drawn) => {
    const [eol, word] = drawn.slice(3);
    const before = drawn.slice(0, 3).join('').replaceAll('\n', eol);
    const entry = { command: word, args: [word], env: { DISPLAY: word } };
    const after = TOML.set(before, ['mcp_servers', 'deskhand'], entry);
    const old = readToml(before);
    const merged = { ...entry, env: { ...old.mcp_servers?.deskhand?.env, ...entry.env } };
    assert.deepEqual(readToml(after), { ...old, mcp_servers: { ...old.mcp_servers, deskhand: merged } });
    for (const comment of before.match(/# \w+/g) ?? []) assert.ok(after.includes(comment));
  });
  fc.assert(edit, { seed: 8, numRuns: 500 });
});

test('each system has its own places, and a packaged Claude Desktop its private one', () => {
  const home = scratch();
  const file = (client, platform, env = {}) => CLIENTS[client].file({ platform, home, env }).replace(home, '~');
  assert.equal(file('claude-desktop', 'darwin'), '~/Library/Application Support/Claude/claude_desktop_config.json');
  assert.equal(file('vscode', 'win32', { APPDATA: '/roaming' }), '/roaming/Code/User/mcp.json');
  assert.equal(file('codex', 'linux', { CODEX_HOME: '/codex' }), '/codex/config.toml');
  assert.equal(file('claude-desktop', 'win32'), '~/AppData/Roaming/Claude/claude_desktop_config.json');
  const packaged = 'AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude';
  fs.mkdirSync(join(home, packaged), { recursive: true });
  assert.equal(file('claude-desktop', 'win32'), `~/${packaged}/claude_desktop_config.json`);
});
