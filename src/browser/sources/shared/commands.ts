import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import type { Channel } from '../../cdp/channel.ts';

type Commands = ProtocolMapping.Commands;

/** Above every id that a client uses, and within CDP's 32 bits. */
const FIRST_ID = 2_000_000_000;
const OWN_REPLY = /^\{"id":2\d{9},/;

/** The commands that a hub sends for itself, in its clients' sessions too. */
export class HubCommands {
  readonly #browser: Channel;
  readonly #waiting = new Map<number, (result: unknown) => void>();
  #lastId: number;

  /** `lastId` is that of the hub which this one replaces, whose replies may still come. */
  constructor(browser: Channel, lastId = FIRST_ID) {
    this.#browser = browser;
    this.#lastId = lastId;
  }

  get lastId(): number {
    return this.#lastId;
  }

  /** Sends a command whose outcome does not matter. */
  post<Method extends keyof Commands>(method: Method, params: Commands[Method]['paramsType'][0], sessionId?: string) {
    this.#browser.send(JSON.stringify({ id: ++this.#lastId, method, params, sessionId }));
  }

  /** Resolves with undefined if the browser refuses the command, or has not answered after `ms`. */
  send<Method extends keyof Commands>(
    method: Method,
    params: Commands[Method]['paramsType'][0],
    { sessionId, ms }: { sessionId?: string; ms?: number } = {},
  ): Promise<Commands[Method]['returnType'] | undefined> {
    this.post(method, params, sessionId);
    const id = this.#lastId;
    return new Promise((resolve) => {
      const timer = ms === undefined ? undefined : setTimeout(() => settle(undefined), ms);
      const settle = (result: unknown) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        resolve(result as Commands[Method]['returnType'] | undefined);
      };
      this.#waiting.set(id, settle);
    });
  }

  /** Takes a message if it is the reply to one of these commands. */
  takeReply(text: string): boolean {
    if (!OWN_REPLY.test(text)) return false;
    const { id, result } = JSON.parse(text) as { id: number; result?: unknown };
    this.#waiting.get(id)?.(result);
    return true;
  }
}
