import type { Point } from '../../core/geometry.ts';

/** Text that OCR found in a screenshot of the tab. It has no element, so its ref stands for the text and a place. */
export interface RecognisedText {
  text: string;
  at: Point;
}

/** What a tab remembers between pointer actions. */
export class Pointer {
  #position: Point = { x: 0, y: 0 };
  #candidates = new Map<number, RecognisedText>();

  get position(): Point {
    return this.#position;
  }

  movedTo({ x, y }: Point): void {
    this.#position = { x, y };
  }

  /** Keeps the matches of an ambiguous text by their refs, in place of the earlier ones. */
  offer(candidates: Map<number, RecognisedText>): void {
    this.#candidates = candidates;
  }

  candidate(ref: number): RecognisedText | undefined {
    return this.#candidates.get(ref);
  }
}
