import { DeskhandError } from '../../core/error.ts';

export interface CdpEvent {
  method: string;
  params?: unknown;
  sessionId?: string;
}

/** What carries the protocol to one browser: a pipe or a WebSocket. */
export interface Link {
  send(method: string, params: object | undefined, sessionId: string | undefined): Promise<unknown>;
  listen(listener: { event(event: CdpEvent): void; closed(): void }): void;
  close(): void;
}

/** The browser's own refusal of a command. */
export class CdpError extends DeskhandError {
  readonly method: string;
  /** The browser's words alone. */
  readonly reason: string;

  constructor(method: string, reason: string) {
    super('failed', `The browser refused ${method}: ${reason}`);
    this.method = method;
    this.reason = reason;
  }
}
