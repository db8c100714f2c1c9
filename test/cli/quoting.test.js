import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { splitWords } from '../../src/cli/call/quoting.ts';

test('any words come back from their quoted forms', () => {
  const word = fc.string({ unit: fc.constantFrom('a', ' ', '\t', '"', "'", '\\', '#', '-', '字', '😀') });
  const styles = [(text) => `"${text.replace(/["\\]/g, '\\$&')}"`, (text) => `'${text.replaceAll("'", `'"'"'`)}'`];
  const roundTrip = fc.property(fc.array(word), fc.constantFrom(...styles), (words, quoted) => {
    assert.deepEqual(splitWords(words.map(quoted).join('  ')), words);
  });
  fc.assert(roundTrip, { seed: 8, numRuns: 1000 });
});

test('a Windows path and a text of the greatest length need no escapes', () => {
  const long = 'a b'.repeat(333_333);
  const line = String.raw`--path C:\new\a.png --file="C:\My files\b.txt" "${long}"`;
  assert.deepEqual(splitWords(line), ['--path', String.raw`C:\new\a.png`, String.raw`--file=C:\My files\b.txt`, long]);
});
