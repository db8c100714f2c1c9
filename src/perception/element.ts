import type { Rect } from '../core/geometry.ts';

/** Something found in a picture. `rect` is in that picture's own pixels. */
export interface SeenElement {
  kind: 'text' | 'button' | 'input' | 'icon';
  text: string;
  rect: Rect;
  confidence: number;
  source: 'ocr' | 'yolo' | 'both' | 'shape';
  /** Where each UTF-16 unit of `text` begins, and then where the last ends, in pixels right of `rect.x`. */
  stops?: number[];
  /** A control's outline, where `rect` is only its text. */
  outline?: Rect;
}

/** Where `text.slice(start, end)` is: a word inside a longer line. */
export function rectOfSpan({ rect, stops }: Pick<SeenElement, 'rect' | 'stops'>, start: number, end: number): Rect {
  const left = stops?.[start] ?? 0;
  const right = stops?.[end] ?? rect.width;
  return { ...rect, x: rect.x + left, width: Math.max(1, right - left) };
}

/** Row by row from the top, and from left to right in each row. */
export function inReadingOrder<T extends { rect: Rect }>(elements: T[]): T[] {
  return inRows(elements).flat();
}

export function inRows<T extends { rect: Rect }>(elements: T[]): T[][] {
  const middle = ({ rect }: T) => rect.y + rect.height / 2;
  const rows: T[][] = [];
  for (const element of elements.toSorted((a, b) => middle(a) - middle(b))) {
    const row = rows.at(-1);
    const first = row?.[0];
    const level = first && middle(element) - middle(first) <= Math.min(first.rect.height, element.rect.height) / 2;
    if (level) row.push(element);
    else rows.push([element]);
  }
  return rows.map((row) => row.sort((a, b) => a.rect.x - b.rect.x));
}
