/** Text with its escapes undone, and the way back from a place in it to the place in the original. */
export interface Unescaped {
  text: string;
  originalIndex(index: number): number;
}

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' };

function percent(escaped: string): string {
  return Buffer.from(escaped.replaceAll('%', ''), 'hex').toString();
}

function entity(escaped: string): string {
  const name = escaped.slice(1, -1).toLowerCase();
  const point = Number(`0${name.slice(1)}`);
  return name.startsWith('#') && point <= 0x10ffff ? String.fromCodePoint(point) : (ENTITIES[name] ?? escaped);
}

function backslash(escaped: string): string {
  const rest = escaped.replace(/^\\+/, '');
  if (rest.length === 5) return String.fromCharCode(Number.parseInt(rest.slice(1), 16));
  return /[nrt]/.test(rest) ? ' ' : rest;
}

/** One character's UTF-8 bytes. */
const PERCENT = /%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|%[0-7][\da-f]/gi;

const STEPS: [RegExp, (escaped: string) => string][] = [
  [/&(?:#x[\da-f]{1,6}|#\d{1,7}|[a-z]{2,4});/gi, entity],
  [/%(?:25)+/g, () => '%'],
  [PERCENT, percent],
  [/\\+(?:u[\da-fA-F]{4}|.|$)/gs, backslash],
  [/[\s+]{2,}|[^\S ]|\+/g, () => ' '],
];

/**
 * Undoes HTML, URL, form, JSON and Markdown escaping, and folds white space. It loses information on purpose: a value
 * and any of its spellings come out the same, so one search finds them all, in time linear in the text.
 */
export function unescaped(original: string): Unescaped {
  let text = original;
  const shifts = STEPS.map(([pattern, decode]) => {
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
