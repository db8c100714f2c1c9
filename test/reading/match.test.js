import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { holdsText } from '../../src/elements/search.ts';
import { matchText, nearestTexts } from '../../src/perception/match.ts';

const rect = { x: 100, y: 10, width: 200, height: 20 };
const items = (...texts) => texts.map((text) => ({ rect, ...(typeof text === 'string' ? { text } : text) }));
const found = (wanted, ...texts) => matchText(items(...texts), wanted).map(({ item }) => item.text);

test('the strictest rule that finds anything decides', () => {
  assert.deepEqual(found('Save', 'Save As', 'SAVE', 'Save', 'Save the file'), ['Save']);
  assert.deepEqual(found('Save', 'Save As', 'SAVE'), ['SAVE']);
  assert.deepEqual(found('File', 'Open a File', 'FiIe'), ['FiIe']);
  assert.deepEqual(found('Edit', 'Edit', 'Edit'), ['Edit', 'Edit']);
});

test('a label is found as people write it and as recognition reads it', () => {
  for (const [wanted, seen] of [
    ['save as', 'Save As…'],
    ['Save As...', 'SaveAs..'],
    ['Name', 'Name:'],
    ['文件', '文件(F)'],
    ['保存', '请保存文件'],
    ["Don't Save", 'Don’t Save'],
    ['OK', '0K'],
    ['Room 101', 'Room 1O1'],
    ['Préférences', 'Preferences'],
    ['Café', 'Cafe\u0301'],
    ['-', '−'],
    ['3 × 4', '3x4'],
    ['.', '.'],
    ['>', '>'],
    ['...', '…'],
    ['terms', 'Read the terms, then sign.'],
  ]) {
    assert.deepEqual(found(wanted, seen), [seen]);
  }
});

test('a button is found although its icon was read as a letter', () => {
  assert.deepEqual(found('Close', { text: 'X Close', kind: 'button' }), ['X Close']);
  assert.deepEqual(found('Plan', { text: 'Plan B', kind: 'button' }, { text: '2 Plan', kind: 'button' }), []);
});

test('a label that only resembles the one wanted is never picked', () => {
  for (const [wanted, seen] of [
    ['Item 1', 'Item 10'],
    ['Item 1', 'Item 7'],
    ['12', '1 2'],
    ['1', '1.5'],
    ['5', '1.5'],
    ['5', '-5'],
    ['15', '1.5'],
    ['C', 'C++'],
    ['+', 'M+'],
    ['0', 'O'],
    ['×', 'x'],
    ['Model', 'Mode1'],
    ['A1', 'AI'],
    ['Drive (C)', 'Drive (D)'],
    ['notes', 'notes.txt'],
    ['Lock', 'Unlock'],
    ['Save', "Don't Save"],
    ['保存', '不保存'],
    ['Delete', { text: 'Delete all', kind: 'button' }],
    ['Al', { text: 'AI', certain: true }],
    [' ', 'a b'],
  ]) {
    assert.deepEqual(found(wanted, seen), [], `${wanted} matched ${JSON.stringify(seen)}`);
  }
});

test('a word within a line gets its own part of the box, once for each time that it stands there', () => {
  const parts = (item, wanted) => matchText(items(item), wanted).map(({ rect }) => [rect.x, rect.width]);
  assert.equal(parts('go on and go', 'go').length, 2);
  assert.deepEqual(parts({ text: 'i WW', stops: [0, 10, 30, 115, 200] }, 'WW'), [[130, 170]]);
});

test('a search finds any part, and an error can name what is near', () => {
  assert.ok(holdsText('Unlock all', 'LOCK'));
  assert.ok(!holdsText('Unlock all', 'locks'));
  assert.deepEqual(nearestTexts(items('Quit', 'Preferences', 'Print'), 'Preferense'), ['Preferences']);
});

test('any text finds itself, and every match lies on its line', () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(...'ab 1.:(文'), fc.string({ unit: 'grapheme', maxLength: 1 })),
  });
  const property = fc.property(text, text, text, (before, wanted, after) => {
    if (/[\p{L}\p{N}]/u.test(wanted)) assert.deepEqual(found(wanted, wanted), [wanted]);
    for (const { rect: part } of matchText(items(`${before} ${wanted} ${after}`), wanted)) {
      assert.ok(part.x >= rect.x && part.x + part.width <= rect.x + rect.width + 1);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 1000 });
});
