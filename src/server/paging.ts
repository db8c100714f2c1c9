/** A part of an answer, and the sentence that says how to get the rest. */
export interface Part {
  text: string;
  note?: string;
}

interface Cut {
  value: unknown;
  unit: 'Characters' | 'Items' | 'Fields';
  end: number;
  total: number;
  /** One item was longer than the whole budget. */
  shortened?: boolean;
}

export function pageText(text: string, most: number, offset: number): Part {
  let end = Math.min(text.length, offset + most);
  const lineEnd = end < text.length ? text.lastIndexOf('\n', end - 1) + 1 : 0;
  end = lineEnd > offset + most / 2 ? lineEnd : wholeCharacter(text, end, offset);
  return {
    text: text.slice(offset, end),
    note: noteFor({ value: text, unit: 'Characters', end, total: text.length }, offset),
  };
}

/** Cuts the array or string that makes up most of `value`, so that what is left is JSON of the same shape. */
export function pageJson(value: unknown, most: number, offset: number): Part {
  const whole = JSON.stringify(value);
  if (offset === 0 && whole.length <= most) return { text: whole };
  const part = cut(value, most, offset);
  return { text: JSON.stringify(part.value), note: noteFor(part, offset) };
}

function noteFor({ unit, end, total, shortened }: Cut, offset: number): string | undefined {
  if (offset > 0 && offset >= total)
    return `offset ${offset} is past the end: there are ${total} ${unit.toLowerCase()}.`;
  const sentences = [
    end < total &&
      `${unit} ${offset + 1} to ${end} of ${total}. For the rest, pass offset:${end} or a larger max_chars.`,
    shortened && 'This one was shortened; a larger max_chars gives it whole.',
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

function sizeOf(value: unknown): number {
  return JSON.stringify(value).length;
}

function cut(value: unknown, most: number, offset: number): Cut {
  if (typeof value === 'string') return cutString(value, most, offset);
  if (Array.isArray(value)) return cutItems(value, most, offset);
  if (typeof value !== 'object' || value === null) return { value, unit: 'Items', end: 1, total: 1 };
  const total = sizeOf(value);
  const fields = Object.entries(value);
  for (const [name, field] of fields) {
    const size = sizeOf(field);
    if (size <= total / 2 && fields.length > 1) continue;
    const part = cut(field, most - (total - size), offset);
    return { ...part, value: { ...value, [name]: part.value } };
  }
  const part = cutItems(
    fields.map(([name, field]) => ({ [name]: field })),
    most,
    offset,
  );
  return {
    ...part,
    unit: 'Fields',
    value: Object.fromEntries(part.value.flatMap((field) => Object.entries(field as object))),
  };
}

function cutItems(items: unknown[], most: number, offset: number): Cut & { value: unknown[] } {
  let end = offset;
  for (let used = 1; end < items.length; end++) {
    used += sizeOf(items[end]) + 1;
    if (used > most) break;
  }
  const paging = { unit: 'Items', total: items.length } as const;
  if (end > offset || offset >= items.length) return { ...paging, value: items.slice(offset, end), end };
  const alone = cut(items[offset], most - 2, 0);
  return { ...paging, value: [alone.value], end: offset + 1, shortened: alone.shortened || alone.end < alone.total };
}

function cutString(text: string, most: number, offset: number): Cut {
  let length = Math.max(1, most - 2);
  // Escapes make the JSON longer than the text.
  for (let size = sizeOf(text.slice(offset, offset + length)); size > most && length > 1; ) {
    length = Math.max(1, Math.floor((length * most) / size) - 1);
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
