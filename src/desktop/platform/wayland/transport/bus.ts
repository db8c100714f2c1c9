import { createConnection, type DBusConnection, type Message } from 'dbus-native';
import { DeskhandError } from '../../../../core/error.ts';
import { DAEMON, socketOf } from '../../atspi/dbus.ts';
import { FdSocket } from './socket.ts';

/** Long enough for the bus to start a portal. */
const REPLY_TIMEOUT_MS = 25_000;
const [METHOD_RETURN, ERROR] = [2, 3];

export type Endpoint = Required<Pick<Message, 'destination' | 'path' | 'interface'>>;
/** `reply` answers a call. */
type Listener = (message: Message, reply: (text: string) => void) => void;

/** The session bus, with what the accessibility client does without: descriptors, signals' contents and errors' text. */
export class SessionBus {
  /** Our unique name. */
  name = '';
  readonly #socket: FdSocket;
  readonly #connection: DBusConnection;
  readonly #pending = new Map<number, (reply: Message) => void>();
  readonly #listeners = new Map<string, Listener>();
  #serial = 0;

  static async open(runtimeFolder: string): Promise<SessionBus> {
    const bus = new SessionBus(
      FdSocket.connect(socketOf(process.env.DBUS_SESSION_BUS_ADDRESS) ?? `${runtimeFolder}/bus`),
    );
    bus.name = await bus.call<string>(DAEMON, 'Hello');
    return bus;
  }

  private constructor(stream: FdSocket) {
    this.#socket = stream;
    this.#connection = createConnection({ stream, authMethods: ['EXTERNAL'], plainValues: true, variants: 'plain' });
    this.#connection.on('error', () => this.close());
    stream.on('close', () => {
      for (const reply of this.#pending.values()) reply({ type: ERROR, body: ['the session bus has gone'] });
    });
    this.#connection.on('message', (message) => {
      const { replySerial, serial, sender } = message;
      if (replySerial) return this.#pending.get(replySerial)?.(message);
      const reply = (text: string) => {
        const header = { type: METHOD_RETURN, serial: ++this.#serial, replySerial: serial, destination: sender };
        if (this.alive) this.#connection.message({ ...header, signature: 's', body: [text] });
      };
      for (const listener of this.#listeners.values()) listener(message, reply);
    });
  }

  get alive(): boolean {
    return !this.#socket.destroyed;
  }

  /** The reply's first value, or the descriptor that came with it. */
  async call<T>(to: Endpoint, member: string, signature?: string, ...body: unknown[]): Promise<T> {
    if (!this.alive) throw new DeskhandError('unavailable', 'The session bus has gone.');
    const serial = ++this.#serial;
    const { promise, resolve } = Promise.withResolvers<Message>();
    const timer = setTimeout(resolve, REPLY_TIMEOUT_MS, { type: ERROR, body: ['no answer'] });
    this.#pending.set(serial, resolve);
    this.#connection.message({ ...to, member, serial, ...(signature && { signature, body }) });
    const reply = await promise;
    clearTimeout(timer);
    this.#pending.delete(serial);
    if (reply.type !== ERROR) return (reply.fds?.[0] ?? reply.body?.[0]) as T;
    throw new DeskhandError('unavailable', `${to.interface}.${member} failed: ${reply.body?.[0] ?? reply.errorName}.`);
  }

  /** Undefined if there is no such service or property. */
  property<T>(of: Endpoint, name: string): Promise<T | undefined> {
    const properties = { ...of, interface: 'org.freedesktop.DBus.Properties' };
    return this.call<T>(properties, 'Get', 'ss', of.interface, name).catch(() => undefined);
  }

  /** Gives `listener` the signals that this service sends, and the calls that it makes to us. No other can pose as it. */
  async listenTo(service: string, listener: Listener): Promise<void> {
    const owner = await this.call<string>(DAEMON, 'GetNameOwner', 's', service);
    this.#listeners.set(service, (message, reply) => message.sender === owner && listener(message, reply));
  }

  close(): void {
    this.#socket.destroy();
  }
}
