// What passes between the server and a page about clicking and filling.

/**
 * What the target of a click received. `blocked`: the press would have landed elsewhere, and was stopped.
 * `press-only`: the target needs a whole click, and the release landed elsewhere. `unseen`: no press arrived.
 */
export type HitResult = 'hit' | 'blocked' | 'press-only' | 'unseen';

/** What a hit point is for: the press of a click, its release, or anything else that the pointer does. */
export type Purpose = 'press' | 'release' | 'point';

/** What is left to do, with real input, to give a field its value. `drag` is for a native slider. */
export type FillPlan =
  | { next: 'nothing' }
  | { next: 'toggle' }
  | { next: 'choose' | 'drag'; id: number }
  | { next: 'slide'; to: number }
  | TypingPlan;

export interface TypingPlan {
  next: 'type';
  id: number;
  text: string;
  mac: boolean;
  /** What has to go first. An editor keeps a selection of its own, so `all` of it is selected with keys. */
  clear: 'nothing' | 'selection' | 'all';
  /**
   * `keys`: the page handles single keys or edits here, as a mask or a list of suggestions does. `paced`: it also has to
   * finish with each key before the next, as boxes that pass the focus on do. `verbatim`: an editor gets it as a paste.
   * `composed`: a code editor takes it from an input method.
   */
  method: 'insert' | 'keys' | 'paced' | 'verbatim' | 'composed';
  editor: boolean;
  /** It is a code editor that does not expose its model, and so tells its text only when all of it is selected. */
  readByCopy: boolean;
  /** The field lists options for what is typed, and may keep only one that is chosen. */
  offersOptions: boolean;
  /** For a password field, the name under which a form sends it. */
  passwordName: string | undefined;
}

/**
 * What a field holds, against what was typed. `same` includes another format of the same value. `completed`: the page
 * has added a selected suggestion. `outran`: it differs, and keys came while the page was still handling earlier ones.
 * `appended`: a widget shows the text, and still what it showed before. `unseen`: the field has gone.
 */
export type ValueCheck = 'same' | 'appended' | 'completed' | 'outran' | 'different' | 'unchanged' | 'unseen';

/** An option of a drawn select or a group. */
export interface Choice {
  id: number;
  /** It is a link or a menu's command, and so is no value that the field would show. */
  isCommand: boolean;
  /** It is chosen already, and a click would undo that. */
  isChosen: boolean;
}
