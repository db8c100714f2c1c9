import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { addressPattern, isSameKindOfText, matchesAddress } from '../../src/flows/patterns.ts';
import { Placeholders } from '../../src/flows/recording/placeholders.ts';
import { readRows } from '../../src/flows/rows/rows.ts';
import { Secrets } from '../../src/policy/secrets.ts';
import { Variables } from '../../src/steps/variables.ts';
import { rowsFile } from './office.js';

const SEEDED = { seed: 20270102, numRuns: 200 };
const textOf = (units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 12 });
const cell = textOf([...'a0é字 ,;|\t\n"\'']).map((text) => `0${text}x`);
const rows = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 5 });

test('CSV gives its values whatever its delimiter, line ends, spacing and title', async () => {
  const style = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t', '|', ', '),
    end: fc.constantFrom('\n', '\r\n', '\r'),
    start: fc.constantFrom('', '\ufeff', 'Invoices, March\n\n', 'sep=;\n'),
  });
  const property = fc.asyncProperty(rows, style, async (values, { delimiter, end, start }) => {
    const lines = [['Order No', 'NOTE'], ...values].map((row) =>
      row.map((each) => `"${each.replaceAll('"', '""')}"`).join(delimiter),
    );
    assert.deepEqual(await readRows(rowsFile(start + lines.join(end) + end), ['order_no', 'note']), values);
  });
  await fc.assert(property, SEEDED);
});

test('JSON gives its values as a list, in a wrapper or line by line, with numbers as they are written', async () => {
  const forms = [
    (all) => JSON.stringify(all, null, 1),
    (all) => JSON.stringify({ count: 1, rows: all }),
    (all) => all.map((each) => JSON.stringify(each)).join('\r\n'),
  ];
  const property = fc.asyncProperty(rows, fc.constantFrom(...forms), async (values, write) => {
    const path = rowsFile(write(values.map(([A, b]) => ({ b, A }))), 'rows.json');
    assert.deepEqual(await readRows(path, ['a', 'b']), values);
  });
  await fc.assert(property, SEEDED);
  const numbers = rowsFile('[{"a": 1.50, "b": 12345678901234567890}]', 'rows.json');
  assert.deepEqual(await readRows(numbers, ['a', 'b']), [['1.50', '12345678901234567890']]);
});

test('a recorded text comes back exactly when its inputs get their recorded values', () => {
  const text = textOf([...'ab17 .{}$', '{a}']);
  const property = fc.property(text, text, text, (before, value, after) => {
    const placeholders = new Placeholders();
    const variables = new Variables(new Secrets(undefined));
    placeholders.add('a', value);
    variables.set('a', value);
    const step = { op: 'fill', text: `${before} ${value} ${after}` };
    assert.deepEqual(variables.fillIn(placeholders.inStep(step)), step);
  });
  fc.assert(property, { ...SEEDED, numRuns: 2000 });
});

test('an address matches its own pattern, and a message its kind but not its opposite', () => {
  fc.assert(
    fc.property(fc.webUrl({ withQueryParameters: true, withFragments: true }), (url) =>
      matchesAddress(url, addressPattern(url, [])),
    ),
    SEEDED,
  );
  const pattern = addressPattern('https://shop.example/posts/first-post/17?saved=1', ['First post']);
  assert.ok(matchesAddress('https://shop.example/posts/second/18?saved=1', pattern));
  assert.ok(!matchesAddress('https://shop.example/posts/second/18?error=1', pattern));
  assert.ok(isSameKindOfText('Saved 2 invoices at 10:15', 'Saved 1 invoice at 9:59'));
  assert.ok(!isSameKindOfText('Invoice 7 not saved', 'Invoice 6 saved'));
});
