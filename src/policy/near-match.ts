import { foldHomoglyphs } from '../elements/homoglyphs.ts';

export interface Span {
  start: number;
  end: number;
}

interface Cell {
  cost: number;
  start: number;
}

/** Splits into lower-case UTF-16 units, and maps the characters that OCR confuses (1, i, l; 0, o; e, é) to one. */
function foldLookalikes(text: string): string[] {
  const bare = text.split('').map((unit) => foldHomoglyphs(unit).normalize('NFD').charAt(0));
  return bare.map((unit) => (/[1il|!]/i.test(unit) ? 'l' : /[0o]/i.test(unit) ? 'o' : unit.toLowerCase()));
}

/** The span of `text` with the smallest edit distance to `value`, if that is at most a fifth of its length. */
export function nearMatch(text: string, value: string): Span | undefined {
  const maxDistance = Math.floor(value.length / 5);
  if (text.length < value.length - maxDistance) return undefined;
  const seen = foldLookalikes(text);
  const step = (from: Cell | undefined, cost: number): Cell => ({
    cost: (from?.cost ?? Number.POSITIVE_INFINITY) + cost,
    start: from?.start ?? 0,
  });
  let row: Cell[] = Array.from({ length: seen.length + 1 }, (_, start) => ({ cost: 0, start }));
  for (const wanted of foldLookalikes(value)) {
    const above = row;
    row = [step(above[0], 1)];
    for (const [at, unit] of seen.entries()) {
      const ways = [step(above[at], unit === wanted ? 0 : 1), step(above[at + 1], 1), step(row[at], 1)];
      row.push(ways.reduce((best, way) => (way.cost < best.cost ? way : best)));
    }
  }
  let best: (Cell & Span) | undefined;
  for (const [end, cell] of row.entries()) {
    if (cell.cost <= (best?.cost ?? maxDistance)) best = { ...cell, end };
  }
  return best;
}
