import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { decode, encode } from '../../src/desktop/platform/wayland/transport/wire.ts';

const VALUES = {
  u: fc.nat({ max: 2 ** 32 - 1 }),
  i: fc.integer(),
  f: fc.float({ noNaN: true }),
  t: fc.bigInt({ min: 0n, max: 2n ** 64n - 1n }),
  o: fc.bigInt({ min: 0n, max: 2n ** 32n - 1n }),
  s: fc.string({ unit: 'grapheme' }),
};
const argument = fc.oneof(...Object.entries(VALUES).map(([type, value]) => fc.tuple(fc.constant(type), value)));

test('any arguments are read as they were written, in whole words', () => {
  const roundTrips = fc.property(fc.constantFrom('wayland', 'ei'), fc.array(argument), (dialect, given) => {
    const [signature, values] = [given.map(([type]) => type).join(''), given.map(([, value]) => value)];
    const data = encode(dialect, signature, values);
    assert.equal(data.length % 4, 0);
    assert.deepEqual(decode(dialect, signature, data), values);
  });
  fc.assert(roundTrips, { seed: 19 });
});

test('a string has its length, its end mark and its padding', () => {
  assert.equal(encode('wayland', 'so', ['seat', 3]).toString('hex'), '05000000736561740000000003000000');
});
