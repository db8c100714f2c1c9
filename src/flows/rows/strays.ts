// Finds what a spreadsheet holds beside its data, which a flow would enter as if it were a row like any other.

const SPREADSHEET_ERROR = /^#(N\/A|REF!|VALUE!|DIV\/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!)$/;
const TOTAL = /^((grand|sub) ?)?(totals?|totale|totaal|sum|summe|gesamt|somme|suma|итого|合计|总计):?$/i;
const MAX_UNIT_CHARS = 8;

export interface NumberedRow {
  /** As a spreadsheet numbers it. */
  line: number;
  /** All of its cells, and those of the columns that the flow takes. */
  cells: string[];
  row: string[];
}

const hasDigit = (cell: string) => /\d/.test(cell);

/** Throws, naming the row. Only the person can say that it is no data, by deleting it. */
export function refuseStrays(rows: NumberedRow[]): void {
  for (const [at, { line, cells, row }] of rows.entries()) {
    const error = row.find((cell) => SPREADSHEET_ERROR.test(cell));
    if (error) throw new Error(`row ${line} has ${error}: an error, or a formula with no saved value.`);
    const filled = cells.map((cell) => cell.trim()).filter(Boolean);
    if (filled.length === cells.length || rows.length === 1) continue;
    if (TOTAL.test(filled[0] ?? '') && filled.slice(1).every(hasDigit) && filled.length > 1)
      throw new Error(`row ${line} looks like a total. Delete it, or fill its empty cells if it is data.`);
    const isUnit = (cell: string, column: number) =>
      cell.trim() === '' ||
      (!hasDigit(cell) && cell.length <= MAX_UNIT_CHARS && /^[-+]?[\d.,]+$/.test(rows[1]?.cells[column] ?? ''));
    if (at === 0 && cells.every(isUnit)) throw new Error(`row ${line} looks like the columns' units. Delete it.`);
  }
}
