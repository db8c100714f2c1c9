import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Deadline } from '../../../../core/deadline.ts';
import { DeskhandError } from '../../../../core/error.ts';
import type { Point } from '../../../../core/geometry.ts';
import { type Lock, Locked, takeLock } from '../../../../core/lock.ts';
import type { Registry } from '../../atspi/registry.ts';
import { SUPPORTED } from '../../capability.ts';
import type { Button, Chord, Direction, Input, Modifier } from '../../platform.ts';
import type { Clipboard } from '../clipboard/clipboard.ts';
import { runtimeFolder } from '../compositor.ts';
import type { WaylandWindows } from '../windows/windows.ts';
import { programHasRead } from './acknowledgements.ts';
import { type Devices, MODIFIER_CODES } from './devices.ts';
import { pressChord, sendablePrefix, typeText } from './keyboard.ts';

const BUTTON_CODES = { left: 0x110, right: 0x111, middle: 0x112 };
const WHEEL = { up: { x: 0, y: -1 }, down: { x: 0, y: 1 }, left: { x: -1, y: 0 }, right: { x: 1, y: 0 } };
/** For 500 ms after the press that opened a menu, GTK 3 takes a release in that menu for the end of that click. */
const MENU_OPENING_MS = 550;
const LOCK_TIMEOUT_MS = 45_000;
const LOCK_POLL_MS = 10;
const CLIPBOARD_TIMEOUT_MS = 30_000;
/** In these, Ctrl+V goes to the program inside. */
const TERMINAL = /term|konsole|console|^kgx|ptyxis|kitty|alacritty|^foot|ghostty|tilix|yakuake|guake/i;

const unsupported = (reason: string) => ({ supported: false, reason }) as const;

export interface Seat {
  devices: Devices;
  clipboard: Clipboard;
}

/** Where input goes. `acquire` may have to wait for the person's consent. */
export interface SeatSource {
  acquire(deadline: Deadline): Promise<Seat>;
  /** Whether the compositor has passed input on. It may do so later than it reads it. */
  delivered(): Promise<void>;
}

export class WaylandInput implements Input {
  readonly capabilities = {
    pointerPosition: unsupported('Wayland does not tell where the pointer is. Give x and y, or name a control.'),
    outsideWindows: unsupported("Wayland does not tell what input outside the programs' windows would reach."),
    clipboard: SUPPORTED,
    personIdle: unsupported("Wayland does not tell the person's input from Deskhand's."),
    holdModifiers: SUPPORTED,
  };
  readonly #source: SeatSource;
  readonly #windows: WaylandWindows;
  readonly #registry: Registry;
  #acquired: Seat | undefined;
  #pressedAt = Number.NEGATIVE_INFINITY;

  constructor(source: SeatSource, windows: WaylandWindows, registry: Registry) {
    this.#source = source;
    this.#windows = windows;
    this.#registry = registry;
  }

  get #seat(): Seat {
    if (!this.#acquired) throw new DeskhandError('failed', 'Input was sent without the input lock.');
    return this.#acquired;
  }

  async withLock<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    this.#acquired = await this.#source.acquire(deadline);
    using _lock = await inputLock(deadline);
    return await work();
  }

  atomically<T>(work: () => Promise<T>): Promise<T> {
    return work();
  }

  async pointerPosition(): Promise<Point> {
    throw new DeskhandError('unavailable', this.capabilities.pointerPosition.reason);
  }

  async personIdleMs(): Promise<number> {
    throw new DeskhandError('unavailable', this.capabilities.personIdle.reason);
  }

  movePointer(point: Point): Promise<void> {
    return this.#seat.devices.move(point);
  }

  async button(button: Button, down: boolean, clickCount: number): Promise<void> {
    if (down) {
      const left = this.#pressedAt + MENU_OPENING_MS - performance.now();
      if (clickCount === 1 && left > 0 && (await this.#windows.mayHaveMenu())) await setTimeout(left);
      this.#pressedAt = performance.now();
    }
    this.#seat.devices.button(BUTTON_CODES[button], down);
  }

  async scroll(direction: Direction, notches: number): Promise<void> {
    for (let notch = 0; notch < notches; notch++) this.#seat.devices.scroll(WHEEL[direction]);
  }

  async holdModifiers(modifiers: Modifier[], down: boolean): Promise<void> {
    for (const name of modifiers) this.#seat.devices.key(MODIFIER_CODES[name], down);
    await this.flush();
  }

  async prepareKeyboard(text: string): Promise<string> {
    return text && sendablePrefix(this.#seat.devices, text);
  }

  type(text: string, deadline: Deadline): Promise<void> {
    return typeText(this.#seat.devices, text, () => this.#paste(text, deadline));
  }

  press(chord: Chord): Promise<void> {
    return pressChord(this.#seat.devices, chord);
  }

  async flush(): Promise<void> {
    await this.#acquired?.devices.flush();
    await this.#source.delivered();
  }

  async acknowledged(hwnd: number, deadline: Deadline): Promise<boolean> {
    await deadline.race(this.flush());
    const window = await this.#windows.find(hwnd);
    return !window || programHasRead(window.processId, this.#registry, deadline);
  }

  async setClipboard(text: string | undefined): Promise<void> {
    using deadline = new Deadline(CLIPBOARD_TIMEOUT_MS);
    await deadline.race((await this.#source.acquire(deadline)).clipboard.setText(text));
  }

  async #paste(text: string, deadline: Deadline): Promise<void> {
    const window = await this.#windows.find(await this.#windows.focused());
    const inTerminal = [window?.processName, window?.className].some((name) => TERMINAL.test(name ?? ''));
    await this.#seat.clipboard.lend(
      text,
      deadline,
      async () => {
        // Saving the clipboard took time.
        if (!window || (await this.#windows.focused()) !== window.hwnd) {
          throw new DeskhandError('not_actionable', 'The focus moved, so nothing more was sent.');
        }
        await this.press({ modifiers: inTerminal ? ['ctrl', 'shift'] : ['ctrl'], key: 'v' });
        await this.acknowledged(window.hwnd, deadline);
      },
      () => this.acknowledged(window?.hwnd ?? 0, deadline),
    );
  }
}

async function inputLock(deadline: Deadline): Promise<Lock> {
  for (const end = performance.now() + LOCK_TIMEOUT_MS; performance.now() < end; await deadline.sleep(LOCK_POLL_MS)) {
    try {
      return takeLock(join(runtimeFolder(), 'deskhand-input.lock'));
    } catch (error) {
      if (!(error instanceof Locked)) throw error;
    }
  }
  throw new DeskhandError('in_use', 'Another Deskhand is sending input on this desktop.');
}
