import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { z } from 'zod';
import { readArguments } from '../../src/core/arguments.ts';
import { DeskhandError } from '../../src/core/error.ts';
import { parseRef } from '../../src/elements/refs.ts';
import { literalText } from '../../src/tools/definition.ts';

const SEEDED = { seed: 20270101, numRuns: 300 };
const shape = {
  count: z.int().min(0).max(1000).optional(),
  ratio: z.number().optional(),
  confirm: z.boolean().optional(),
  mode: z.enum(['type', 'hotkey']).optional(),
  ref: z.string().optional(),
  text: literalText().optional(),
  keys: z.array(z.string()).optional(),
  region: z.object({ x: z.int(), y: z.int() }).optional(),
};
const clean = fc.record(
  {
    count: fc.nat(1000),
    ratio: fc.double({ noNaN: true, noDefaultInfinity: true }).filter((each) => !Object.is(each, -0)),
    confirm: fc.boolean(),
    mode: fc.constantFrom('type', 'hotkey'),
    ref: fc.string({ minLength: 1 }),
    text: fc.string({ unit: 'binary' }),
    keys: fc.array(fc.string({ minLength: 1 })),
    region: fc.record({ x: fc.integer(), y: fc.integer() }, { noNullPrototype: true }),
  },
  { requiredKeys: [], noNullPrototype: true },
);

test('arguments sent as strings, and unset ones sent as null or "", mean what the clean form means', () => {
  const property = fc.property(clean, fc.constantFrom(null, ''), (args, unset) => {
    const sent = Object.keys(shape).map((name) => {
      if (!(name in args)) return [name, name === 'text' ? null : unset];
      return [name, typeof args[name] === 'string' ? args[name] : JSON.stringify(args[name])];
    });
    assert.deepEqual(readArguments(shape, Object.fromEntries(sent)), args);
  });
  fc.assert(property, SEEDED);
});

test('any value is either valid afterwards or refused by the name of its parameter', () => {
  const property = fc.property(fc.constantFrom(...Object.keys(shape)), fc.jsonValue(), (name, value) => {
    let read;
    try {
      read = readArguments(shape, { [name]: value });
    } catch (error) {
      return error instanceof DeskhandError && error.message.includes(name);
    }
    return z.object(shape).safeParse(read).success;
  });
  fc.assert(property, { ...SEEDED, numRuns: 2000 });
});

test('nothing but true confirms', () => {
  for (const given of ['false', 'False', false]) assert.equal(readArguments(shape, { confirm: given }).confirm, false);
  for (const given of ['no', 0, 1, {}]) assert.throws(() => readArguments(shape, { confirm: given }), /true or false/);
});

test('a lone string is a list of one, and a number is a ref', () => {
  assert.deepEqual(readArguments(shape, { keys: 'ctrl+s', ref: 12 }), { keys: ['ctrl+s'], ref: '12' });
  assert.deepEqual(readArguments(shape, { keys: '[' }), { keys: ['['] });
});

test('a ref is the same number in each spelling, and nothing else is a ref', () => {
  const spelled = fc.property(fc.nat(), fc.constantFrom('@', '', 'e', '@e', ' @'), (number, prefix) => {
    assert.equal(parseRef(`${prefix}${number}`), number);
  });
  fc.assert(spelled, SEEDED);
  const other = fc.property(
    fc.nat(),
    fc.constantFrom('#', '.', 'h', 'div', '-', '@@'),
    fc.string(),
    (number, head, tail) => {
      assert.equal(parseRef(`${head}${number}${tail}`), undefined);
    },
  );
  fc.assert(other, SEEDED);
});
