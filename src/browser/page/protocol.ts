// What passes between the server and the code in a page.
import type { ErrorCode } from '../../call/error.ts';
import type { ZonedLine } from '../../snapshot/budget.ts';

/** A snapshot line. Its `id` is the document's own number for the element, which the server turns into a ref. */
export interface PageLine extends Omit<ZonedLine, 'ref'> {
  id?: number;
}

export interface Changes {
  lines: PageLine[];
  /** Changes that were not sent, being too many. */
  omitted: number;
  /** Changes in parts that were already changing before the action. */
  ambient: PageLine[];
  /** Words that were shown on the way. */
  passing: string[];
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
}

/** What is left to do, with real input, to give a field its value. */
export type Filling =
  | { next: 'nothing' }
  | { next: 'click' }
  | { next: 'choose'; open: boolean }
  | { next: 'slide'; to: number }
  | {
      next: 'type';
      id: number;
      text: string;
      mac: boolean;
      empty: boolean;
      editor: boolean;
      /** A code editor indents and closes brackets as it is typed into, but takes composed text as it is. */
      composed: boolean;
      /** For a password field, the name under which a form sends it. */
      password: string | undefined;
      keys: KeyInterest;
      /** It is one of several boxes, which pass the focus on as each is filled. */
      boxed: boolean;
      /** Set if the text has gone in already. */
      outcome?: Outcome;
    };

/** What a field holds, against what was typed. */
export type Outcome = 'same' | 'other' | 'unchanged';

/** Whether the page listens to every key in a field, to its input at large, or to neither. */
export type KeyInterest = 'each' | 'some' | 'none';

export interface RefusalData {
  code: ErrorCode;
  message: string;
  remedy?: string;
  /** Elements that the message speaks of. They are listed under it. */
  lines?: PageLine[];
  /** The obstacle may go away by itself. */
  passing?: boolean;
}

export type Reply<T> = ({ value: T } | { refusal: RefusalData }) & {
  /** Some elements may have a closed shadow root, which only the server can see. */
  suspects: boolean;
};
