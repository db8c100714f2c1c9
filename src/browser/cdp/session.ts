import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { messageOf } from '../../core/error.ts';
import type { Link } from './transport.ts';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
type Listener = (...params: never) => void;

/** The protocol of one target: the browser, a page, an out-of-process frame or a worker. */
export class CdpSession {
  readonly id: string | undefined;
  /** Why nothing more can be sent, once that is so. */
  ended: Error | undefined;
  readonly #link: Link;
  readonly #listeners = new Map<string, Set<Listener>>();
  readonly #pending = new Set<(error: Error) => void>();

  constructor(link: Link, id?: string) {
    this.#link = link;
    this.id = id;
  }

  send<Method extends keyof Commands>(
    method: Method,
    ...[params]: Commands[Method]['paramsType']
  ): Promise<Commands[Method]['returnType']> {
    if (this.ended) return Promise.reject(this.ended);
    return new Promise<unknown>((resolve, reject) => {
      this.#pending.add(reject);
      this.#link
        .send(method, params, this.id)
        .then(resolve, reject)
        .finally(() => this.#pending.delete(reject));
    }) as Promise<Commands[Method]['returnType']>;
  }

  /** Sends a command whose outcome does not matter, such as one for a target that may be gone. */
  post<Method extends keyof Commands>(method: Method, ...params: Commands[Method]['paramsType']): void {
    this.send(method, ...params).catch(() => {});
  }

  /** Returns the function that stops listening. */
  on<Name extends keyof Events>(name: Name, listener: (...params: Events[Name]) => void): () => void {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  deliver(name: string, params: unknown): void {
    for (const listener of this.#listeners.get(name) ?? []) {
      try {
        (listener as (params: unknown) => void)(params);
      } catch (error) {
        // One listener's fault must not lose the messages behind this one.
        console.error(`deskhand: while handling ${name}: ${messageOf(error)}`);
      }
    }
  }

  /** Fails the commands that are under way. The session stays usable. */
  interrupt(error: Error): void {
    for (const reject of this.#pending) reject(error);
    this.#pending.clear();
  }

  end(error: Error): void {
    this.ended ??= error;
    this.interrupt(this.ended);
  }
}
