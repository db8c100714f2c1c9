import type { Extensions } from 'x11';
import { Deadline } from '../../../../core/deadline.ts';
import type { Point } from '../../../../core/geometry.ts';
import { type Capability, SUPPORTED } from '../../capability.ts';
import type { Button, Chord, Direction, Input } from '../../platform.ts';
import type { XConnection } from '../connection.ts';
import type { Acknowledgements } from '../windows/acknowledgements.ts';
import { Clipboard } from './clipboard.ts';
import { Keyboard } from './keyboard.ts';
import { withInputLock } from './lock.ts';
import { Pointer } from './pointer.ts';

const CLIPBOARD_TIMEOUT_MS = 5_000;

/** Sends input through the XTEST extension. */
export class X11Input implements Input {
  readonly capabilities: Input['capabilities'];
  readonly #connection: XConnection;
  readonly #acknowledgements: Acknowledgements;
  readonly #pointer: Pointer;
  readonly #keyboard: Keyboard;
  readonly #clipboard: Clipboard;
  /** Whether the window manager may handle the latest input. It ignores plain text, so typing need not wait for it. */
  #involvesManager = false;
  #holdsButton = false;

  constructor(
    connection: XConnection,
    { xtest, xkb }: Pick<Extensions, 'xtest' | 'xkb'>,
    acknowledgements: Acknowledgements,
    outsideWindows: Capability,
  ) {
    this.capabilities = { pointerPosition: SUPPORTED, outsideWindows, clipboard: SUPPORTED };
    this.#connection = connection;
    this.#acknowledgements = acknowledgements;
    this.#pointer = new Pointer(connection, xtest);
    this.#keyboard = new Keyboard(connection, xtest, xkb);
    this.#clipboard = new Clipboard(connection);
  }

  withLock<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    return withInputLock(this.#connection, deadline, () => {
      // A Deskhand that was killed during a drag has left its button down.
      this.#pointer.releaseAll();
      return work();
    });
  }

  atomically<T>(work: () => Promise<T>): Promise<T> {
    return this.#connection.atomically(work);
  }

  pointerPosition(): Promise<Point> {
    return this.#pointer.position();
  }

  async movePointer(point: Point): Promise<void> {
    this.#pointer.move(point);
  }

  async button(button: Button, down: boolean, clickCount: number): Promise<void> {
    this.#involvesManager = true;
    this.#holdsButton = down;
    this.#pointer.button(button, down, clickCount);
  }

  async scroll(direction: Direction, notches: number): Promise<void> {
    this.#involvesManager = true;
    this.#pointer.scroll(direction, notches);
  }

  async prepareKeyboard(text: string, deadline: Deadline): Promise<string> {
    return (await this.#keyboard.prepare(await this.#keyboard.keysOf(text), deadline)).join('');
  }

  type(text: string): Promise<void> {
    this.#involvesManager ||= text.includes('\n');
    return this.#keyboard.type(text);
  }

  press(chord: Chord, deadline: Deadline): Promise<void> {
    this.#involvesManager = true;
    return this.#keyboard.press(chord, deadline);
  }

  flush(): Promise<void> {
    return this.#connection.sync();
  }

  async acknowledged(hwnd: number, deadline: Deadline): Promise<boolean> {
    const withManager = this.#involvesManager;
    this.#involvesManager = false;
    // The window manager handles a click before the program does, and afterwards any window that the click opens.
    if (withManager) await this.#acknowledgements.fromManager(deadline);
    const usedSpareKeys = !withManager && this.#keyboard.usedSpareKeys;
    const responding = await this.#acknowledgements.fromProgram(hwnd, deadline, usedSpareKeys);
    if (withManager) await this.#acknowledgements.fromManager(deadline);
    return responding;
  }

  async setClipboard(text: string | undefined): Promise<void> {
    using deadline = new Deadline(CLIPBOARD_TIMEOUT_MS);
    await this.#clipboard.set(text, deadline);
  }

  /** Releases a held button, restores the keymap, and hands the clipboard to a clipboard manager. */
  async close(deadline: Deadline): Promise<void> {
    if (this.#holdsButton) this.#pointer.releaseAll();
    const unbinding =
      this.#keyboard.hasBound && withInputLock(this.#connection, deadline, () => this.#keyboard.unbind());
    await Promise.allSettled([unbinding, this.#clipboard.handOver(deadline)]);
    await this.flush();
  }
}
