import type { DBusConnection, Message } from 'dbus-native';
import { DeskhandError } from '../../../core/error.ts';

/** A program that sends no reply for this long counts as hung. Any reply restarts the timer. */
const REPLY_TIMEOUT_MS = 2000;
const METHOD_RETURN = 2;
const SIGNAL = 4;

export const DAEMON = {
  destination: 'org.freedesktop.DBus',
  path: '/org/freedesktop/DBus',
  interface: 'org.freedesktop.DBus',
};

/** The path of the local socket that a D-Bus address names, with a zero byte before an abstract one. */
export function socketOf(address = ''): string | undefined {
  const [, kind, place] = /^unix:(?:[^;]*,)?(path|abstract)=([^,;]+)/.exec(address) ?? [];
  return place && (kind === 'abstract' ? '\0' : '') + decodeURIComponent(place);
}

/** One D-Bus connection, to a bus or straight to a program. Calls made together go out in one write. */
export class DBusClient {
  readonly address: string;
  readonly #connection: DBusConnection;
  readonly #pending = new Map<number, PromiseWithResolvers<unknown>>();
  readonly #replyTimer = setTimeout(() => this.#timeOut(), REPLY_TIMEOUT_MS).unref();
  #serial = 0;
  #alive = true;

  /** Undefined for an address that is not a local socket: other kinds name a host to reach or a command to run. */
  static async open(address: string | undefined): Promise<DBusClient | undefined> {
    const socket = socketOf(address);
    if (!address || !socket) return undefined;
    const { createConnection } = await import('dbus-native');
    return new DBusClient(
      address,
      createConnection({ socket, authMethods: ['EXTERNAL'], plainValues: true, variants: 'plain' }),
    );
  }

  /** Connects and says Hello; undefined if the bus does not answer. */
  static async toBus(address: string | undefined): Promise<DBusClient | undefined> {
    const client = await DBusClient.open(address);
    if (await client?.call({ ...DAEMON, member: 'Hello' }).catch(() => undefined)) return client;
    client?.close();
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
      this.#replyTimer.refresh();
      call.resolve(type === METHOD_RETURN ? (body.length > 1 ? body : (body[0] ?? true)) : undefined);
    });
  }

  get alive(): boolean {
    return this.#alive;
  }

  /**
   * The reply's value, a list if it has several, or true if it has none. Undefined for a D-Bus error, which is what a
   * destroyed control returns.
   */
  call<T>(message: Message): Promise<T | undefined> {
    if (!this.#alive) return Promise.resolve(undefined);
    if (this.#pending.size === 0) this.#replyTimer.refresh();
    this.#serial = (this.#serial % 0xffffffff) + 1;
    const reply = Promise.withResolvers<unknown>();
    this.#pending.set(this.#serial, reply);
    this.#connection.message({ ...message, serial: this.#serial });
    return reply.promise as Promise<T | undefined>;
  }

  /** For a call that may get no reply. If `instead` settles first, that is the result, and the program is not hung. */
  callUnless<T>(message: Message, instead: () => Promise<T | undefined>): Promise<T | undefined> {
    const reply = this.call<T>(message);
    const serial = this.#serial;
    const giveUp = (result?: T) => {
      this.#pending.get(serial)?.resolve(result);
      this.#pending.delete(serial);
    };
    instead().then(giveUp, () => giveUp());
    return reply;
  }

  onSignal(listener: () => void): void {
    this.#connection.on('message', ({ type, interface: from }) => {
      if (type === SIGNAL && from !== DAEMON.interface) listener();
    });
  }

  /** A program drops the calls that it has not yet read when their connection closes. */
  closeOnceRead(): void {
    setTimeout(() => this.close(), REPLY_TIMEOUT_MS).unref();
  }

  close(): void {
    this.#alive = false;
    clearTimeout(this.#replyTimer);
    this.#connection.stream.destroy();
    for (const call of this.#pending.values()) call.resolve(undefined);
    this.#pending.clear();
  }

  #timeOut(): void {
    const hung = new DeskhandError('timeout', 'The program is not responding.', 'Try again when it is less busy.');
    for (const call of this.#pending.values()) call.reject(hung);
    this.#pending.clear();
  }
}
