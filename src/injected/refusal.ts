import type { ErrorCode } from '../core/error.ts';
import type { RefusalData } from './protocol.ts';

/** An expected failure in the page. The server rethrows it as a `PageRefusal`. */
export class Refusal extends Error {
  readonly data: RefusalData;

  constructor(code: ErrorCode, message: string, more: Omit<RefusalData, 'code' | 'message'> = {}) {
    super(message);
    this.data = { code, message, ...more };
  }
}
