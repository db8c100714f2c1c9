import type { DBusConnection, Message } from 'dbus-native';
import { DeskhandError } from '../../../core/error.ts';

/** A program that has answered nothing for this long is taken to hang. One that is only slow keeps answering. */
const SILENCE_MS = 2000;
const METHOD_RETURN = 2;

export const DAEMON = {
  destination: 'org.freedesktop.DBus',
  path: '/org/freedesktop/DBus',
  interface: 'org.freedesktop.DBus',
};

/** One D-Bus connection, to a bus or straight to a program. Calls made together go out in one write. */
export class Link {
  readonly address: string;
  readonly #connection: DBusConnection;
  readonly #pending = new Map<number, PromiseWithResolvers<unknown>>();
  readonly #silence = setTimeout(() => this.#giveUp(), SILENCE_MS).unref();
  #serial = 0;
  #alive = true;

  /** Undefined for an address that is not a local socket: other kinds name a host to reach or a command to run. */
  static async open(address: string | undefined): Promise<Link | undefined> {
    const [, kind, place] = /^unix:(?:[^;]*,)?(path|abstract)=([^,;]+)/.exec(address ?? '') ?? [];
    if (!address || !place) return undefined;
    const { createConnection } = await import('dbus-native');
    const socket = (kind === 'abstract' ? '\0' : '') + decodeURIComponent(place);
    return new Link(
      address,
      createConnection({ socket, authMethods: ['EXTERNAL'], plainValues: true, variants: 'plain' }),
    );
  }

  /** A link to a bus that has answered. */
  static async toBus(address: string | undefined): Promise<Link | undefined> {
    const link = await Link.open(address);
    if (await link?.call({ ...DAEMON, member: 'Hello' }).catch(() => undefined)) return link;
    link?.close();
    return undefined;
  }

  constructor(address: string, connection: DBusConnection) {
    this.address = address;
    this.#connection = connection;
    for (const event of ['error', 'end', 'close']) connection.on(event, () => this.close());
    connection.on('message', ({ type, replySerial = 0, body = [] }) => {
      const call = this.#pending.get(replySerial);
      if (!call) return;
      this.#pending.delete(replySerial);
      this.#silence.refresh();
      call.resolve(type === METHOD_RETURN ? body[0] : undefined);
    });
  }

  get alive(): boolean {
    return this.#alive;
  }

  /** The reply's first value. Undefined for an error, which is how a control that has just gone answers. */
  call<T>(message: Message): Promise<T | undefined> {
    if (!this.#alive) return Promise.resolve(undefined);
    if (this.#pending.size === 0) this.#silence.refresh();
    this.#serial = (this.#serial % 0xffffffff) + 1;
    const reply = Promise.withResolvers<unknown>();
    this.#pending.set(this.#serial, reply);
    this.#connection.message({ ...message, serial: this.#serial });
    return reply.promise as Promise<T | undefined>;
  }

  close(): void {
    this.#alive = false;
    clearTimeout(this.#silence);
    this.#connection.stream.destroy();
    for (const call of this.#pending.values()) call.resolve(undefined);
    this.#pending.clear();
  }

  #giveUp(): void {
    const hung = new DeskhandError('timeout', 'The program is not responding.', 'Try again when it is less busy.');
    for (const call of this.#pending.values()) call.reject(hung);
    this.#pending.clear();
  }
}
