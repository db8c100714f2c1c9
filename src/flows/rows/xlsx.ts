import type { CellValue } from 'hucre';
import { loadShipped } from '../../core/shipped/runtime.ts';
import type { Grid } from '../../elements/table.ts';
import type library from './xlsx-library.ts';

/** A format such as 00000 or 000-0000, whose zeros are part of a code. Any other only decorates its number. */
const CODE_FORMAT = /^0{2,}(?:(?:\\?[- ]|"[^"]*")0+)*$/;
const DAY_MS = 86_400_000;

/** The visible sheets. Dates are ISO dates, and numbers are plain but for their leading zeros. */
export async function sheetsOf(bytes: Uint8Array): Promise<Grid[]> {
  const { readXlsx, formatValue } = (loadShipped('xlsx.lib.cjs') as { default: typeof library }).default;
  const { sheets } = await readXlsx(bytes, {
    readStyles: true,
    sheets: ({ hidden, veryHidden }) => !hidden && !veryHidden,
  });
  return sheets.map(({ rows, cells }) =>
    rows.map((values, row) =>
      values.map((value, column) => {
        const cell = cells?.get(`${row},${column}`);
        // A workbook that a program wrote may hold formulas that nothing has worked out yet.
        if (cell?.formula && (value ?? cell.formulaResult ?? undefined) === undefined) return '#N/A';
        const format = cell?.style?.numFmt ?? '';
        return typeof value === 'number' && CODE_FORMAT.test(format) ? formatValue(value, format) : textOf(value);
      }),
    ),
  );
}

function textOf(value: CellValue): string {
  // A spreadsheet shows 15 digits, and so hides the noise of binary fractions.
  if (typeof value === 'number') return String(Number(value.toPrecision(15)));
  if (!(value instanceof Date)) return String(value ?? '');
  const time = Math.round(value.getTime() / 1000) * 1000;
  const [date = '', clock = ''] = new Date(time).toISOString().split(/T|(?::00)?\.000Z/);
  // A time of day alone is stored as a time on the calendar's first day.
  return value.getUTCFullYear() < 1900 ? clock : time % DAY_MS === 0 ? date : `${date} ${clock}`;
}
