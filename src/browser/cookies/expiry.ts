/** Chrome's timestamps start in 1601. */
export const SECONDS_BEFORE_1970 = 11_644_473_600;

const NO_EXPIRY = /^(|session|null|none|undefined|n\/a|at the end of the session)$/i;
const NUMBER = /^[+-]?\d+([.,]\d+)?(e[+-]?\d+)?$/i;
const WITH_THOUSANDS_SEPARATORS = /^\d{1,3}([,.\s]\d{3}){3,}$/;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T\s,]+(.*))?$/i;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?:[\s,]+(.*))?$/;
const ZONE = /(Z|\b(GMT|UTC?|[ECMP][SD]T)\b.*|:\d\d(\.\d+)?\s*[+-]\d\d:?\d\d)$/i;

/** Returns seconds since 1970, or undefined for a session cookie. Throws if `given` is not a date. */
export function readExpiry(given: unknown): number | undefined {
  const text = String(given ?? '')
    .normalize('NFKC')
    .trim();
  if (NO_EXPIRY.test(text)) return undefined;
  if (NUMBER.test(text)) return fromTimestamp(Number(text.replace(',', '.')));
  if (WITH_THOUSANDS_SEPARATORS.test(text)) return fromTimestamp(Number(text.replace(/\D/g, '')));
  const date = withMonthFirst(text);
  // Date.parse accepts almost anything, so require a year and a month first.
  const isDate =
    date !== text || (/\d\d.*\d\d/.test(text) && /jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec/i.test(text));
  const time = isDate ? Date.parse(ZONE.test(date) ? date : `${date} UTC`) : Number.NaN;
  if (Number.isNaN(time)) throw new Error('its expiry is not a date');
  return time / 1000;
}

/** Tells seconds, milliseconds and microseconds apart by size: their ranges of plausible dates do not overlap. */
function fromTimestamp(count: number): number | undefined {
  if (count <= 0) return undefined;
  if (count < 3e11) return count;
  if (count < 3e14) return count / 1e3;
  if (count < SECONDS_BEFORE_1970 * 1e6) return count / 1e6;
  return Math.min(count / 1e6 - SECONDS_BEFORE_1970, 3e11);
}

/** Rewrites a numeric date as month/day/year, the only order that Date.parse accepts with every time format. */
function withMonthFirst(text: string): string {
  const iso = YEAR_FIRST.exec(text);
  if (iso) return `${iso[2]}/${iso[3]}/${iso[1]} ${iso[4] ?? ''}`;
  const [, first, separator, second, year, time = ''] = YEAR_LAST.exec(text) ?? [];
  if (year === undefined) return text;
  const dayFirst = separator === '.' || Number(first) > 12;
  if (!dayFirst && Number(second) <= 12 && Number(first) !== Number(second)) {
    throw new Error(
      `its expiry ${first}${separator}${second}${separator}${year} could be day or month first; write it as YYYY-MM-DD`,
    );
  }
  return dayFirst ? `${second}/${first}/${year} ${time}` : `${first}/${second}/${year} ${time}`;
}
