// How common a word is in programs' messages, from the table that training/words.py makes.
import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { Hypothesis } from './ctc.ts';

/** How much likelier a reading becomes for being a known word, and for each doubling of that word's count. */
const [KNOWN, DOUBLING] = [4, 1.3];
const WORD = /\p{L}+(?:['’]\p{L}+)?/gu;
const USUAL_CASE = /^(?:.\P{Lu}*|\P{Ll}*)$/u;

export class WordCounts {
  readonly #table: Buffer;

  constructor(path: string) {
    this.#table = readFileSync(path);
  }

  /**
   * Shifts probability towards known words, between readings that have letters in the same places. So it settles an
   * accent, or I against l, but never makes a word of a code such as A11.
   */
  reweighed(hypotheses: Hypothesis[]): Hypothesis[] {
    if (hypotheses.length === 1) return hypotheses;
    const total = (group: Hypothesis[]) => group.reduce((sum, { probability }) => sum + probability, 0);
    return [...Map.groupBy(hypotheses, ({ text }) => text.replace(/\p{L}+/gu, 'a')).values()].flatMap((group) => {
      if (group.length === 1) return group;
      const weighed = group.map((each) => ({ ...each, probability: each.probability * this.#weightOf(each.text) }));
      const scale = total(group) / total(weighed);
      return weighed.map((each) => ({ ...each, probability: each.probability * scale }));
    });
  }

  #weightOf(text: string): number {
    if (/\d/.test(text)) return 1;
    const doublings = (text.match(WORD) ?? []).map((word) => (USUAL_CASE.test(word) ? this.#doublingsOf(word) : 0));
    return doublings.reduce((weight, each) => (each > 0 ? weight * KNOWN * DOUBLING ** each : weight), 1);
  }

  /** 0 for an unknown word. */
  #doublingsOf(word: string): number {
    const code = crc32(word.toLowerCase().replace('’', "'"));
    const slots = this.#table.length / 2;
    for (let slot = code % slots; ; slot = (slot + 1) % slots) {
      const entry = this.#table.readUInt16LE(2 * slot);
      if (entry === 0 || entry >> 4 === code >>> 20) return entry & 15;
    }
  }
}
