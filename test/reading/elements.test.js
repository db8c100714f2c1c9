import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { itemsWithin } from '../../src/desktop/reading/targets/containers.ts';
import { diffLines } from '../../src/elements/difference.ts';
import { renderRow, splitRow, toGrid } from '../../src/elements/table.ts';

test("within picks a window's row or group, and never another row of the same table", () => {
  const at = (text, x, y, kind) => ({ text, kind, rect: { x, y, width: 80, height: 20 } });
  const edits = [at('Edit', 100, 30, 'button'), at('Edit', 100, 60, 'button'), at('Edit', 100, 230, 'button')];
  const all = [at('Order 170', 0, 30), at('Order 17', 0, 60), at('Order 18', 0, 90), at('Sent', 100, 90), ...edits];
  const groups = [
    { role: 'window', text: 'Shop', rect: { x: 0, y: 0, width: 400, height: 400 } },
    { role: 'group', text: 'Billing', rect: { x: 0, y: 200, width: 400, height: 100 } },
  ];
  const found = (text) => itemsWithin(edits, all, groups, text).map((item) => edits.indexOf(item));
  assert.deepEqual(found('order 17'), [1]);
  assert.deepEqual(found('Billing'), [2]);
  assert.deepEqual(found('Shop'), [0, 1, 2]);
  assert.deepEqual(found('Order 18'), []);
});

test('a grid keeps every cell once, in order, in rows of one length', () => {
  const span = fc.integer({ min: 1, max: 3 });
  const table = fc.array(fc.array(fc.record({ colSpan: span, rowSpan: span }), { maxLength: 5 }), { maxLength: 6 });
  const property = fc.property(table, (spans) => {
    const rows = spans.map((cells, row) => cells.map((cell, at) => ({ ...cell, text: `${row}.${at}` })));
    const grid = toGrid(rows);
    for (const [row, texts] of grid.entries()) {
      const expected = rows[row].map(({ text }) => text);
      assert.deepEqual(texts.filter(Boolean), expected);
      assert.deepEqual(splitRow(renderRow(texts)).filter(Boolean), expected);
      assert.equal(texts.length, grid[0].length);
    }
  });
  fc.assert(property, { seed: 11, numRuns: 300 });
});

test('a difference marks exactly the lines that appeared and were removed', () => {
  const linesOf = (ids) => ids.map((id) => ({ id, role: 'button', name: `B${id}`, depth: 0, zone: 'view' }));
  const ids = fc.uniqueArray(fc.nat(20));
  const property = fc.property(ids, ids, (before, after) => {
    const diff = (from, to) => diffLines(linesOf(from), linesOf(to), { identityOf: ({ id }) => id });
    const marked = (wanted) => diff(before, after).flatMap(({ id, mark }) => (mark === wanted ? id : []));
    const onlyIn = (one, other) => one.filter((id) => !other.includes(id));
    assert.deepEqual(marked('+'), onlyIn(after, before));
    assert.deepEqual(marked('-'), onlyIn(before, after));
    assert.deepEqual(diff(after, after), []);
  });
  fc.assert(property, { seed: 11, numRuns: 300 });
});
