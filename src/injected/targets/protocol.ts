// How the server asks a document for an element, and what it gets back.
import type { Locator } from '../../elements/locator.ts';
import type { PageLine } from '../protocol.ts';

/** Narrows any query. */
export interface Filters {
  /** Whole words that the element's row, card, group or dialog holds. The smallest such container wins. */
  within?: string;
  /** The element's role, as a snapshot shows it. */
  role?: string;
}

/** `text` is what an element shows; `label` is the name of a field; `holding` is text that must be in the element. */
export type Query = Filters &
  ({ id: number; holding?: string } | { selector: string; holding?: string } | { text: string } | { label: string });

export interface Matches {
  /** The first few matches. When `count` is 0, the near misses. */
  lines: PageLine[];
  count: number;
  /** How good the matches are, to compare with those of other frames. Lower is better. */
  distance: number;
  /** Set when `count` is 1. `{ text: name, role, within: within[0] }` finds the element again after a reload. */
  locator?: Locator;
}
