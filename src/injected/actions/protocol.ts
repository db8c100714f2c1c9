// What passes between the server and a page about filling a field.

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
