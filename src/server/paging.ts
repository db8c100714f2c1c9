// Cuts a long answer into pages.

/** Which part of an answer a page holds. */
interface Range {
  unit: 'Characters' | 'Items' | 'Fields';
  end: number;
  total: number;
  /** One item was longer than the whole budget. */
  shortened?: boolean;
}

/** `range` is unset for an answer that needed no cut. */
export interface Page {
  text: string;
  range?: Range;
}

interface Cut extends Range {
  value: unknown;
}

export function pageText(text: string, max: number, offset: number): Page {
  if (offset === 0 && text.length <= max) return { text };
  let end = Math.min(text.length, offset + max);
  const lineEnd = end < text.length ? text.lastIndexOf('\n', end - 1) + 1 : 0;
  end = lineEnd > offset + max / 2 ? lineEnd : wholeCharacter(text, end, offset);
  return { text: text.slice(offset, end), range: { unit: 'Characters', end, total: text.length } };
}

/** Cuts the array or string that makes up most of `value`, so that what is left is JSON of the same shape. */
export function pageJson(value: unknown, max: number, offset: number): Page {
  const whole = JSON.stringify(value);
  if (offset === 0 && whole.length <= max) return { text: whole };
  const range = cut(value, max, offset);
  return { text: JSON.stringify(range.value), range };
}

/** Says how to get the rest. A write's answer is `kept`: calling it again without `offset` would write again. */
export function pagingNote({ range }: Page, offset: number, kept = false): string | undefined {
  if (!range) return undefined;
  const { unit, end, total, shortened } = range;
  if (offset > 0 && offset >= total)
    return `offset ${offset} is past the end: there are ${total} ${unit.toLowerCase()}.`;
  const how = kept ? 'with the same arguments; that runs nothing again' : 'or a larger max_chars';
  const sentences = [
    end < total && `${unit} ${offset + 1} to ${end} of ${total}. For the rest, pass offset:${end} ${how}.`,
    shortened && `This one was shortened; ${kept ? 'the same offset with ' : ''}a larger max_chars gives it whole.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

function sizeOf(value: unknown): number {
  return JSON.stringify(value).length;
}

function cut(value: unknown, max: number, offset: number): Cut {
  if (typeof value === 'string') return cutString(value, max, offset);
  if (Array.isArray(value)) return cutItems(value, max, offset);
  if (typeof value !== 'object' || value === null) return { value, unit: 'Items', end: 1, total: 1 };
  const total = sizeOf(value);
  const fields = Object.entries(value);
  for (const [name, field] of fields) {
    const size = sizeOf(field);
    if (size <= total / 2 && fields.length > 1) continue;
    const part = cut(field, max - (total - size), offset);
    return { ...part, value: { ...value, [name]: part.value } };
  }
  const part = cutItems(
    fields.map(([name, field]) => ({ [name]: field })),
    max,
    offset,
  );
  return {
    ...part,
    unit: 'Fields',
    value: Object.fromEntries(part.value.flatMap((field) => Object.entries(field as object))),
  };
}

function cutItems(items: unknown[], max: number, offset: number): Cut & { value: unknown[] } {
  let end = offset;
  for (let used = 1; end < items.length; end++) {
    used += sizeOf(items[end]) + 1;
    if (used > max) break;
  }
  const paging = { unit: 'Items', total: items.length } as const;
  if (end > offset || offset >= items.length) return { ...paging, value: items.slice(offset, end), end };
  const alone = cut(items[offset], max - 2, 0);
  return { ...paging, value: [alone.value], end: offset + 1, shortened: alone.shortened || alone.end < alone.total };
}

function cutString(text: string, max: number, offset: number): Cut {
  let length = Math.max(1, max - 2);
  // Escapes make the JSON longer than the text.
  for (let size = sizeOf(text.slice(offset, offset + length)); size > max && length > 1; ) {
    length = Math.max(1, Math.floor((length * max) / size) - 1);
    size = sizeOf(text.slice(offset, offset + length));
  }
  const end = wholeCharacter(text, Math.min(text.length, offset + length), offset);
  return { value: text.slice(offset, end).toWellFormed(), unit: 'Characters', end, total: text.length };
}

/** `end`, moved off the middle of a surrogate pair. */
function wholeCharacter(text: string, end: number, start: number): number {
  if ((text.codePointAt(end - 1) ?? 0) <= 0xffff) return end;
  return end - 1 > start ? end - 1 : end + 1;
}
