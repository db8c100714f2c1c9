import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { JSONC } from '../../src/cli/install/jsonc.ts';
import { TOML } from '../../src/cli/install/toml.ts';
import { scratch } from '../harness/client.js';
import { deskhand } from './run.js';

const ARGS = `[
  "-y", "deskhand", // from npm
  "serve",
  "/work/a", // the reports
  "--tools", "browser", // no desktop
  // never at work
  "--read-only",
  "/work/b" // last
]`;

test("installing again keeps the comments in args, and serve's folders", async () => {
  for (const [client, format, section, before] of [
    ['cursor', JSONC, 'mcpServers', `{ "mcpServers": { "deskhand": { "command": "npx", "args": ${ARGS} } } }`],
    ['codex', TOML, 'mcp_servers', `[mcp_servers.deskhand]\ncommand = "npx"\nargs = ${ARGS.replaceAll('//', '#')}\n`],
  ]) {
    const path = join(scratch(), 'config');
    writeFileSync(path, before);
    const { code, all } = await deskhand(['install', client, '--config', path, '--tools', 'all']);
    assert.equal(code, 0, all);
    const after = readFileSync(path, 'utf8');
    const { args } = format.read(after)[section].deskhand;
    assert.deepEqual(args.slice(-6), ['serve', '/work/a', '/work/b', '--read-only', '--tools', 'all']);
    for (const comment of ['from npm', 'the reports', 'no desktop', 'never at work', 'last'])
      assert.ok(after.includes(comment), after);
    assert.match(after, /"\/work\/a", (#|\/\/) the reports/);
    assert.match((await deskhand(['install', client, '--config', path, '--tools', 'all'])).all, /up to date/);
  }
});

test('any list is changed into any other, with its comments', () => {
  const word = fc.constantFrom('a', 'b', 'c,', '// d', '# "e"');
  const gap = fc.constantFrom('', ' ', '\n', ' // one, two\n');
  const items = fc.array(fc.tuple(gap, word, gap), { maxLength: 5 });
  const property = fc.property(
    items,
    fc.boolean(),
    gap,
    fc.array(word, { maxLength: 5 }),
    (items, comma, last, wanted) => {
      for (const [format, lead, end, mark] of [
        [JSONC, '{"args": ', '}', '//'],
        [TOML, 'args = ', '', '#'],
      ]) {
        const spaced = (text) => text.replace('//', mark);
        const list = items
          .map(([before, value, after]) => spaced(before) + JSON.stringify(value) + spaced(after))
          .join();
        const before = `${lead}[${list}${comma && list ? ',' : ''}${spaced(last)}]${end}`;
        const after = format.set(before, ['args'], wanted);
        assert.deepEqual(format.read(after).args, wanted);
        assert.equal(after.split('one, two').length, before.split('one, two').length);
      }
    },
  );
  fc.assert(property, { seed: 20270102, numRuns: 500 });
});
