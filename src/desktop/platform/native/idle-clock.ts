import { constants, openSync, readSync, writeSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';

/** The system may stamp an event this long after we sent it. Windows' clock has steps of 16 ms. */
const DELIVERY_MS = 50;

/**
 * Both systems count synthetic input in their idle time. This tells the person's from ours by when it came: the times
 * of the last of each are in a file that all Deskhands of this user share.
 */
export class IdleClock {
  readonly #folder: string;
  readonly #systemIdleMs: () => number;
  readonly #leftTrace: () => boolean;
  /** When the system last counted input that left no trace. */
  #phantom = 0;
  #file: number | null | undefined;
  /** When a Deskhand last sent input, and when the person last did. */
  readonly #times = new Float64Array(2);

  /**
   * `folder` is relative to the account's home, which unlike HOME and TMPDIR is the same under every client.
   * `leftTrace` says whether a key was pressed or the pointer moved since it was last called.
   */
  constructor(folder: string, systemIdleMs: () => number, leftTrace = () => true) {
    this.#folder = folder;
    this.#systemIdleMs = systemIdleMs;
    this.#leftTrace = leftTrace;
  }

  personIdleMs(): number {
    const file = this.#open();
    if (file !== null) readSync(file, this.#times, 0, this.#times.byteLength, 0);
    const now = Date.now();
    // A time in the future is from before the clock was set back.
    const [ours = 0, persons = 0] = this.#times.map((time) => (time > now ? 0 : time));
    const last = now - this.#systemIdleMs();
    const isReal = this.#leftTrace();
    if (last <= Math.max(ours, this.#phantom) + DELIVERY_MS) return now - persons;
    if (isReal) this.#store(ours, last);
    else this.#phantom = last;
    return now - (isReal ? last : persons);
  }

  /** Runs `send`, whose input is not to count as the person's. */
  sending<T>(send: () => T): T {
    const persons = Date.now() - this.personIdleMs();
    try {
      return send();
    } finally {
      this.#leftTrace();
      this.#store(Date.now(), persons);
    }
  }

  #store(ours: number, persons: number): void {
    this.#times.set([ours, persons]);
    const file = this.#open();
    if (file !== null) writeSync(file, this.#times, 0, this.#times.byteLength, 0);
  }

  #open(): number | null {
    if (this.#file !== undefined) return this.#file;
    try {
      const path = join(userInfo().homedir, this.#folder, 'deskhand-input.times');
      this.#file = openSync(path, constants.O_CREAT | constants.O_RDWR, 0o600);
    } catch {
      // Another Deskhand's input then counts as the person's, which only makes us wait.
      this.#file = null;
    }
    return this.#file;
  }
}
