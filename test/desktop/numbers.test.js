import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isSameNumber } from '../../src/desktop/actions/fields/numbers.ts';

test('a field that adds a unit, decimals or grouping holds the number, and no other does', () => {
  let seed = 7;
  const next = () => (seed = (seed * 48271) % 2147483647);
  for (let run = 0; run < 300; run++) {
    const number = ((next() % 2e9) - 1e9) / 100;
    for (const locale of ['en-US', 'de-DE']) {
      const show = (value) => `${value.toLocaleString(locale, { minimumFractionDigits: 2 })} kg`;
      assert.ok(isSameNumber(show(number), String(number)), show(number));
      for (const other of [-number, number + 1, number + 0.01]) assert.ok(!isSameNumber(show(other), String(number)));
    }
  }
});

test('a date or a time is held only if every part of it is', () => {
  assert.ok(isSameNumber('01/15/30 9:00 AM', '1/15/30 9:00 am'));
  assert.ok(isSameNumber('01.02.2030', '1.2.2030'));
  assert.ok(!isSameNumber('1/15/30 9:00 PM', '1/15/30 9:00 AM'));
  assert.ok(!isSameNumber('1/4/53', '1/45/31'));
  assert.ok(!isSameNumber('01.02.2031', '1.2.2030'));
  assert.ok(!isSameNumber('1.5', '15'));
});
