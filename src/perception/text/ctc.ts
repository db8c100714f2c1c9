// Decodes a recognition model's output, which gives each frame along a strip a probability for each class (CTC).

interface Candidate {
  /** Empty for the blank class, which parts one character from the next. */
  text: string;
  probability: number;
}

/** The classes that are at all likely in one frame, the likeliest first. */
export type Frame = Candidate[];

export interface Hypothesis {
  text: string;
  /** For each UTF-16 unit, the frame in which it was read. */
  frames: number[];
  probability: number;
}

const NEGLIGIBLE = 0.002;
const BEAM_WIDTH = 8;

export function framesOf(probabilities: Float32Array, classes: string[]): Frame[] {
  const frames: Frame[] = [];
  for (let row = 0; row < probabilities.length; row += classes.length) {
    const frame: Frame = [];
    for (let index = 0, left = 1; index < classes.length && left > NEGLIGIBLE; index++) {
      const probability = probabilities[row + index]!;
      if (probability < NEGLIGIBLE) continue;
      frame.push({ text: classes[index]!, probability });
      left -= probability;
    }
    frames.push(frame.sort((a, b) => b.probability - a.probability));
  }
  return frames;
}

/** A hypothesis, with the probability of its paths that end in a blank and of those that end in its last character. */
interface Prefix extends Hypothesis {
  inBlank: number;
  inCharacter: number;
}

/** The likeliest texts in `frames[start..end)`, by prefix beam search. Classes with one `shapeOf` count as one. */
export function beamSearch(
  frames: Frame[],
  start: number,
  end: number,
  shapeOf: (text: string) => string,
): Hypothesis[] {
  let beam: Prefix[] = [{ text: '', frames: [], probability: 1, inBlank: 1, inCharacter: 0 }];
  for (let at = start; at < end; at++) {
    const next = new Map<string, Prefix>();
    const add = (from: Prefix, character: string, inBlank: number, inCharacter: number) => {
      const text = from.text + character;
      const known = next.get(text);
      const probability = inBlank + inCharacter;
      if (probability === 0) return;
      const places = character ? from.frames.concat(new Array<number>(character.length).fill(at)) : from.frames;
      if (!known) return void next.set(text, { text, frames: places, probability, inBlank, inCharacter });
      if (probability > known.probability) known.frames = places;
      known.probability += probability;
      known.inBlank += inBlank;
      known.inCharacter += inCharacter;
    };
    for (const { text, probability } of frames[at]!) {
      const shape = shapeOf(text);
      for (const prefix of beam) {
        if (shape === '') add(prefix, '', prefix.probability * probability, 0);
        else if (!prefix.text.endsWith(shape)) add(prefix, shape, 0, prefix.probability * probability);
        else {
          add(prefix, '', 0, prefix.inCharacter * probability);
          add(prefix, shape, 0, prefix.inBlank * probability);
        }
      }
    }
    beam = [...next.values()].sort((a, b) => b.probability - a.probability).slice(0, BEAM_WIDTH);
    if (beam.length === 0) return [{ text: '', frames: [], probability: 0 }];
  }
  return beam;
}
