import { DeskhandError } from '../../../core/error.ts';
import { clip, quote } from '../../../core/text.ts';
import { addressOf, parseAddress } from '../../../elements/address.ts';
import type { CellRange } from '../../platform/accessibility.ts';

/** Whole columns have no `rows`, and whole rows no `columns`. */
export type OpenRange = Pick<CellRange, 'row' | 'column'> & Partial<CellRange>;

/** `B2`, `A1:F500`, `A:C` or `2:10`, with its corners in any order. */
export function parseRange(text: string): OpenRange {
  const parts = text.replace(/[\s$]/g, '').split(':');
  const all = (pattern: RegExp) => parts.length === 2 && parts.every((part) => pattern.test(part));
  const [wholeColumns, wholeRows] = [all(/^[a-z]+$/i), all(/^\d+$/)];
  const corners = parts.map((part) => parseAddress(wholeColumns ? `${part}1` : wholeRows ? `A${part}` : part));
  const [a, b] = parts.length === 1 ? [corners[0], corners[0]] : corners;
  if (!a || !b || parts.length > 2) {
    const remedy = /[!.]/.test(text) ? 'Only the sheet that shows can be read: click its tab first.' : undefined;
    throw new DeskhandError(
      'bad_argument',
      `range: expected one such as A1:F500, B2, A:C or 2:10, got ${quote(clip(text, 60))}.`,
      remedy,
    );
  }
  return {
    row: Math.min(a.row, b.row),
    column: Math.min(a.column, b.column),
    rows: wholeColumns ? undefined : Math.abs(a.row - b.row) + 1,
    columns: wholeRows ? undefined : Math.abs(a.column - b.column) + 1,
  };
}

export function rangeName({ row, column, rows, columns }: CellRange): string {
  return `${addressOf({ row, column })}:${addressOf({ row: row + rows - 1, column: column + columns - 1 })}`;
}
