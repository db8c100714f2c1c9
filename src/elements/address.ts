// A spreadsheet's addresses, such as `B12`.

/** Counted from 0. */
export interface CellPosition {
  row: number;
  column: number;
}

function columnName(column: number): string {
  return (column >= 26 ? columnName(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26));
}

export function addressOf({ row, column }: CellPosition): string {
  return `${columnName(column)}${row + 1}`;
}

/** Takes either case, and `$B$12`. Undefined for anything else. */
export function parseAddress(text: string): CellPosition | undefined {
  const [, letters, digits] = /^\$?([A-Z]{1,3})\$?([1-9]\d{0,7})$/.exec(text.trim().toUpperCase()) ?? [];
  if (!letters || !digits) return undefined;
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
  return { row: Number(digits) - 1, column };
}
