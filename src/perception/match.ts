// The rules of elements/matching.ts for text that has a place on the screen.
import { DeskhandError } from '../core/error.ts';
import type { Rect } from '../core/geometry.ts';
import { bestMatches } from '../elements/matching.ts';
import { nearestItems } from '../elements/search.ts';
import { rectOfSpan, type SeenElement } from './element.ts';

export interface ScreenText {
  text: string;
  rect: Rect;
  /** A `button` or other `control` is matched only by its whole name, or the whole of one of its `pieces`. */
  kind?: string;
  pieces?: string[];
  /** The text comes from the program and not from pixels, so it holds no misread letter. */
  certain?: boolean;
  stops?: SeenElement['stops'];
}

export interface Match<T> {
  item: T;
  /** The part of the item to point at. */
  rect: Rect;
  whole: boolean;
}

const MAX_LABEL_CHARS = 2000;

/** The items that `wanted` names, each with the rectangle of the matching words. */
export function matchText<T extends ScreenText>(items: readonly T[], wanted: string): Match<T>[] {
  if (wanted.length > MAX_LABEL_CHARS) {
    const cause = `text: expected a label of at most ${MAX_LABEL_CHARS} characters, got ${wanted.length}.`;
    throw new DeskhandError('limit', cause);
  }
  const matches = bestMatches(items, wanted, ({ text, kind, certain, pieces = [] }) => ({
    text,
    pieces: () => pieces,
    isControl: kind === 'button' || kind === 'control',
    recognised: !certain,
  }));
  return matches.map(({ item, span }) => ({
    item,
    rect: span ? rectOfSpan(item, span.from, span.to) : item.rect,
    whole: !span,
  }));
}

export function nearestTexts(items: readonly { text: string }[], wanted: string): string[] {
  return [...new Set(nearestItems(items, wanted).map(({ text }) => text))];
}
