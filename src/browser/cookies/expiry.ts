/** Chrome counts from 1601. */
export const SECONDS_BEFORE_1970 = 11_644_473_600;

const NEVER_SET = /^(|session|null|none|undefined|n\/a|at the end of the session)$/i;
const NUMBER = /^[+-]?\d+([.,]\d+)?(e[+-]?\d+)?$/i;
const GROUPED = /^\d{1,3}([,.\s]\d{3}){3,}$/;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T\s,]+(.*))?$/i;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?:[\s,]+(.*))?$/;
const ZONE = /(Z|\b(GMT|UTC?|[ECMP][SD]T)\b.*|:\d\d(\.\d+)?\s*[+-]\d\d:?\d\d)$/i;

/** Seconds since 1970, or undefined for a session cookie. Throws what is wrong with anything else. */
export function readExpiry(given: unknown): number | undefined {
  const text = String(given ?? '')
    .normalize('NFKC')
    .trim();
  if (NEVER_SET.test(text)) return undefined;
  if (NUMBER.test(text)) return fromCount(Number(text.replace(',', '.')));
  if (GROUPED.test(text)) return fromCount(Number(text.replace(/\D/g, '')));
  const date = withMonthFirst(text);
  // Date.parse makes a date of almost anything, so a year and a month's name or number must be seen first.
  const isDate =
    date !== text || (/\d\d.*\d\d/.test(text) && /jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec/i.test(text));
  const time = isDate ? Date.parse(ZONE.test(date) ? date : `${date} UTC`) : Number.NaN;
  if (Number.isNaN(time)) throw new Error('its expiry is not a date');
  return time / 1000;
}

/** Exports count in seconds, milliseconds or microseconds. No real date in one unit is a real date in another. */
function fromCount(count: number): number | undefined {
  if (count <= 0) return undefined;
  if (count < 3e11) return count;
  if (count < 3e14) return count / 1e3;
  if (count < SECONDS_BEFORE_1970 * 1e6) return count / 1e6;
  return Math.min(count / 1e6 - SECONDS_BEFORE_1970, 3e11);
}

/** A date in figures as month/day/year, the one order that Date.parse takes with any spelling of the time. */
function withMonthFirst(text: string): string {
  const iso = YEAR_FIRST.exec(text);
  if (iso) return `${iso[2]}/${iso[3]}/${iso[1]} ${iso[4] ?? ''}`;
  const [, first, mark, second, year, time = ''] = YEAR_LAST.exec(text) ?? [];
  if (year === undefined) return text;
  const dayFirst = mark === '.' || Number(first) > 12;
  if (!dayFirst && Number(second) <= 12 && Number(first) !== Number(second)) {
    throw new Error(
      `its expiry ${first}${mark}${second}${mark}${year} could be day or month first; write it as YYYY-MM-DD`,
    );
  }
  return dayFirst ? `${second}/${first}/${year} ${time}` : `${first}/${second}/${year} ${time}`;
}
