// Which column of its table a cell is in, where cells are merged.
import { placeCells } from '../../../elements/table.ts';
import { nameOf } from '../../dom/names.ts';
import { closest } from '../../dom/tree.ts';
import { cellsOf, isShown, spansOf } from '../../extract/tables.ts';

type Places = (Element | undefined)[];

/** For each group of rows in which a cell spans rows: the cell in each column of each row. It lasts for one walk. */
let layouts = new WeakMap<Element, Map<Element, Places> | undefined>();

export function clearRowLayouts(): void {
  layouts = new WeakMap();
}

function layOut(rows: Element[], cellsIn: (row: Element) => Element[]): Places[] {
  const cells = rows.map((row) => cellsIn(row).map((element) => ({ ...spansOf(element), column: undefined, element })));
  return placeCells(cells).map((places) => places.map((cell) => cell?.element));
}

/** The cell in each of a row's columns, which may belong to a row above. `cells` are the row's own. */
export function placesIn(row: Element, cells: Element[]): Places {
  const group = row.parentElement;
  if (group && !layouts.has(group)) {
    const rows = group.querySelector('[rowspan],[aria-rowspan]') && [...group.children].filter(isShown);
    layouts.set(
      group,
      rows ? new Map(layOut(rows, cellsOf).map((places, at) => [rows[at] as Element, places])) : undefined,
    );
  }
  const known = group && layouts.get(group)?.get(row);
  return known || (cells.some((cell) => cell.hasAttributes()) && layOut([row], () => cells)[0]) || cells;
}

/** The heading over the cell that a field is in. It stands in for the label that such a field usually lacks. */
export function columnHeadingOf(field: Element): string {
  const cell = closest(field, 'td');
  const row = cell?.parentElement;
  const table = cell?.closest('table');
  const heading = table?.tHead?.lastElementChild ?? table?.rows[0];
  if (!row || !heading || heading === row || (!table?.tHead && heading.querySelector('td'))) return '';
  const above = placesIn(heading, cellsOf(heading))[placesIn(row, cellsOf(row)).indexOf(cell)];
  return above instanceof HTMLTableCellElement && above.colSpan === 1 ? nameOf(above, 'columnheader') : '';
}
