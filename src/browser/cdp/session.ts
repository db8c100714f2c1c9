import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { messageOf } from '../../core/error.ts';
import type { CdpTransport } from './transport.ts';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
type Listener = (...params: never) => void;

/** A CDP session with one target: the browser, a page, an out-of-process frame or a worker. */
export class CdpSession {
  readonly id: string | undefined;
  readonly #transport: CdpTransport;
  readonly #listeners = new Map<string, Set<Listener>>();
  readonly #pending = new Set<(error: Error) => void>();

  #ended: Error | undefined;

  constructor(transport: CdpTransport, id?: string) {
    this.#transport = transport;
    this.id = id;
  }

  /** Set once the target has gone: the error that every further command gets. */
  get ended(): Error | undefined {
    return this.#ended;
  }

  send<Method extends keyof Commands>(
    method: Method,
    ...[params]: Commands[Method]['paramsType']
  ): Promise<Commands[Method]['returnType']> {
    if (this.ended) return Promise.reject(this.ended);
    return new Promise<unknown>((resolve, reject) => {
      this.#pending.add(reject);
      this.#transport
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
        // A listener that throws must not stop the events after this one.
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
    this.#ended ??= error;
    this.interrupt(this.#ended);
  }
}
