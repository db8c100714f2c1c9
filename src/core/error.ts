/** Whether input reached the page or program before a call failed. */
export type InputSent = 'no' | 'partly' | 'yes' | 'unknown';

export type ErrorCode =
  | 'bad_argument'
  | 'unconfirmed'
  | 'refused'
  | 'limit'
  | 'not_found'
  | 'ambiguous'
  | 'stale_ref'
  | 'not_actionable'
  | 'dialog_open'
  | 'in_use'
  | 'unavailable'
  | 'timeout'
  | 'cancelled'
  | 'failed';

export class DeskhandError extends Error {
  readonly code: ErrorCode;
  readonly remedy: string | undefined;
  /** Left unset, the dispatcher reports what the call recorded in `Call.sent`. */
  readonly sent: InputSent | undefined;

  constructor(code: ErrorCode, message: string, remedy?: string, options: { sent?: InputSent; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.remedy = remedy;
    this.sent = options.sent;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error (`ENOENT`) or of a DeskhandError. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

const SENT_WORDS: Record<InputSent, string> = {
  no: '',
  partly: 'Part of the input was sent.',
  yes: 'The input was sent; check the result before repeating it.',
  unknown: 'The input may have been sent; check before repeating it.',
};

/** The cause, the remedy and what became of the input, as an agent or a person reads them. */
export function explain(error: unknown, sent: InputSent = 'no'): string {
  const known = error instanceof DeskhandError ? error : undefined;
  return [messageOf(error), known?.remedy, SENT_WORDS[known?.sent ?? sent]].filter(Boolean).join('\n');
}
