// Groups glyphs into lines of text.
import type { Rect } from '../../core/geometry.ts';
import { area, around, BoxIndex, bottom, gapX, gapY, grown, offsetY, overlap, Sets } from './boxes.ts';
import type { Edges } from './edges.ts';

/** Joins each box with the `partners` that it picks within its `reach`, and returns each group's bounding box. */
function merge(boxes: Rect[], reach: (box: Rect) => Rect, partners: (box: Rect, near: Rect[]) => Rect[]): Rect[] {
  const sets = new Sets();
  const numbers = new Map(boxes.map((box) => [box, sets.add()]));
  const index = new BoxIndex(boxes, (box) => box);
  for (const [box, number] of numbers) {
    const near = index.in(reach(box)).filter((each) => each !== box);
    for (const partner of partners(box, near)) sets.join(number, numbers.get(partner)!);
  }
  return [...Map.groupBy(boxes, (_, number) => sets.find(number)).values()].map(around);
}

/** Letters of one size on one line, no further apart than words are. */
function joinHorizontally(boxes: Rect[], edges: Edges): Rect[] {
  return merge(
    boxes,
    (box) => grown(box, 1.1 * box.height, 0),
    (box, near) =>
      near.filter(
        (other) =>
          other.height <= box.height &&
          other.height >= 0.48 * box.height &&
          offsetY(box, other) <= 0.42 * other.height &&
          !edges.hasBorderBetween(box, other),
      ),
  );
}

/** A comma begins above the baseline and hangs below it, furthest beside digits and short letters. */
function isComma(small: Rect, row: Rect): boolean {
  const beginsLow = small.y >= row.y + 0.5 * row.height && small.y < bottom(row) - 1;
  return beginsLow && small.x > row.x && small.width <= small.height && gapX(small, row) <= 0.4 * row.height;
}

/** Attaches dots, accents, punctuation and small strokes of Chinese characters to the nearest line that they fit. */
function attachSmall(boxes: Rect[], edges: Edges): Rect[] {
  const fits = (small: Rect, row: Rect) => {
    const word = small.height >= 7 && small.width > 1.5 * small.height;
    if (overlap(small, row) > 0.6 * area(small))
      return area(row) > area(small) && !(word && row.height > 3 * small.height);
    if (small.height > 0.75 * row.height || small.width > 2.5 * row.height) return false;
    // The label under an icon is not its accent.
    if (small.height >= 7 && gapY(small, row) > 0 && (word || small.y > row.y)) return false;
    const dot = small.height <= 0.45 * row.height && small.width <= row.height;
    const slack = (gapX(small, row) > 0.4 * row.height ? 0.15 : dot ? 0.5 : 0.25) * row.height;
    const hang = isComma(small, row) ? 0.55 * row.height : slack;
    const level =
      small.y >= row.y - slack && bottom(small) <= bottom(row) + hang && gapY(small, row) <= 0.2 * row.height;
    return (
      level &&
      !(word && gapX(small, row) > 2) &&
      gapX(small, row) <= 0.8 * row.height &&
      !edges.hasBorderBetween(small, row)
    );
  };
  const distance = (small: Rect, row: Rect) => Math.max(0, gapX(small, row)) + 2 * offsetY(small, row);
  return merge(
    boxes,
    (box) => grown(box, 10 + 2 * box.height, 2 + box.height),
    (small, near) =>
      near
        .filter((row) => fits(small, row))
        .sort((a, b) => distance(small, a) - distance(small, b))
        .slice(0, 1),
  );
}

/** The strokes of =, ÷, :, 二 and the like, which lie one above another. */
function joinStacked(boxes: Rect[]): Rect[] {
  const isStroke = (box: Rect) => box.height <= 5 && box.width <= 48;
  return merge(
    boxes,
    (box) => grown(box, 0, isStroke(box) ? Math.max(4, 0.6 * box.width) : 0),
    (box, near) =>
      isStroke(box)
        ? near.filter((other) => other.width <= 1.6 * box.width && (isStroke(other) || other.height <= 0.4 * box.width))
        : [],
  );
}

export function rowsOf(marks: Rect[], edges: Edges): Rect[] {
  const words = joinStacked(attachSmall(joinHorizontally(marks, edges), edges));
  return joinHorizontally(attachSmall(joinHorizontally(words, edges), edges), edges);
}
