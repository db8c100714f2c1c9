import { DeskhandError } from '../../core/error.ts';

export interface CdpEvent {
  method: string;
  params?: unknown;
  sessionId?: string;
}

/** Carries CDP messages to and from one browser: a pipe or a WebSocket. */
export interface CdpTransport {
  send(method: string, params: object | undefined, sessionId: string | undefined): Promise<unknown>;
  listen(listener: { event(event: CdpEvent): void; closed(): void }): void;
  close(): void;
}

/** The browser's error response to a command. */
export class CdpError extends DeskhandError {
  readonly method: string;
  /** The browser's message, without our prefix. */
  readonly reason: string;

  constructor(method: string, reason: string) {
    super('failed', `The browser refused ${method}: ${reason}`);
    this.method = method;
    this.reason = reason;
  }
}
