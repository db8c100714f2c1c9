// LibreOffice tells a cell's formula only up to its first colon or semicolon. The formula bar has all of it, so the
// cursor visits each such cell, and is then put back.
import type { Deadline } from '../../../../core/deadline.ts';
import { addressOf, type CellPosition, parseAddress } from '../../../../elements/address.ts';
import { isSameRow } from '../../../../elements/table.ts';
import type { CellRange, TableCell } from '../../accessibility.ts';
import type { Accessible } from '../accessible.ts';
import { sequence } from '../table.ts';
import type { Node } from '../tree/node.ts';

/** The formula bar may follow the cursor only once the program is idle. */
const FOLLOW = { tries: 50, ms: 10 };
/** Left of the call's time for putting the cursor back and answering. */
const RESERVE_MS = 5000;

type Part = Omit<Node, 'children'>;

/** Completes in place the formulas that are `cut`, as far as that is safe. `controls` are those of the sheet's window. */
export async function completeFormulas(
  sheet: Accessible,
  controls: Part[],
  range: CellRange,
  rows: TableCell[][],
  deadline: Deadline,
): Promise<void> {
  const [bar, ...editors] = controls.filter(({ paragraphField }) => paragraphField).sort((a, b) => a.rect.y - b.rect.y);
  const nameBox = controls.find(
    ({ role, rect, value = '' }) =>
      role === 'textbox' &&
      bar &&
      rect.x < bar.rect.x &&
      isSameRow(rect, bar.rect) &&
      value.split(':').every(parseAddress),
  );
  const holder = await bar?.accessible.parent();
  // Moving the cursor would end an edit, or put a reference into it.
  if (!holder || !nameBox?.value || editors.length > 0) return;

  const visit = async ({ row, column }: CellPosition) => (await sheet.cell(row, column))?.grabFocus();
  const formulaAt = async (position: CellPosition, start: string) => {
    await visit(position);
    for (let tries = 0; tries < FOLLOW.tries; tries++) {
      const [address, text] = await Promise.all([nameBox.accessible.allText(), linesOf(holder)]);
      if (address === addressOf(position) && text.includes(start)) return text;
      await deadline.sleep(FOLLOW.ms);
    }
    return undefined;
  };
  const cut = rows.flatMap((cells, row) =>
    cells.flatMap((cell, column) => (cell.cut ? { cell, row: range.row + row, column: range.column + column } : [])),
  );
  try {
    for (const { cell, ...position } of cut) {
      const formula = deadline.remaining > RESERVE_MS && (await formulaAt(position, cell.formula ?? ''));
      if (!formula) break;
      Object.assign(cell, { formula, cut: undefined });
    }
  } finally {
    // The first cell that was in view scrolls the sheet back.
    const first = parseAddress(controls.find(({ role }) => role === 'cell')?.name ?? '');
    if (first) await visit(first);
    if (await nameBox.accessible.setText(nameBox.value)) await nameBox.accessible.doAction(0);
  }
}

async function linesOf(holder: Accessible): Promise<string> {
  const lines = sequence(0, await holder.childCount()).map(async (at) => (await holder.child(at))?.allText());
  return (await Promise.all(lines)).join('\n');
}
