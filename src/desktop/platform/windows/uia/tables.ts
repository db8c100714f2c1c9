import { DeskhandError } from '../../../../core/error.ts';
import { addressOf } from '../../../../elements/address.ts';
import type { CellRange, Control, TableCell, TableInfo } from '../../accessibility.ts';
import type { DesktopWindow } from '../../window.ts';
import { type ComObject, withBstr } from '../com.ts';
import { currentProperty, ignoreComErrors, itemsOf, patternOf } from './client.ts';
import { PROPERTY_IDS, withLineFeeds } from './controls.ts';
import { GridPattern, SpreadsheetPattern, TablePattern, VirtualizedItemPattern } from './interfaces.ts';
import { adopt, find, isShown } from './tree.ts';

const UIA_SpreadsheetItemFormulaPropertyId = 30129;
/** A sheet's Grid pattern may count only what is in view, and its row and column titles too. */
const SHEET_SIZE = { rows: 1_048_576, columns: 16_384 };

export function table(window: DesktopWindow, id: string): TableInfo | undefined {
  const found = find(window, id);
  if (!found || found.control.sheet) return found && SHEET_SIZE;
  return ignoreComErrors(window.hwnd, () => {
    using grid = patternOf(found.element, GridPattern);
    if (!grid) return undefined;
    const [rows, columns]: [[number], [number]] = [[0], [0]];
    GridPattern.get_CurrentRowCount(grid, rows);
    GridPattern.get_CurrentColumnCount(grid, columns);
    const headers = headersOf(found.element);
    return { rows: rows[0], columns: columns[0], ...(headers.length === columns[0] && { headers }) };
  });
}

export function cells(
  window: DesktopWindow,
  id: string,
  range: CellRange,
  formulas: boolean,
): TableCell[][] | undefined {
  using source = cellSource(window, id);
  if (!source) return undefined;
  return Array.from({ length: range.rows }, (_, down) =>
    Array.from({ length: range.columns }, (_, across) => {
      const position = { row: range.row + down, column: range.column + across };
      const cell = ignoreComErrors(window.hwnd, () => {
        using element = source.elementAt(position.row, position.column);
        return element && readCell(element, source.isSheet, formulas);
      });
      if (cell) return cell;
      const cause = `The program does not give the cell ${addressOf(position)}.`;
      throw new DeskhandError('unavailable', cause, 'Read a smaller range, or scroll to that cell first.');
    }),
  );
}

export function cellAt(window: DesktopWindow, id: string, row: number, column: number): Control | undefined {
  using source = cellSource(window, id);
  return ignoreComErrors(window.hwnd, () => {
    using element = source?.elementAt(row, column);
    const found = element && adopt(element);
    return found && isShown(found) ? found.control : undefined;
  });
}

function cellSource(window: DesktopWindow, id: string) {
  const found = find(window, id);
  const isSheet = found?.control.sheet === true;
  const pattern =
    found && ignoreComErrors(window.hwnd, () => patternOf(found.element, isSheet ? SpreadsheetPattern : GridPattern));
  if (!pattern) return undefined;
  return {
    isSheet,
    elementAt: (row: number, column: number) =>
      isSheet
        ? withBstr(addressOf({ row, column }), (name) => SpreadsheetPattern.GetItemByName(pattern, name))
        : GridPattern.GetItem(pattern, row, column),
    [Symbol.dispose]: () => pattern[Symbol.dispose](),
  };
}

function readCell(element: ComObject, isSheet: boolean, formulas: boolean): TableCell {
  // A cell that is out of view may be a placeholder, without properties.
  using placeholder = patternOf(element, VirtualizedItemPattern);
  if (placeholder) VirtualizedItemPattern.Realize(placeholder);
  const read = (id: number) => currentProperty(element, id);
  if (!isSheet && read(PROPERTY_IDS.IsPassword)) return { text: '' };
  // A sheet's cell is named by its address.
  const shown = read(PROPERTY_IDS.ValueValue) ?? (isSheet ? '' : read(PROPERTY_IDS.Name));
  const formula = formulas ? String(read(UIA_SpreadsheetItemFormulaPropertyId)) : '';
  return { text: withLineFeeds(String(shown ?? '')), ...(formula.startsWith('=') && { formula }) };
}

function headersOf(element: ComObject): string[] {
  using pattern = patternOf(element, TablePattern);
  return itemsOf(pattern && TablePattern.GetCurrentColumnHeaders(pattern)).map((each) => {
    using header = each;
    return String(currentProperty(header, PROPERTY_IDS.Name) ?? '');
  });
}
