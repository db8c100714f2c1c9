/** Unescaped text, with a map from an index in it to the index in the original. */
export interface Unescaped {
  text: string;
  originalIndex(index: number): number;
}

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' };

function decodePercent(escaped: string): string {
  return Buffer.from(escaped.replaceAll('%', ''), 'hex').toString();
}

function decodeEntity(escaped: string): string {
  const name = escaped.slice(1, -1).toLowerCase();
  const point = Number(`0${name.slice(1)}`);
  return name.startsWith('#') && point <= 0x10ffff ? String.fromCodePoint(point) : (ENTITIES[name] ?? escaped);
}

function decodeBackslash(escaped: string): string {
  const rest = escaped.replace(/^\\+/, '');
  if (rest.length === 5) return String.fromCharCode(Number.parseInt(rest.slice(1), 16));
  return /[nrt]/.test(rest) ? ' ' : rest;
}

/** One character's UTF-8 bytes. */
const PERCENT = /%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|%[0-7][\da-f]/gi;

const DECODERS: [RegExp, (escaped: string) => string][] = [
  [/&(?:#x[\da-f]{1,6}|#\d{1,7}|[a-z]{2,4});/gi, decodeEntity],
  [/%(?:25)+/g, () => '%'],
  [PERCENT, decodePercent],
  [/\\+(?:u[\da-fA-F]{4}|.|$)/gs, decodeBackslash],
  [/[\s+]{2,}|[^\S ]|\+/g, () => ' '],
];

/**
 * Undoes HTML, URL, form, JSON and Markdown escaping, and collapses white space. It is lossy on purpose: every escaped
 * form of a value gives the same text, so one linear search finds them all.
 */
export function unescaped(original: string): Unescaped {
  let text = original;
  const shifts = DECODERS.map(([pattern, decode]) => {
    const after: { index: number; shift: number }[] = [];
    let shift = 0;
    text = text.replace(pattern, (escaped: string, at: number) => {
      const plain = decode(escaped);
      shift += escaped.length - plain.length;
      after.push({ index: at + escaped.length - shift, shift });
      return plain;
    });
    return after;
  });
  return { text, originalIndex: (index) => shifts.reduceRight((at, after) => at + shiftAt(after, at), index) };
}

function shiftAt(after: { index: number; shift: number }[], index: number): number {
  let low = 0;
  for (let high = after.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((after[middle]?.index ?? 0) <= index) low = middle + 1;
    else high = middle;
  }
  return after[low - 1]?.shift ?? 0;
}
