import type { Deadline } from './deadline.ts';
import type { InputSent } from './error.ts';

/** From the least that can have reached a page or program to the most. */
const SENT_ORDER: InputSent[] = ['no', 'unknown', 'partly', 'yes'];

/** What a call has done so far. Every view of the call made by `withDeadline` shares it. */
interface Progress {
  notices: string[];
  sentInStep: InputSent;
  sentInEarlierSteps: InputSent;
  target?: string;
  granted?: ReadonlySet<string>;
  shown?: ShownSteps;
  stepsBegun?: number;
  pages?: string[];
}

/** What one tool call hands down to the code that does its work. */
export class Call {
  readonly deadline: Deadline;
  readonly #progress: Progress;

  constructor(deadline: Deadline, progress: Progress = { notices: [], sentInStep: 'no', sentInEarlierSteps: 'no' }) {
    this.deadline = deadline;
    this.#progress = progress;
  }

  /** The same call under another deadline. */
  withDeadline(deadline: Deadline): Call {
    return new Call(deadline, this.#progress);
  }

  /** A part of a long call, with the same approvals. Its notices and its record of input are its own. */
  forPart(deadline: Deadline): Call {
    const { granted, shown } = this.#progress;
    return new Call(deadline, { notices: [], sentInStep: 'no', sentInEarlierSteps: 'no', granted, shown });
  }

  /** Lines for the answer's last text block. They are shown with an error too. */
  get notices(): string[] {
    return this.#progress.notices;
  }

  /** Whether any of the call's input has gone out. */
  get sent(): InputSent {
    const { sentInStep, sentInEarlierSteps } = this.#progress;
    return SENT_ORDER.indexOf(sentInStep) > SENT_ORDER.indexOf(sentInEarlierSteps) ? sentInStep : sentInEarlierSteps;
  }

  /** Whether input has gone out since `beginStep`. */
  get sentInStep(): InputSent {
    return this.#progress.sentInStep;
  }

  /** What the call acted on, for the log: an element and its site, or a window. Never typed text. */
  get target(): string | undefined {
    return this.#progress.target;
  }

  /** The addresses of the pages that the call has worked on. A typed password is masked on its own site. */
  get pages(): readonly string[] {
    return this.#progress.pages ?? [];
  }

  /** What the person was shown for the current step. Before the first step, or if they have no order, for all. */
  get shown(): ShownStep[] {
    const { shown, stepsBegun } = this.#progress;
    return shown?.ordered && stepsBegun ? shown.steps.slice(stepsBegun - 1, stepsBegun) : (shown?.steps ?? []);
  }

  /** Set under `--confirm ask`: the keys of the sites and windows in which the current step may act. */
  get granted(): ReadonlySet<string> | undefined {
    const { granted } = this.#progress;
    return granted && new Set([...granted, ...this.shown.flatMap(({ key }) => key ?? [])]);
  }

  /** Call this as input goes out, so that any later failure can say so. */
  recordInput(sent: InputSent): void {
    this.#progress.sentInStep = sent;
  }

  recordTarget(target: string | undefined): void {
    this.#progress.target = target;
  }

  recordPage(url: string): void {
    this.#progress.pages = [...this.pages, url];
  }

  restrictTo(granted: ReadonlySet<string>, shown?: ShownSteps): void {
    this.#progress.shown = shown;
    this.#progress.granted = granted;
  }

  beginStep(): void {
    this.#progress.stepsBegun = (this.#progress.stepsBegun ?? 0) + 1;
    this.#progress.sentInEarlierSteps = this.sent;
    this.#progress.sentInStep = 'no';
  }
}

export interface Picture {
  data: Buffer;
  mimeType: 'image/png' | 'image/jpeg';
}

/** A tool's result. The dispatcher redacts it, and cuts it to `max_chars` unless the tool has `paged` it itself. */
export type Answer = ({ text: string; picture?: Picture; paged?: boolean } | { json: unknown; picture?: Picture }) & {
  /** The text is that of a page or program, unquoted. The next block then begins by saying where it ended. */
  verbatim?: boolean;
  /** Makes the answer an error that still carries its content. The words go into the log. */
  failure?: string;
};

/** Where a step was shown to act, and on which element if that could be seen. A step that only reads has neither. */
export interface ShownStep {
  key?: string;
  element?: string;
}

export interface ShownSteps {
  steps: ShownStep[];
  /** Whether they run once each, in this order. */
  ordered: boolean;
}

/** What a write is about to do, for the person who is asked. */
export interface Intent {
  /** Plain words that follow "The agent wants to": `click the button "Pay" on shop.example`. */
  action: string;
  /** The site or window for which a yes can be remembered. `key` identifies it; `label` is shown. */
  scope?: { key: string; label: string };
  /** For a batch. Without it, the call may act only in `scope`. */
  shown?: ShownSteps;
}
