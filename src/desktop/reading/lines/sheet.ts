import { clip } from '../../../core/text.ts';
import { addressOf, parseAddress } from '../../../elements/address.ts';
import { holdsText } from '../../../elements/search.ts';
import { renderRow } from '../../../elements/table.ts';
import type { Entry } from '../outline.ts';
import type { WindowLine } from './line.ts';

/**
 * A spreadsheet's cells in view, a row to a line. A cell is a target by its address, so only the current one, and
 * those that `find` matches, have lines and refs of their own.
 */
export function sheetLines(
  sheet: Entry,
  depth: number,
  find: string | undefined,
  lineOf: (cell: Entry) => WindowLine,
  maxChars: number,
): WindowLine[] {
  const cells = sheet.children.flatMap((entry) => {
    const position = parseAddress(entry.name);
    return position ? { ...position, entry, text: entry.control.value ?? '' } : [];
  });
  const position = parseAddress(find ?? '');
  const isWanted = ({ entry, text }: (typeof cells)[number]) =>
    find === undefined
      ? entry.control.states.includes('focused')
      : (position && entry.name === addressOf(position)) || holdsText(text, find, true);
  const wanted = cells.filter(isWanted);
  const used = cells.filter(({ text }) => text !== '');
  const first = Math.min(...used.map(({ column }) => column));

  const rows = [...Map.groupBy(used, ({ row }) => row)]
    .filter(([row]) => find === undefined || wanted.some((cell) => cell.row === row))
    .sort(([a], [b]) => a - b)
    .map(([row, members]): WindowLine => {
      const last = Math.max(...members.map(({ column }) => column));
      const texts = Array.from(
        { length: last - first + 1 },
        (_, at) => members.find(({ column }) => column === first + at)?.text ?? '',
      );
      return {
        identity: `${sheet.control.id} row ${row}`,
        depth,
        zone: 'view',
        role: 'row',
        name: [...new Set([first, last])].map((column) => addressOf({ row, column })).join(':'),
        value: clip(renderRow(texts), maxChars),
        startsRow: true,
      };
    });
  // The current cell is one line, wherever it moves.
  const identity = find === undefined ? { identity: `${sheet.control.id} current` } : undefined;
  return [...wanted.map(({ entry }) => ({ ...lineOf(entry), ...identity })), ...rows];
}
