import type { Extensions } from 'x11';
import { Deadline } from '../../../../core/deadline.ts';
import type { Point } from '../../../../core/geometry.ts';
import { type Capability, SUPPORTED } from '../../capability.ts';
import type { Button, Chord, Direction, Input, Modifier } from '../../platform.ts';
import type { XConnection } from '../connection.ts';
import type { Acknowledgements } from '../windows/acknowledgements.ts';
import { Clipboard } from './clipboard.ts';
import { HeldInput } from './held.ts';
import { Keyboard } from './keyboard.ts';
import { withInputLock } from './lock.ts';
import { PersonInput } from './person.ts';
import { Pointer } from './pointer.ts';

const CLIPBOARD_TIMEOUT_MS = 5_000;
const NO_XINPUT = { supported: false, reason: 'This X server lacks the XInput 2 extension.' } as const;

/** Sends input through the XTEST extension. */
export class X11Input implements Input {
  readonly capabilities: Input['capabilities'];
  readonly #connection: XConnection;
  readonly #acknowledgements: Acknowledgements;
  readonly #pointer: Pointer;
  readonly #keyboard: Keyboard;
  readonly #clipboard: Clipboard;
  readonly #person: PersonInput;
  readonly #held: HeldInput;
  /** Whether the window manager may handle the latest input. It ignores plain text, so typing need not wait for it. */
  #involvesManager = false;
  #typedText = false;

  constructor(
    connection: XConnection,
    { xtest, xkb, xinput }: Pick<Extensions, 'xtest' | 'xkb'> & Partial<Pick<Extensions, 'xinput'>>,
    acknowledgements: Acknowledgements,
    outsideWindows: Capability,
  ) {
    this.capabilities = {
      pointerPosition: SUPPORTED,
      outsideWindows,
      clipboard: SUPPORTED,
      personIdle: xinput?.xi2 ? SUPPORTED : NO_XINPUT,
      holdModifiers: SUPPORTED,
    };
    this.#connection = connection;
    this.#acknowledgements = acknowledgements;
    this.#person = new PersonInput(connection, xtest, xinput);
    this.#pointer = new Pointer(connection, this.#person.xtest);
    this.#keyboard = new Keyboard(connection, this.#person.xtest, xkb);
    this.#held = new HeldInput(connection, this.#pointer, this.#keyboard);
    this.#clipboard = new Clipboard(connection);
  }

  withLock<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    return withInputLock(this.#connection, deadline, () =>
      this.#person.whileLockIsOurs(async () => {
        await this.#held.cancel(deadline);
        return work();
      }),
    );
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
    if (down) this.#held.recordButton(await this.#pointer.position());
    this.#pointer.button(button, down, clickCount);
    if (!down) this.#held.recordButton(undefined);
  }

  async holdModifiers(modifiers: Modifier[], down: boolean): Promise<void> {
    const codes = await this.#keyboard.modifierCodes(modifiers);
    this.#held.recordKeys(down ? codes : []);
    this.#keyboard.setKeys(codes, down);
  }

  personIdleMs(): Promise<number> {
    return this.#person.idleMs();
  }

  async scroll(direction: Direction, notches: number): Promise<void> {
    this.#involvesManager = true;
    this.#pointer.scroll(direction, notches);
  }

  async prepareKeyboard(text: string, deadline: Deadline): Promise<string> {
    return (await this.#keyboard.prepare(await this.#keyboard.keysOf(text), deadline)).join('');
  }

  type(text: string): Promise<void> {
    this.#typedText = true;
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
    // While it moves a window by its frame, a manager may answer nothing else.
    const withManager = this.#involvesManager || !(this.#typedText || this.#held.any);
    [this.#involvesManager, this.#typedText] = [false, false];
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

  /** Releases what is held, restores the keymap, and hands the clipboard to a clipboard manager. */
  async close(deadline: Deadline): Promise<void> {
    if (this.#held.any) await this.#held.cancel(deadline);
    this.#held.close();
    const unbinding =
      this.#keyboard.hasBound && withInputLock(this.#connection, deadline, () => this.#keyboard.unbind());
    await Promise.allSettled([unbinding, this.#clipboard.handOver(deadline)]);
    await this.flush();
  }
}
