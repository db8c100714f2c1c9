import type { ErrorCode } from '../core/error.ts';
import type { RefusalData } from './protocol.ts';

/** Why something cannot be done. The server turns it into its own error. */
export class Refusal extends Error {
  readonly data: RefusalData;

  constructor(code: ErrorCode, message: string, more: Omit<RefusalData, 'code' | 'message'> = {}) {
    super(message);
    this.data = { code, message, ...more };
  }
}
