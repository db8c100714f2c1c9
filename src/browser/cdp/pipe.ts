import type { Readable, Writable } from 'node:stream';
import { CdpError, type CdpEvent, type CdpTransport } from './transport.ts';

type Reply = { id: number; result?: unknown; error?: { message: string } };
type Waiting = { method: string; sessionId: string | undefined } & PromiseWithResolvers<unknown>;

/** `--remote-debugging-pipe`: JSON messages, each ended by a NUL. */
export function pipeTransport(toBrowser: Writable, fromBrowser: Readable): CdpTransport {
  const waiting = new Map<number, Waiting>();
  let lastId = 0;
  // A broken pipe also closes, which is reported below.
  toBrowser.on('error', () => {});
  fromBrowser.on('error', () => {});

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
      // Commands sent in one turn go out in one write.
      if (!toBrowser.writableCorked) {
        toBrowser.cork();
        process.nextTick(() => toBrowser.uncork());
      }
      toBrowser.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
      return call.promise;
    },
    listen({ event, closed }) {
      let unfinished = '';
      fromBrowser.setEncoding('utf8').on('data', (chunk: string) => {
        const texts = chunk.split('\0');
        texts[0] = unfinished + texts[0];
        unfinished = texts.pop() ?? '';
        for (const text of texts) {
          const message = JSON.parse(text) as Reply | CdpEvent;
          if ('id' in message) settle(message);
          else {
            if (message.method === 'Target.detachedFromTarget') forget(message.params as object);
            event(message);
          }
        }
      });
      fromBrowser.on('close', closed);
    },
    close() {
      toBrowser.destroy();
      fromBrowser.destroy();
    },
  };
}
