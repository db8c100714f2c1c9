import type { Socket } from 'node:net';
import x11, { type Client, type Done, type Extensions, type Property, type Setup, type XEvent } from 'x11';
import type { Deadline } from '../../../core/deadline.ts';
import { DeskhandError } from '../../../core/error.ts';
import { ATOM_NAMES, type Atom } from './atoms.ts';
import { type OpenDisplay, openDisplay } from './open-display.ts';

const REPLY_TIMEOUT_MS = 20_000;
const PROPERTY_WORDS = 1 << 16;

/** For `.catch`: turns an X protocol error, usually about a window that has just closed, into undefined. */
export function ignoreXError(error: unknown): undefined {
  if (error instanceof DeskhandError) throw error;
  return undefined;
}

/** The connection to the X server. Pending requests reject when it is lost, which the `x11` package does not do. */
export class XConnection {
  readonly x: Client;
  readonly setup: Setup;
  readonly root: number;
  readonly atoms = {} as Record<Atom, number>;
  /** An unmapped window of ours, which owns the clipboard and receives replies that come as events. */
  readonly window: number;
  readonly #socket: Socket;
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #replyTimer: NodeJS.Timeout;
  #unanswered = 0;
  #grabs = 0;
  #lost: DeskhandError | undefined;

  static async open(): Promise<XConnection> {
    const connection = new XConnection(await openDisplay());
    await Promise.all(
      ATOM_NAMES.map(async (name) => {
        connection.atoms[name] = await connection.request(connection.x.InternAtom, false, name);
      }),
    );
    // Toolkits differ in which of the two structure masks they answer pings with.
    const { StructureNotify, SubstructureNotify, PropertyChange } = x11.eventMask;
    await connection.watch(connection.root, StructureNotify | SubstructureNotify | PropertyChange);
    return connection;
  }

  private constructor({ socket, setup, root }: OpenDisplay) {
    this.x = setup.client;
    this.setup = setup;
    this.root = root;
    this.#socket = socket;
    // The package shares one table of atoms between connections, which is wrong for a server that was started again.
    this.x.atoms = {};
    this.x.atom_names = {};
    this.window = this.createWindow(root);
    for (const event of ['end', 'close']) socket.on(event, () => this.close('The X server has gone away.'));
    this.#replyTimer = setTimeout(
      () => this.#unanswered > 0 && this.close('The X server does not answer.'),
      REPLY_TIMEOUT_MS,
    );
    this.#replyTimer.unref();
  }

  get alive(): boolean {
    return !this.#lost;
  }

  /** Sends a request and returns its reply: `request(x.GetGeometry, id)`. */
  request<Args extends unknown[], T>(request: (...args: [...Args, Done<T>]) => void, ...args: Args): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#lost) return reject(this.#lost);
      request.call(this.x, ...args, (error: Error | null | undefined, reply: T) => {
        this.#waiting.delete(reject);
        this.#unanswered--;
        if (error) reject(error);
        else resolve(reply);
        return true;
      });
      this.#waiting.add(reject);
      if (this.#unanswered++ === 0) this.#replyTimer.refresh();
    });
  }

  /** Sends a request that the package lacks, and fills in its length. */
  send(request: Buffer, reply?: Client['replies'][number]): void {
    request.writeUInt16LE(request.length / 4, 2);
    this.x.seq_num++;
    if (reply) this.x.replies[this.x.seq_num] = reply;
    this.x.pack_stream.put(request);
    this.x.pack_stream.submit(reply !== undefined);
  }

  /** Returns once the server has carried out every request so far. */
  async sync(): Promise<void> {
    await this.request(this.x.GetInputFocus);
  }

  /** Undefined if the server lacks the extension. */
  extension<Name extends keyof Extensions>(name: Name): Promise<Extensions[Name] | undefined> {
    return this.request((done: Done<Extensions[Name]>) => this.x.require(name, done)).catch(ignoreXError);
  }

  property(window: number, name: Atom | number): Promise<Property> {
    const atom = typeof name === 'number' ? name : this.atoms[name];
    return this.request(this.x.GetProperty, 0, window, atom, 0, 0, PROPERTY_WORDS);
  }

  /** A property that is a list of numbers; empty if it is not set. */
  async propertyNumbers(window: number, name: Atom | number): Promise<number[]> {
    const { data } = await this.property(window, name);
    return Array.from({ length: data.length >> 2 }, (_, index) => data.readUInt32LE(index * 4));
  }

  createWindow(parent: number): number {
    const id = this.x.AllocID();
    const eventMask = x11.eventMask.StructureNotify | x11.eventMask.PropertyChange;
    this.x.CreateWindow(id, parent, 0, 0, 1, 1, 0, 0, 0, 0, { eventMask });
    return id;
  }

  /** Subscribes to a window's events; false if the window is gone. */
  async watch(window: number, eventMask = x11.eventMask.StructureNotify): Promise<boolean> {
    const watching = this.request(this.x.ChangeWindowAttributes, window, { eventMask }).then(() => true, ignoreXError);
    return (await Promise.all([watching, this.sync()]))[0] ?? false;
  }

  /** Calls `trigger`, and waits for a matching event. Undefined after `ms`, or if `trigger` returns false. */
  async waitForEvent(
    matches: (event: XEvent) => boolean,
    ms: number,
    deadline: Deadline,
    trigger?: () => unknown,
  ): Promise<XEvent | undefined> {
    if (this.#lost) throw this.#lost;
    const { promise, resolve, reject } = Promise.withResolvers<XEvent | undefined>();
    const listener = (event: XEvent) => matches(event) && resolve(event);
    this.x.on('event', listener);
    this.#waiting.add(reject);
    try {
      Promise.resolve(trigger?.()).then((triggered) => triggered === false && resolve(undefined), reject);
      return await deadline.atMost(ms, promise);
    } finally {
      this.x.off('event', listener);
      this.#waiting.delete(reject);
    }
  }

  /** The server's timestamp, which selections and window managers require in place of CurrentTime. */
  async time(deadline: Deadline): Promise<number> {
    const { _DESKHAND_TIME, INTEGER } = this.atoms;
    const event = await this.waitForEvent(
      (each) => each.name === 'PropertyNotify' && each.wid === this.window,
      REPLY_TIMEOUT_MS,
      deadline,
      () => this.x.ChangeProperty(0, this.window, _DESKHAND_TIME, INTEGER, 32, [0]),
    );
    return event?.name === 'PropertyNotify' ? event.time : 0;
  }

  /** Runs `work` under a server grab. No other program is served meanwhile, so `work` must not wait for one. */
  async atomically<T>(work: () => Promise<T>): Promise<T> {
    if (this.#grabs++ === 0) this.x.GrabServer();
    try {
      return await work();
    } finally {
      if (--this.#grabs === 0) this.x.UngrabServer();
    }
  }

  close(reason = 'The connection to the X server was closed.'): void {
    this.#lost ??= new DeskhandError('unavailable', reason, 'The next call connects to the display again.');
    clearTimeout(this.#replyTimer);
    this.#socket.destroy();
    for (const reject of this.#waiting) reject(this.#lost);
    this.#waiting.clear();
  }
}
