import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { parseSecrets } from '../../src/policy/secrets-file.ts';
import { scratch } from '../harness/client.js';
import { startRaw } from '../harness/raw.js';

const values = (text) => Object.fromEntries([...parseSecrets(text)].map(([name, { value }]) => [name, value]));

test('a line that would give less than its value stops the server, by its number and without the value', async () => {
  for (const line of [
    'A="zebra\\"cd"',
    "A='zebra's'",
    'A="zebra"#cd',
    'A="zebra" #cd"',
    'A="zebra\nB="other"',
    'A="zebra',
    'A=zebra#cd',
    'A=zebra horse # battery',
    'A="zebra\\ncd"',
    'A=“zebra”',
    'A: zebra',
    'FIRST=zebra',
  ]) {
    const file = join(scratch(), 'secrets.env');
    writeFileSync(file, `# Logins\r\nFIRST="two\r\nlines"\r\n${line}\r\n`);
    const server = startRaw({ args: ['--secrets', file] });
    assert.equal(await server.end(), 2, line);
    assert.match(server.stderr(), /line 4\b/, line);
    assert.doesNotMatch(server.stderr(), /zebra/);
  }
});

test('comments, export, spaces, any line end and values of several lines are read', () => {
  const lines = [
    '  # a="b',
    'export A = one # note',
    "B=it's",
    'C="x # y" # note',
    'C_HOSTS=a.test, b.test # two',
    "D='1\\n",
    "2'",
    'E=',
  ];
  for (const end of ['\n', '\r\n', '\r'])
    assert.deepEqual(values(lines.join(end)), {
      A: 'one',
      B: "it's",
      C: 'x # y',
      C_HOSTS: 'a.test, b.test',
      D: '1\\n\n2',
      E: '',
    });
});

test('whatever stands between the quotes is read whole, or refused', () => {
  const text = fc.string({ unit: fc.constantFrom(...'an1 #="\'`\\$é'), maxLength: 8 });
  const property = fc.property(text, fc.constantFrom('"', "'", '`'), (value, quote) => {
    let read;
    try {
      read = values(`A=${quote}${value}${quote}\nB=next`);
    } catch (error) {
      assert.match(error.message, /^line 1/);
      return assert.ok(value.includes(quote) || value.includes('\\n'));
    }
    assert.deepEqual(read, { A: value, B: 'next' });
  });
  fc.assert(property, { seed: 20270102, numRuns: 3000 });
});
