// The data that the server exchanges with the injected script.
import type { ErrorCode } from '../core/error.ts';
import type { ZonedLine } from '../elements/budget.ts';

/** A snapshot line. `id` identifies the element within its document; the server maps it to a ref. */
export interface PageLine extends Omit<ZonedLine, 'ref'> {
  id?: number;
}

export interface Changes {
  lines: PageLine[];
  /** How many changes were left out because there were too many. */
  omitted: number;
  /** Changes in parts that were already changing before the action. */
  backgroundChanges: PageLine[];
  /** Text that appeared during the action, and may have gone again. */
  transientText: string[];
  /** A canvas is in the viewport. It may have changed, which no line would show. */
  canvas?: boolean;
}

export interface RefusalData {
  code: ErrorCode;
  message: string;
  remedy?: string;
  /** Elements that the message refers to. They are listed under it. */
  lines?: PageLine[];
  /** The cause may be temporary, so the server can retry. */
  retryable?: boolean;
}

export type Reply<T> = ({ value: T } | { refusal: RefusalData }) & {
  /** Some elements may have a closed shadow root, which the server must look for over CDP. */
  closedShadowCandidates: boolean;
};

/** The part of a document that a snapshot covers. */
export interface Scope {
  /** Ids of the elements to look inside. By default, the whole document. */
  within?: number[];
  /** Do not shorten long names, values or option lists. */
  whole?: boolean;
}
