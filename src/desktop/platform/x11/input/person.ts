import type { Extensions, XEvent } from 'x11';
import type { XConnection } from '../connection.ts';

const ALL_MASTER_DEVICES = 1;
const PROPERTY_DELETED = 1;
/** By then the server has reported any input of ours, also where a window manager froze the pointer for a while. */
const ECHO_MS = 3000;
/** The raw event for each of XTEST's types. Releases are left out: the person's last one may follow their approval. */
const RAW_EVENTS: Record<number, string> = { 2: 'XIRawKeyPress', 4: 'XIRawButtonPress', 6: 'XIRawMotion' };

/**
 * Tells the person's input from Deskhand's. Remote desktops and on-screen keyboards use XTEST too, so the device does
 * not tell: our own events are counted off as the server reports them.
 */
export class PersonInput {
  /** Input that is sent through this is not taken for the person's. */
  readonly xtest: Extensions['xtest'];
  readonly #connection: XConnection;
  readonly #expected = new Map<string, number>();
  #sentAt = 0;
  #lastAt = Number.NEGATIVE_INFINITY;
  #lockIsHeld = false;
  #lockIsOurs = false;

  constructor(connection: XConnection, xtest: Extensions['xtest'], xinput: Extensions['xinput'] | undefined) {
    this.#connection = connection;
    this.xtest = {
      FakeInput: (type, ...rest) => {
        this.#expect(RAW_EVENTS[type]);
        xtest.FakeInput(type, ...rest);
      },
    };
    const mask = Object.values(RAW_EVENTS).map((name) => name.slice('XI'.length));
    if (xinput?.xi2) xinput.XISelectEvents(connection.root, { deviceId: ALL_MASTER_DEVICES, mask });
    connection.x.on('event', (event: XEvent) => this.#onEvent(event));
  }

  /** While another Deskhand holds the input lock, what comes is taken to be its input. */
  async whileLockIsOurs<T>(work: () => Promise<T>): Promise<T> {
    const { x, root, atoms } = this.#connection;
    this.#lockIsOurs = true;
    x.ChangeProperty(0, root, atoms._DESKHAND_INPUT, atoms.INTEGER, 32, [1]);
    try {
      return await work();
    } finally {
      this.#lockIsOurs = false;
      x.DeleteProperty(root, atoms._DESKHAND_INPUT);
    }
  }

  async idleMs(): Promise<number> {
    await this.#connection.sync();
    return performance.now() - this.#lastAt;
  }

  #expect(name: string | undefined): void {
    if (!name) return;
    if (performance.now() - this.#sentAt > ECHO_MS) this.#expected.clear();
    this.#sentAt = performance.now();
    this.#expected.set(name, (this.#expected.get(name) ?? 0) + 1);
  }

  #onEvent(event: XEvent): void {
    if (event.name === 'PropertyNotify' && event.atom === this.#connection.atoms._DESKHAND_INPUT) {
      this.#lockIsHeld = event.state !== PROPERTY_DELETED;
    }
    if (!event.name?.startsWith('XIRaw')) return;
    const expected = performance.now() - this.#sentAt > ECHO_MS ? 0 : (this.#expected.get(event.name) ?? 0);
    if (expected > 0) this.#expected.set(event.name, expected - 1);
    else if (this.#lockIsOurs || !this.#lockIsHeld) this.#lastAt = performance.now();
  }
}
