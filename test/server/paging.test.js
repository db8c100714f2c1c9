import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { pageJson, pageText, pagingNote } from '../../src/server/paging.ts';

const SEEDED = { seed: 20270101, numRuns: 200 };
const text = fc.string({
  unit: fc.constantFrom('a', ' ', '\n', '"', '\\', 'é', '字', '😀'),
  maxLength: 600,
  size: 'max',
});

/** Follows each note to the next part, as an agent would. */
function pages(bound, value, most) {
  const parts = [];
  for (let offset = 0; !Number.isNaN(offset); ) {
    const part = bound(value, most, offset);
    parts.push(part.text);
    offset = Number(/offset:(\d+)/.exec(pagingNote(part, offset) ?? '')?.[1]);
  }
  return parts;
}

test('paging through text gives all of it, in well-formed parts within the budget', () => {
  const property = fc.property(text, fc.integer({ min: 2, max: 200 }), (whole, most) => {
    const parts = pages(pageText, whole, most);
    assert.equal(parts.join(''), whole);
    for (const part of parts) assert.ok(part.isWellFormed() && part.length <= most);
  });
  fc.assert(property, SEEDED);
});

test('paging through JSON gives every item once, and keeps the other fields', () => {
  const items = fc.array(fc.record({ id: fc.nat(), text: fc.string() }), { minLength: 20, maxLength: 80 });
  const property = fc.property(items, fc.integer({ min: 120, max: 900 }), (elements, most) => {
    const parts = pages(pageJson, { elements, count: elements.length }, most);
    for (const part of parts) assert.ok(part.length <= most && JSON.parse(part).count === elements.length);
    assert.equal(JSON.stringify(parts.flatMap((part) => JSON.parse(part).elements)), JSON.stringify(elements));
  });
  fc.assert(property, SEEDED);
});

test('paging through a JSON string gives all of it', () => {
  const property = fc.property(text, fc.integer({ min: 8, max: 200 }), (whole, most) => {
    assert.equal(
      pages(pageJson, whole, most)
        .map((part) => JSON.parse(part))
        .join(''),
      whole,
    );
  });
  fc.assert(property, SEEDED);
});

test('any JSON that is cut is valid, and says that it was cut', () => {
  const property = fc.property(fc.jsonValue(), fc.integer({ min: 1, max: 60 }), (value, most) => {
    const page = pageJson(value, most, 0);
    assert.ok(JSON.stringify(JSON.parse(page.text)) === JSON.stringify(value) || pagingNote(page, 0));
  });
  fc.assert(property, { ...SEEDED, numRuns: 1000 });
});
