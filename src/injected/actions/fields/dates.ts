// Turns dates and times, as people write them, into the form that an input takes.
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const pad = (part: string | number) => String(part).padStart(2, '0');
const monthIn = (text: string) => MONTHS.findIndex((month) => text.toLowerCase().includes(month)) + 1;

/** A date in any spelling that can mean only one day. 03/04/2027 can mean two. */
function isoDate(text: string): string | undefined {
  const numbers = text.match(/\d+/g) ?? [];
  const year = numbers.find((number) => number.length === 4);
  const [first, second] = numbers.filter((number) => number.length <= 2).map(Number);
  if (!year || first === undefined || numbers.length > 3) return undefined;
  const named = monthIn(text);
  if (second === undefined) return named ? `${year}-${pad(named)}-${pad(first)}` : undefined;
  if (numbers[0] === year || second > 12 || first === second) return `${year}-${pad(first)}-${pad(second)}`;
  return first > 12 ? `${year}-${pad(second)}-${pad(first)}` : undefined;
}

function isoMonth(text: string): string | undefined {
  const month = monthIn(text) || /\b\d\d?\b/.exec(text)?.[0];
  const year = /\b\d{4}\b/.exec(text)?.[0];
  return year && month && (text.match(/\d+/g) ?? []).length <= 2 ? `${year}-${pad(month)}` : undefined;
}

const TIME = /(\d{1,2}):(\d\d)(:\d\d(?:\.\d+)?)?\s*(?:([ap])\.?m\.?)?$/i;

function isoTime(text: string): string | undefined {
  const [, hours, minutes, seconds = '', half] = TIME.exec(text) ?? [];
  if (!hours) return undefined;
  return `${pad(half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hours)}:${minutes}${seconds}`;
}

/** The form that an input of this type takes, from the ways in which people write it. */
export function inputForm(type: string, text: string): string {
  if (type === 'date') return isoDate(text) ?? text;
  if (type === 'month') return isoMonth(text) ?? text;
  if (type === 'time') return isoTime(text) ?? text;
  if (type !== 'datetime-local') return text;
  const [date, time] = [isoDate(text.replace(TIME, '')), isoTime(text)];
  return date && time ? `${date}T${time}` : text;
}
