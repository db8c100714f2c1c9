import { DeskhandError } from '../../core/error.ts';
import type { Channel } from './channel.ts';

interface CdpEvent {
  method: string;
  params?: unknown;
  sessionId?: string;
}

/** Sends commands to one browser, and receives their replies and its events. */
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

type Reply = { id: number; result?: unknown; error?: { message: string } };
type Waiting = { method: string; sessionId: string | undefined } & PromiseWithResolvers<unknown>;

export function transportOver(channel: Channel): CdpTransport {
  const waiting = new Map<number, Waiting>();
  let lastId = 0;

  function settle({ id, result, error }: Reply): void {
    const call = waiting.get(id);
    waiting.delete(id);
    if (error) call?.reject(new CdpError(call.method, error.message));
    else call?.resolve(result);
  }

  /** The browser never answers what a detached session still had under way. */
  function forget({ sessionId }: { sessionId?: string }): void {
    for (const [id, call] of waiting) if (call.sessionId === sessionId) waiting.delete(id);
  }

  return {
    send(method, params, sessionId) {
      const id = ++lastId;
      const call = { method, sessionId, ...Promise.withResolvers<unknown>() };
      waiting.set(id, call);
      // A hub finds the method at the start of this text, and the session at its end.
      channel.send(JSON.stringify({ id, method, params, sessionId }));
      return call.promise;
    },
    listen({ event, closed }) {
      channel.listen({
        message(text) {
          const message = JSON.parse(text) as Reply | CdpEvent;
          if ('id' in message) return settle(message);
          if (message.method === 'Target.detachedFromTarget') forget(message.params as object);
          event(message);
        },
        closed,
      });
    },
    close: () => channel.close(),
  };
}
