import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { chordFor } from '../../src/browser/actions/input/keys.ts';
import { DeskhandError } from '../../src/core/error.ts';

const SEEDED = { seed: 20_270_101, numRuns: 500 };
const MODIFIERS = { Control: ['Control', 'ctrl'], Alt: ['Alt', 'option'], Meta: ['Meta', 'cmd', 'win'] };
const KEYS = {
  Enter: ['Enter', 'return'],
  Escape: ['esc'],
  ArrowUp: ['ArrowUp', 'up', 'arrow_up'],
  F12: ['F12'],
  ' ': ['Space'],
  a: ['a', 'KeyA'],
  '+': ['+', 'plus'],
  '-': ['-'],
  7: ['7'],
};

const spelled = (table, name) =>
  fc.tuple(fc.constantFrom(...table[name]), fc.boolean()).map(([word, upper]) => (upper ? word.toUpperCase() : word));

test('a chord means the same in any spelling, case and spacing', () => {
  const chords = fc
    .tuple(fc.shuffledSubarray(Object.keys(MODIFIERS), { minLength: 1 }), fc.constantFrom(...Object.keys(KEYS)))
    .chain(([modifiers, key]) =>
      fc.record({
        modifiers: fc.constant(modifiers),
        key: fc.constant(key),
        words: fc.tuple(...modifiers.map((name) => spelled(MODIFIERS, name)), spelled(KEYS, key)),
        joint: fc.constantFrom('+', ' + ', '+ '),
      }),
    );
  const property = fc.property(chords, ({ modifiers, key, words, joint }) => {
    const chord = chordFor(` ${words.join(joint)} `);
    assert.deepEqual([chord.modifiers, chord.key.key], [modifiers, key]);
  });
  fc.assert(property, SEEDED);
});

test('any one printing character is the key that types it', () => {
  const characters = fc
    .string({ unit: 'binary', minLength: 1, maxLength: 1 })
    .filter((text) => /^[^\p{C}\s]$/u.test(text));
  const either = fc.oneof(characters, fc.string({ minLength: 1, maxLength: 1 }));
  fc.assert(
    fc.property(either, (character) => assert.equal(chordFor(character).key.text, character)),
    SEEDED,
  );
});

test('Shift gives the upper character of a key', () => {
  assert.deepEqual(
    ['Shift+a', 'shift+1', 'Shift+Tab', 'Ctrl-Shift-z'].map((chord) => chordFor(chord).key.key),
    ['A', '!', 'Tab', 'Z'],
  );
});

test('anything else is a key or a clear refusal', () => {
  const pieces = fc.array(
    fc.oneof(
      fc.constantFrom('+', '-', ' ', 'ctrl', 'constructor', '__proto__', 'Enter'),
      fc.string({ unit: 'binary', maxLength: 3 }),
    ),
    { maxLength: 6 },
  );
  const property = fc.property(pieces, (parts) => {
    try {
      const { key } = chordFor(parts.join(''));
      assert.ok(key.keyCode > 0 || [...key.text].length === 1);
    } catch (error) {
      assert.ok(error instanceof DeskhandError && error.code === 'bad_argument', error);
    }
  });
  fc.assert(property, SEEDED);
});
