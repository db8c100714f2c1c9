import { DeskhandError } from '../../../../core/error.ts';
import { addressOf } from '../../../../elements/address.ts';
import type { CellRange, Control, TableCell, TableInfo } from '../../accessibility.ts';
import type { Pointer } from '../../native/ffi.ts';
import type { DesktopWindow } from '../../window.ts';
import { cfArray, cfNumber, primitiveOf } from '../foundation.ts';
import { asElement, attribute, childrenOf, elementsOf, parameterized, roleOf } from './elements.ts';
import { firstTextIn } from './text.ts';
import { controls, find, itemOf } from './tree.ts';

const TABLE_ROLES = ['AXTable', 'AXOutline', 'AXGrid'];

export function table(window: DesktopWindow, id: string): TableInfo | undefined {
  const element = tableElement(window, id);
  if (!element) return undefined;
  const list = (name: string) => elementsOf(attribute(element, name));
  // A program that lists only the rows in view gives the true count apart.
  const count = (name: string, listed: number) => Math.max(listed, Number(primitiveOf(attribute(element, name)) ?? 0));
  const rows = list('AXRows');
  const columns = count('AXColumnCount', list('AXColumns').length || (rows[0] ? childrenOf(rows[0]).length : 0));
  const header = asElement(attribute(element, 'AXHeader'));
  // In a web page the header is made of cells, which are in the rows too.
  const titles = header ? childrenOf(header).filter((child) => roleOf(child) === 'AXButton') : [];
  const headers = titles.map((title) => firstTextIn(title));
  return { rows: count('AXRowCount', rows.length), columns, ...(headers.length === columns && { headers }) };
}

/** macOS has no attribute for a cell's formula. */
export function cells(
  window: DesktopWindow,
  id: string,
  range: CellRange,
  formulas: boolean,
): TableCell[][] | undefined {
  if (formulas) throw new DeskhandError('unavailable', 'macOS does not give formulas.', 'Read the range without them.');
  const element = tableElement(window, id);
  if (!element) return undefined;
  const cellsOfRow = rowReader(element);
  return Array.from({ length: range.rows }, (_, down) => {
    const row = range.row + down;
    const cellAtColumn = cellsOfRow(row);
    return Array.from({ length: range.columns }, (_, across) => {
      const column = range.column + across;
      const cell = cellAtColumn(column);
      if (cell !== undefined) return { text: cell ? firstTextIn(cell) : '' };
      const cause = `The program does not give the cell ${addressOf({ row, column })}.`;
      throw new DeskhandError('unavailable', cause, 'Read a smaller range, or scroll to that cell first.');
    });
  });
}

export function cellAt(window: DesktopWindow, id: string, row: number, column: number): Control | undefined {
  const element = tableElement(window, id);
  const cell = element && rowReader(element)(row)(column);
  const [key] = (cell && itemOf(cell)?.id.split(' ')) || [];
  return key ? controls(window)?.find((each) => each.id.split(' ')[0] === key) : undefined;
}

function tableElement(window: DesktopWindow, id: string): Pointer | undefined {
  const found = find(window, id);
  return found && TABLE_ROLES.includes(String(found.properties.AXRole)) ? found.element : undefined;
}

/** A cell is null where its row is shorter, as a group's title is, and undefined where the row is not known. */
function rowReader(table: Pointer): (row: number) => (column: number) => Pointer | null | undefined {
  const rows = elementsOf(attribute(table, 'AXRows'));
  const hasAllRows = rows.length >= Number(primitiveOf(attribute(table, 'AXRowCount')) ?? 0);
  return (row) => {
    const element = hasAllRows ? rows[row] : undefined;
    const children = element && childrenOf(element);
    return (column) => {
      // By position first: a row's children leave out the places that a merged cell covers.
      const position = cfArray([cfNumber(column), cfNumber(row)]);
      return (
        asElement(parameterized(table, 'AXCellForColumnAndRow', position)) ?? (children && (children[column] ?? null))
      );
    };
  };
}
