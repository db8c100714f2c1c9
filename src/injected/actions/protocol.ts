// What passes between the server and a page about clicking and filling.

/**
 * What the target of a click received. `blocked`: the press would have landed elsewhere, and was stopped.
 * `press-only`: the target needs a whole click, and the release landed elsewhere. `unseen`: no press arrived.
 */
export type HitResult = 'hit' | 'blocked' | 'press-only' | 'unseen';

/** What is left to do, with real input, to give a field its value. */
export type FillPlan =
  | { next: 'nothing' }
  | { next: 'toggle' }
  | { next: 'choose'; open: boolean }
  | { next: 'slide'; to: number }
  | TypingPlan;

export interface TypingPlan {
  next: 'type';
  id: number;
  text: string;
  mac: boolean;
  empty: boolean;
  editor: boolean;
  /** A code editor indents and closes brackets as it is typed into, but takes composed text as it is. */
  composed: boolean;
  /** For a password field, the name under which a form sends it. */
  passwordName: string | undefined;
  /** The page handles single keys or edits in this field, as a mask or a list of suggestions does. */
  hearsKeys: boolean;
  /** It is one of several boxes, which pass the focus on as each is filled. */
  oneOfSeveral: boolean;
}

/** What a field holds, against what was typed. `reformatted`: the same letters and digits. */
export type ValueCheck = 'same' | 'reformatted' | 'different' | 'unchanged';
