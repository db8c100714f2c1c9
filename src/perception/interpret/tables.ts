// Finds tables by how their cells line up, with or without grid lines, so that empty cells can be put in their places.
import type { Rect } from '../../core/geometry.ts';
import { groupIntoRows } from '../../elements/table.ts';
import type { SeenElement } from '../element.ts';
import { around, BoxIndex, bottom, gapX, offsetX, right, Sets } from '../layout/boxes.ts';
import type { Span } from '../layout/ink.ts';

/** The furthest that the next row may be, in heights of text. */
const MAX_ROW_PITCH = 4;
const [MIN_COLUMNS, MIN_ROWS] = [3, 3];
/** With fewer of its cells filled, it is a form or several things side by side. */
const MIN_FILLED = 0.6;

/** Whether two boxes are flush left, flush right or centred, but for the side bearings of their letters. */
function areAligned(a: Rect, b: Rect): boolean {
  const slack = 0.25 * Math.max(a.height, b.height, 8);
  return Math.abs(a.x - b.x) <= slack || Math.abs(right(a) - right(b)) <= slack || offsetX(a, b) <= slack;
}

/** Each table as rows of the elements in it. Four elements that make a rectangle belong to one table. */
export function tablesIn(elements: SeenElement[]): SeenElement[][][] {
  const rows = groupIntoRows(elements.filter(({ kind }) => kind !== 'icon'));
  const rowOf = new Map(rows.flatMap((row, number) => row.map((each) => [each, number])));
  const sets = new Sets();
  const numbers = new Map(rows.flat().map((each) => [each, sets.add()]));
  const index = new BoxIndex(rows.flat(), ({ rect }) => rect);
  const inTables = new Set<SeenElement>();
  for (const [number, row] of rows.entries()) {
    const reach = MAX_ROW_PITCH * Math.max(...row.map(({ rect }) => rect.height));
    const pairs = row.flatMap((upper) => {
      const { x, width } = upper.rect;
      const [lower] = index
        .in({ x: x - 4, y: bottom(upper.rect), width: width + 8, height: reach })
        .filter((each) => rowOf.get(each)! > number)
        .sort((a, b) => a.rect.y - b.rect.y);
      return lower && areAligned(upper.rect, lower.rect) ? { upper, lower } : [];
    });
    for (const alike of Map.groupBy(pairs, ({ lower }) => rowOf.get(lower)).values()) {
      if (alike.length < 2) continue;
      for (const each of alike.flatMap(({ upper, lower }) => [upper, lower])) {
        sets.join(numbers.get(alike[0]!.upper)!, numbers.get(each)!);
        inTables.add(each);
      }
    }
  }
  return [...Map.groupBy(inTables, (each) => sets.find(numbers.get(each)!)).values()].map((members) => {
    const own = [...new Set(members.map((each) => rowOf.get(each)!))].sort((a, b) => a - b);
    const box = around(members.map(({ rect }) => rect));
    return own.map((number) => rows[number]!.filter(({ rect }) => gapX(rect, box) < 0));
  });
}

/** The ranges of x that the cells cover. A heading that stands left of its right-aligned figures is in their column. */
function columnsOf(rows: SeenElement[][]): Span[] {
  const columns: Span[] = [];
  const fullest = rows.toSorted((a, b) => b.length - a.length)[rows.length >> 2]!;
  const spansColumns = ({ rect }: SeenElement) => fullest.filter((each) => gapX(each.rect, rect) < 0).length > 1;
  for (const { rect } of rows
    .flat()
    .filter((each) => !spansColumns(each))
    .sort((a, b) => a.rect.x - b.rect.x)) {
    const last = columns.at(-1);
    if (last && rect.x < last[1]) last[1] = Math.max(last[1], right(rect));
    else columns.push([rect.x, right(rect)]);
  }
  const isOnlyHeading = (column: Span) => rows.every((row, number) => fills(row, column) === (number === 0));
  const lacksHeading = (column: Span | undefined) => column !== undefined && !fills(rows[0]!, column);
  return columns.filter(
    (column, at) => !(isOnlyHeading(column) && (lacksHeading(columns[at + 1]) || lacksHeading(columns[at - 1]))),
  );
}

const fills = (row: SeenElement[], [start, end]: Span) => row.some(({ rect }) => rect.x < end && right(rect) > start);

/** The empty cells that come before some text in their row. Without them, that text would seem to be in an earlier column. */
export function emptyCellsOf(rows: SeenElement[][]): SeenElement[] {
  const columns = columnsOf(rows);
  const filled = rows.flatMap((row) => columns.filter((column) => fills(row, column))).length;
  if (columns.length < MIN_COLUMNS || rows.length < MIN_ROWS || filled < MIN_FILLED * rows.length * columns.length)
    return [];
  return rows.flatMap((row) => {
    const { y, height } = around(row.map(({ rect }) => rect));
    // Headings that stand beside their columns leave none of them empty.
    if (row.some((each) => !columns.some((column) => fills([each], column)))) return [];
    const empty = columns.filter((column) => column[1] <= row.at(-1)!.rect.x && !fills(row, column));
    return empty.map(
      ([start, end]): SeenElement => ({
        kind: 'cell',
        text: '',
        rect: { x: start, y, width: end - start, height },
        confidence: 1,
        source: 'shape',
      }),
    );
  });
}
