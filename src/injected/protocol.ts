// What passes between the server and the code in a page.
import type { ErrorCode } from '../core/error.ts';
import type { ZonedLine } from '../elements/budget.ts';
import type { Locator } from '../elements/locator.ts';

/** A snapshot line. Its `id` is the document's own number for the element, which the server turns into a ref. */
export interface PageLine extends Omit<ZonedLine, 'ref'> {
  id?: number;
}

export interface Changes {
  lines: PageLine[];
  /** Changes that were not sent, being too many. */
  omitted: number;
  /** Changes in parts that were already changing before the action. */
  backgroundChanges: PageLine[];
  /** Words that were shown on the way. */
  transientText: string[];
  /** A canvas is in view, whose changes no line shows. */
  canvas?: boolean;
}

/** `text` is what an element shows; `label` is the name of a field; `holding` is text that must be in the element. */
export type Query =
  { id: number; holding?: string } | { selector: string; holding?: string } | { text: string } | { label: string };

export interface Matches {
  /** The first few. */
  lines: PageLine[];
  count: number;
  /** How good they are, to compare with those of other frames. The lower the better. */
  distance: number;
  /** Set if there is exactly one match. */
  locator?: Locator;
}

export interface RefusalData {
  code: ErrorCode;
  message: string;
  remedy?: string;
  /** Elements that the message speaks of. They are listed under it. */
  lines?: PageLine[];
  /** The obstacle may go away by itself. */
  retryable?: boolean;
}

export type Reply<T> = ({ value: T } | { refusal: RefusalData }) & {
  /** Some elements may have a closed shadow root, which only the server can see. */
  closedShadowCandidates: boolean;
};

/** The part of a document that a snapshot covers. */
export interface Scope {
  /** Ids of the elements to look inside. By default, the whole document. */
  within?: number[];
  /** Do not shorten long names, values or option lists. */
  whole?: boolean;
}
