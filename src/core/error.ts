/** Whether input reached the page or program before a call failed. */
export type InputSent = 'no' | 'partly' | 'yes' | 'unknown';

/**
 * How a step ended. `refused`: nothing was sent. `failed`: it was seen not to work. `unconfirmed`: input was sent, and
 * its effect could not be seen.
 */
export type Outcome = 'done' | 'refused' | 'failed' | 'unconfirmed';

export type ErrorCode =
  | 'bad_argument'
  /** A write came without `confirm:true`. */
  | 'unconfirmed'
  /** Input was sent, and was not seen to arrive. */
  | 'unverified'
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

/** The error's own account of the input, or else what the call recorded. */
export function sentWith(error: unknown, recorded: InputSent): InputSent {
  return (error instanceof DeskhandError && error.sent) || recorded;
}

/** These say that something broke or ran out, and not that a request was turned down. */
const BREAKDOWNS = new Set<string | undefined>(['timeout', 'cancelled', 'unavailable', 'failed']);

export function outcomeOf(error: unknown, sent: InputSent): Exclude<Outcome, 'done'> {
  const code = error instanceof DeskhandError ? error.code : 'failed';
  if (sent === 'no') return BREAKDOWNS.has(code) ? 'failed' : 'refused';
  return sent === 'unknown' || code === 'unverified' ? 'unconfirmed' : 'failed';
}

const FILE_CALLS = /^(open|write|fsync|close|access|mkdir|mkdtemp|rename|link|copyfile|unlink|rmdir|scandir|chmod)$/;

/** What to do about a full disk or a folder that cannot be written, if that is the error or one of its causes. */
function diskRemedy(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  if (!('syscall' in error && FILE_CALLS.test(String(error.syscall)))) return diskRemedy(error.cause);
  const code = codeOf(error) ?? '';
  if (/^(ENOSPC|EDQUOT)$/.test(code)) return 'The disk is full. Free some space, or use a folder on another disk.';
  if (!/^(EACCES|EPERM|EROFS)$/.test(code)) return undefined;
  return "It is read-only, or closed to this account. Change its permissions, or use another folder (--home moves Deskhand's own).";
}

/** The cause, the remedy and what became of the input, as an agent or a person reads them. */
export function explain(error: unknown, sent: InputSent = 'no'): string {
  const remedy = (error instanceof DeskhandError && error.remedy) || diskRemedy(error);
  return [messageOf(error), remedy, SENT_WORDS[sentWith(error, sent)]].filter(Boolean).join('\n');
}
