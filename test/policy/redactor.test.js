import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { clip, quote } from '../../src/core/text.ts';
import { Redactor } from '../../src/policy/redactor.ts';

function hiding(...values) {
  const redactor = new Redactor();
  for (const value of values) redactor.add(value, '■');
  return redactor;
}

const secret = fc
  .string({ unit: fc.constantFrom(...'abcXYZ019@:/&+%"\'<\\*_ é密😀'), minLength: 6, maxLength: 30 })
  .map((middle) => `k${middle}z`);
const SPELLINGS = {
  plain: (value) => value,
  component: encodeURIComponent,
  twice: (value) => encodeURIComponent(encodeURIComponent(value)),
  form: (value) => new URLSearchParams({ q: value }).toString().slice(2),
  quoted: (value) => quote(value).slice(1, -1),
  jsonInJson: (value) => JSON.stringify(JSON.stringify(value).slice(1, -1)).slice(1, -1),
  html: (value) => value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll("'", '&#39;'),
  markdown: (value) => value.replace(/[\\*_]/g, '\\$&'),
  capitals: (value) => value.toUpperCase(),
  collapsed: (value) => value.replace(/ +/g, ' '),
};

test('a secret is taken out in each spelling, and the text around it stays', () => {
  const property = fc.property(secret, fc.constantFrom(...Object.keys(SPELLINGS)), (value, spelling) => {
    assert.equal(hiding(value).redact(`before=${SPELLINGS[spelling](value)};after`), 'before=■;after');
  });
  fc.assert(property, { seed: 20270101, numRuns: 500 });
});

test('a secret inside base64, or cut off by a bound, is taken out', () => {
  const value = 'correct horse battery';
  for (const user of ['a', 'an', 'ana'])
    assert.match(hiding(value).redact(`Basic ${btoa(`${user}:${value}`)}`), /^Basic \w{2,6}■.{0,4}$/);
  assert.equal(hiding(value).redact(clip(`pass ${value}`, 18)), 'pass ■…');
});

test('a secret that holds another is taken out whole, and a short one only where it stands alone', () => {
  assert.equal(hiding('open', 'open sesame').redact('open sesame!'), '■!');
  assert.equal(hiding('123').redact('code 123, order 91234, @123 [link]'), 'code ■, order 91234, @123 [link]');
});

test('a misread secret is taken out of recognised text, and other words stay', () => {
  const redactor = hiding('Tr0ub4dor&3-lily');
  assert.equal(redactor.redactNear('Key: TrOub4d or83-Iily (saved)'), 'Key: ■ (saved)');
  assert.equal(redactor.redactNear('Troubleshooting the lily pond'), 'Troubleshooting the lily pond');
});

test('a long key, and text made to resemble a secret, are handled', () => {
  const key = fc.sample(fc.base64String({ minLength: 4000, maxLength: 4000 }), { seed: 1, numRuns: 1 })[0];
  assert.equal(hiding(key).redact(`a ${key} b`), 'a ■ b');
  const run = `${'\\'.repeat(5000)}${' '.repeat(5000)}${'%25'.repeat(5000)}`;
  assert.equal(hiding(`a${'\\'.repeat(24)}x`, `a${' '.repeat(24)}x`, `${'%'.repeat(24)}x`).redact(run), run);
});
