import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { chordName, parseChord } from '../../src/core/keys.ts';

const seeded = { seed: 7, numRuns: 500 };
const MODIFIERS = {
  ctrl: ['ctrl', 'control'],
  shift: ['shift'],
  alt: ['alt', 'option'],
  meta: ['cmd', 'win', 'super'],
};
const KEYS = {
  Enter: ['enter', 'return'],
  Escape: ['esc', 'escape'],
  PageDown: ['pagedown', 'page_down', 'page down', 'page-down', 'pgdn'],
  ArrowLeft: ['left', 'arrowleft'],
  F12: ['f12'],
  ' ': ['space'],
  '+': ['+', 'plus'],
  '-': ['-', 'minus'],
  s: ['s', 'keys'],
  é: ['é', 'e\u0301'],
  я: ['я'],
  7: ['7', 'digit7'],
};

const spelled = (table, name) => fc.mixedCase(fc.constantFrom(...table[name]));
const written = fc
  .tuple(fc.shuffledSubarray(Object.keys(MODIFIERS), { minLength: 1 }), fc.constantFrom(...Object.keys(KEYS)))
  .chain(([modifiers, key]) =>
    fc.record({
      chord: fc.constant({ modifiers, key }),
      words: fc.tuple(...modifiers.map((name) => spelled(MODIFIERS, name)), spelled(KEYS, key)),
    }),
  );

test('a chord means the same however it is spelled or joined', () => {
  const property = fc.property(written, fc.constantFrom('+', ' + ', '-', ' '), ({ chord, words }, joint) => {
    assert.deepEqual(parseChord(words, 'keys'), chord);
    assert.deepEqual(parseChord(words.join(joint), 'keys'), chord);
    assert.deepEqual(parseChord(chordName(chord), 'keys'), chord);
  });
  fc.assert(property, seeded);
});

test('any text is either a chord that reads back as itself, or an error that names the parameter', () => {
  const unit = fc.oneof(
    fc.constantFrom('+', '-', ' ', 'ctrl', 'shift', 'constructor'),
    fc.string({ unit: 'binary', maxLength: 1 }),
  );
  const property = fc.property(fc.string({ unit, maxLength: 4 }), (text) => {
    let chord;
    try {
      chord = parseChord(text, 'keys');
    } catch (error) {
      return assert.match(error.message, /^keys: expected /);
    }
    assert.deepEqual(parseChord(chordName(chord), 'keys'), chord);
  });
  fc.assert(property, { ...seeded, numRuns: 5000 });
});

test('a capital means Shift only where it stands alone', () => {
  assert.deepEqual(parseChord('A', 'keys'), { modifiers: ['shift'], key: 'a' });
  assert.deepEqual(parseChord('Ctrl+A', 'keys'), { modifiers: ['ctrl'], key: 'a' });
  assert.deepEqual(parseChord('Enter', 'keys'), { modifiers: [], key: 'Enter' });
  assert.deepEqual(parseChord('Control_L+Return', 'keys'), { modifiers: ['ctrl'], key: 'Enter' });
  assert.deepEqual(parseChord('super', 'keys'), { modifiers: ['meta'] });
});

test('what is no chord is refused', () => {
  for (const given of ['', [], 'ctrl+', 'ctrl+a+b', ['a', 'b'], 'ctrl+hello', 'F25', 'ctrl+'.repeat(1000)]) {
    assert.throws(() => parseChord(given, 'keys'), /^Error: keys: expected /, String(given));
  }
});
