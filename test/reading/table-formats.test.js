import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { renderRow, splitRow, toTable } from '../../src/elements/table.ts';
import { renderTable } from '../../src/elements/table-formats.ts';

const SEEDED = { seed: 12, numRuns: 300 };
const csvOf = (text) => renderTable({ rows: [[text]] }, 'csv').slice(0, -1);

function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, bare, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^",\n]*))(,|\n)/gy)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? bare);
    if (end === '\n') rows.push([]);
  }
  return rows.slice(0, -1);
}

test('a cell that a spreadsheet would run stays text', () => {
  for (const text of ['=1+1', '+A1', '-2+3', '@SUM(A1)', ' =x', '-cmd|x', '＝1', '+49 30 123456', '-1-1', '\tx'])
    assert.deepEqual(parseCsv(`${csvOf(text)}\n`), [[`'${text}`]]);
});

test('a number stays a number', () => {
  for (const text of ['-5', '+3.2%', '-$1,200.50', '-1 200,50 €', '-1e-7', '-.5', '0', '007', '-', '-12345.678'])
    assert.deepEqual(parseCsv(`${csvOf(text)}\n`), [[text]]);
});

test('any cells come back from CSV as they were, but for the apostrophe, and none is a formula', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a1,";\n\r\t=-+@ é|'), maxLength: 6 });
  const check = (rows) => {
    const read = parseCsv(renderTable({ rows }, 'csv'));
    assert.deepEqual(
      read.map((row) => row.map((text) => text.replace(/^'/, ''))),
      rows,
    );
    assert.ok(!read.flat().some((text) => /^\s*[=@]|^\s*[+-].*[a=@|+]/s.test(text)));
  };
  fc.assert(fc.property(fc.array(fc.array(cell, { minLength: 1, maxLength: 4 })), check), SEEDED);
});

test('as data, headings are joined and each row stands alone', () => {
  const cells = (...list) => list.map((each) => (typeof each === 'string' ? { text: each } : each));
  const rows = [
    cells({ text: 'Region', rowSpan: 2 }, { text: 'Sales', colSpan: 2 }),
    cells('Q1', 'Q1'),
    cells({ text: 'North', rowSpan: 2 }, '1', '2'),
    cells({ text: '7', colSpan: 2 }),
  ];
  assert.deepEqual(JSON.parse(renderTable(toTable(rows, 2), 'json')), [
    { Region: 'North', 'Sales Q1': '1', 'Sales Q1 2': '2' },
    { Region: 'North', 'Sales Q1': '7', 'Sales Q1 2': '' },
  ]);
});

test('a bar in a cell survives a snapshot row', () =>
  assert.deepEqual(splitRow(renderRow(['a | b', '', '|'])), ['a | b', '', '|']));
