import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { beamSearch } from '../../src/perception/text/ctc.ts';

const CLASSES = ['', 'a', 'b'];
const frame = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 3, maxLength: 3 }).map((weights) => {
  const sum = weights.reduce((a, b) => a + b);
  return weights.map((weight, at) => ({ text: CLASSES[at], probability: weight / sum }));
});

/** Each text's probability, as the sum over every path that collapses to it. */
function exactly(frames, shapeOf) {
  let paths = [{ text: '', last: '', probability: 1 }];
  for (const candidates of frames) {
    paths = paths.flatMap((path) =>
      candidates.map(({ text, probability }) => ({
        text: path.text + (shapeOf(text) === path.last ? '' : shapeOf(text)),
        last: shapeOf(text),
        probability: path.probability * probability,
      })),
    );
  }
  return (text) => paths.reduce((sum, path) => sum + (path.text === text ? path.probability : 0), 0);
}

test('beam search gives each text the probability of all its paths', () => {
  const shapes = fc.constantFrom(
    (text) => text,
    (text) => text && 'a',
  );
  fc.assert(
    fc.property(fc.array(frame, { maxLength: 3 }), shapes, (frames, shapeOf) => {
      const probabilityOf = exactly(frames, shapeOf);
      for (const { text, probability, frames: places } of beamSearch(frames, 0, frames.length, shapeOf)) {
        assert.ok(Math.abs(probability - probabilityOf(text)) < 1e-9);
        assert.equal(places.length, text.length);
      }
    }),
    { seed: 1 },
  );
});
