import type { Rect } from '../core/geometry.ts';
import { groupIntoRows } from '../elements/table.ts';

/** Something found in a picture. `rect` is in that picture's own pixels. */
export interface SeenElement {
  /** A `cell` is a table's cell with no text. `unreadable` is text in a script that no model reads. */
  kind: 'text' | 'button' | 'input' | 'icon' | 'checkbox' | 'radio' | 'cell' | 'unreadable';
  text: string;
  rect: Rect;
  confidence: number;
  source: 'ocr' | 'yolo' | 'both' | 'shape';
  /** Where each UTF-16 unit of `text` begins, and then where the last ends, in pixels right of `rect.x`. */
  stops?: number[];
  /** A control's outline, where `rect` is only its text. */
  outline?: Rect;
  checked?: boolean | 'mixed';
  /** Its text or state may well be misread. */
  uncertain?: true;
  /** The character that an icon may be instead. */
  resembles?: { text: string; confidence: number };
}

/** Where `text.slice(start, end)` is: a word inside a longer line. */
export function rectOfSpan({ rect, stops }: Pick<SeenElement, 'rect' | 'stops'>, start: number, end: number): Rect {
  const left = stops?.[start] ?? 0;
  const right = stops?.[end] ?? rect.width;
  return { ...rect, x: rect.x + left, width: Math.max(1, right - left) };
}

/** Row by row from the top, and from left to right in each row. */
export function inReadingOrder<T extends { rect: Rect }>(elements: T[]): T[] {
  return groupIntoRows(elements).flat();
}

/** What a search that found nothing among `elements` must add, if some of their text cannot be read. */
export function unreadableNotice(elements: readonly SeenElement[]): string | undefined {
  const { length } = elements.filter(({ kind, text }) => kind === 'unreadable' || text.includes('\ufffd'));
  if (length === 0) return undefined;
  return `${length} ${length === 1 ? 'place holds' : 'places hold'} text in a script that cannot be read. A screenshot shows it.`;
}

/** About how many characters were read right. */
export function charactersRead(elements: SeenElement[]): number {
  return elements.reduce(
    (sum, { text: { length }, confidence }) => sum + length * confidence ** (1 / Math.min(length || 1, 4)),
    0,
  );
}
