import type { Socket } from 'node:net';
import x11, { type Client, type Done, type Extensions, type Property, type Setup, type XEvent } from 'x11';
import type { Deadline } from '../../../core/deadline.ts';
import { DeskhandError } from '../../../core/error.ts';
import { ATOM_NAMES, type Atom } from './atoms.ts';
import { type Opened, openDisplay } from './open.ts';

const SILENCE_MS = 20_000;
const PROPERTY_WORDS = 1 << 16;

/** For `.catch`: the server's refusal of a request, mostly about a window that has just gone, gives undefined. */
export function unlessGone(error: unknown): undefined {
  if (error instanceof DeskhandError) throw error;
  return undefined;
}

/** The connection to the X server, with promises that fail when it is lost; the package leaves them pending. */
export class Link {
  readonly x: Client;
  readonly setup: Setup;
  readonly root: number;
  readonly atoms = {} as Record<Atom, number>;
  /** Never shown. It owns the clipboard, and gets the answers to our questions. */
  readonly window: number;
  readonly #socket: Socket;
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #silence: NodeJS.Timeout;
  #unanswered = 0;
  #grabs = 0;
  #lost: DeskhandError | undefined;

  static async open(): Promise<Link> {
    const link = new Link(await openDisplay());
    await Promise.all(
      ATOM_NAMES.map(async (name) => {
        link.atoms[name] = await link.ask(link.x.InternAtom, false, name);
      }),
    );
    // Toolkits differ in which of the two structure masks they answer pings with.
    const { StructureNotify, SubstructureNotify, PropertyChange } = x11.eventMask;
    await link.watch(link.root, StructureNotify | SubstructureNotify | PropertyChange);
    return link;
  }

  private constructor({ socket, setup, root }: Opened) {
    this.x = setup.client;
    this.setup = setup;
    this.root = root;
    this.#socket = socket;
    // The package shares one table of atoms between connections, which is wrong for a server that was started again.
    this.x.atoms = {};
    this.x.atom_names = {};
    this.window = this.createWindow(root);
    for (const event of ['end', 'close']) socket.on(event, () => this.close('The X server has gone away.'));
    this.#silence = setTimeout(() => this.#unanswered > 0 && this.close('The X server does not answer.'), SILENCE_MS);
    this.#silence.unref();
  }

  get alive(): boolean {
    return !this.#lost;
  }

  /** `ask(x.GetGeometry, id)`: a request's reply. */
  ask<Args extends unknown[], T>(request: (...args: [...Args, Done<T>]) => void, ...args: Args): Promise<T> {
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
      if (this.#unanswered++ === 0) this.#silence.refresh();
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
    await this.ask(this.x.GetInputFocus);
  }

  /** Undefined where the server lacks it. */
  extension<Name extends keyof Extensions>(name: Name): Promise<Extensions[Name] | undefined> {
    return this.ask((done: Done<Extensions[Name]>) => this.x.require(name, done)).catch(unlessGone);
  }

  property(window: number, name: Atom | number): Promise<Property> {
    const atom = typeof name === 'number' ? name : this.atoms[name];
    return this.ask(this.x.GetProperty, 0, window, atom, 0, 0, PROPERTY_WORDS);
  }

  /** A property that is a list of numbers; empty if it is not set. */
  async numbers(window: number, name: Atom | number): Promise<number[]> {
    const { data } = await this.property(window, name);
    return Array.from({ length: data.length >> 2 }, (_, index) => data.readUInt32LE(index * 4));
  }

  createWindow(parent: number): number {
    const id = this.x.AllocID();
    const eventMask = x11.eventMask.StructureNotify | x11.eventMask.PropertyChange;
    this.x.CreateWindow(id, parent, 0, 0, 1, 1, 0, 0, 0, 0, { eventMask });
    return id;
  }

  /** Asks for a window's events; false if it has gone. */
  async watch(window: number, eventMask = x11.eventMask.StructureNotify): Promise<boolean> {
    const watching = this.ask(this.x.ChangeWindowAttributes, window, { eventMask }).then(() => true, unlessGone);
    return (await Promise.all([watching, this.sync()]))[0] ?? false;
  }

  /** The first event from now on that matches; undefined after `ms`, or if `cause` gives false. */
  async next(
    matches: (event: XEvent) => boolean,
    ms: number,
    deadline: Deadline,
    cause?: () => unknown,
  ): Promise<XEvent | undefined> {
    if (this.#lost) throw this.#lost;
    const { promise, resolve, reject } = Promise.withResolvers<XEvent | undefined>();
    const listener = (event: XEvent) => matches(event) && resolve(event);
    this.x.on('event', listener);
    this.#waiting.add(reject);
    try {
      Promise.resolve(cause?.()).then((caused) => caused === false && resolve(undefined), reject);
      return await deadline.atMost(ms, promise);
    } finally {
      this.x.off('event', listener);
      this.#waiting.delete(reject);
    }
  }

  /** The server's clock, which the clipboard and window managers want in place of "now". */
  async time(deadline: Deadline): Promise<number> {
    const { _DESKHAND_TIME, INTEGER } = this.atoms;
    const event = await this.next(
      (each) => each.name === 'PropertyNotify' && each.wid === this.window,
      SILENCE_MS,
      deadline,
      () => this.x.ChangeProperty(0, this.window, _DESKHAND_TIME, INTEGER, 32, [0]),
    );
    return event?.name === 'PropertyNotify' ? event.time : 0;
  }

  /** Runs `work` while the server serves no other program, so `work` must not wait for one. */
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
    clearTimeout(this.#silence);
    this.#socket.destroy();
    for (const reject of this.#waiting) reject(this.#lost);
    this.#waiting.clear();
  }
}
