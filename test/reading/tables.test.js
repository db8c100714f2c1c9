import assert from 'node:assert/strict';
import { test } from 'node:test';
import { usePages } from '../pages/harness.js';

const pages = usePages();

test('cells stay in their columns beside and under merged cells', async () => {
  await pages.open(`<table><thead><tr><th rowspan=9>Region<th colspan=2>Sales</thead>
    <tr><td rowspan=3>North<td>1<td>2<tr hidden><td>x<td>x<tr><td>3<td>a|b<tr><td>South<td><td>5<td>extra</table>`);
  const table = [
    '| Region | Sales |  |  |',
    '| --- | --- | --- | --- |',
    '| North | 1 | 2 |  |',
    '|  | 3 | a\\|b |  |',
    '| South |  | 5 | extra |',
  ];
  const { text } = await pages.ok('extract');
  assert.ok(text.includes(table.join('\n')), text);
});
