import { join } from 'node:path';
import { Deadline } from '../../../../core/deadline.ts';
import { DeskhandError } from '../../../../core/error.ts';
import type { Point } from '../../../../core/geometry.ts';
import { type Lock, Locked, takeLock } from '../../../../core/lock.ts';
import type { Registry } from '../../atspi/registry.ts';
import { SUPPORTED } from '../../capability.ts';
import type { Button, Chord, Direction, Input, Modifier } from '../../platform.ts';
import type { WaylandAccessibility } from '../accessibility.ts';
import type { Clipboard } from '../clipboard/clipboard.ts';
import { runtimeFolder } from '../compositor.ts';
import type { WaylandWindows } from '../windows/windows.ts';
import { programHasRead } from './acknowledgements.ts';
import { type Devices, MODIFIER_CODES } from './devices.ts';
import { pressChord, sendablePrefix, typeText } from './keyboard.ts';
import { Pointer } from './pointer.ts';
import { reaches } from './reach.ts';

/** More keys than this are slowed by more than it takes to watch their program again afterwards. */
const MAX_WATCHED_KEYS = 32;
const LOCK_TIMEOUT_MS = 45_000;
const LOCK_POLL_MS = 10;
const CLIPBOARD_TIMEOUT_MS = 30_000;
/** In these, Ctrl+V goes to the program inside. */
const TERMINAL = /term|konsole|console|^kgx|ptyxis|kitty|alacritty|^foot|ghostty|tilix|yakuake|guake/i;

const unsupported = (reason: string) => ({ supported: false, reason }) as const;

export interface Seat {
  devices: Devices;
  clipboard: Clipboard;
  /** Whether an input method would turn keys into other text. */
  composes(): Promise<boolean>;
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
  readonly #accessibility: WaylandAccessibility;
  /** Set while we hold the input lock. */
  #acquired: (Seat & { pointer: Pointer; keysReach?: number }) | undefined;

  constructor(source: SeatSource, windows: WaylandWindows, registry: Registry, accessibility: WaylandAccessibility) {
    this.#source = source;
    this.#windows = windows;
    this.#registry = registry;
    this.#accessibility = accessibility;
  }

  get #seat() {
    if (!this.#acquired) throw new DeskhandError('failed', 'Input was sent without the input lock.');
    return this.#acquired;
  }

  async withLock<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    const { devices, clipboard, composes } = await this.#source.acquire(deadline);
    using _lock = await inputLock(deadline);
    const pointer = new Pointer(devices, this.#windows, () => this.flush(), deadline);
    this.#acquired = { devices, clipboard, composes, pointer };
    try {
      return await work();
    } finally {
      this.#acquired = undefined;
    }
  }

  atomically<T>(work: () => Promise<T>): Promise<T> {
    this.#windows.forgetScene();
    return work();
  }

  async pointerPosition(): Promise<Point> {
    throw new DeskhandError('unavailable', this.capabilities.pointerPosition.reason);
  }

  async personIdleMs(): Promise<number> {
    throw new DeskhandError('unavailable', this.capabilities.personIdle.reason);
  }

  movePointer(point: Point): Promise<void> {
    return this.#seat.pointer.move(point);
  }

  async button(button: Button, down: boolean): Promise<void> {
    this.#seat.pointer.button(button, down);
  }

  async scroll(direction: Direction, notches: number): Promise<void> {
    this.#seat.pointer.scroll(direction, notches);
  }

  async holdModifiers(modifiers: Modifier[], down: boolean): Promise<void> {
    for (const name of modifiers) this.#seat.devices.key(MODIFIER_CODES[name], down);
    await this.flush();
  }

  async prepareKeyboard(text: string, deadline: Deadline): Promise<string> {
    if (text.length > MAX_WATCHED_KEYS) this.#accessibility.pauseWatching();
    await this.#requireKeysToReach(deadline);
    return text && ((await this.#mustPaste(text)) ? text : sendablePrefix(this.#seat.devices, text));
  }

  async type(text: string, deadline: Deadline): Promise<void> {
    const paste = () => this.#paste(text, deadline);
    return (await this.#mustPaste(text)) ? paste() : typeText(this.#seat.devices, text, paste);
  }

  press(chord: Chord): Promise<void> {
    return pressChord(this.#seat.devices, chord);
  }

  async flush(): Promise<void> {
    await this.#acquired?.devices.flush();
    await this.#source.delivered();
    this.#windows.forgetScene();
  }

  async acknowledged(hwnd: number, deadline: Deadline): Promise<boolean> {
    const [window] = await deadline.race(Promise.all([this.#windows.find(hwnd), this.flush()]));
    const hasRead = !window || (await programHasRead(window.processId, this.#registry, deadline));
    this.#windows.forgetScene();
    if (hasRead) await this.#acquired?.pointer.confirm();
    return hasRead;
  }

  async setClipboard(text: string | undefined): Promise<void> {
    using deadline = new Deadline(CLIPBOARD_TIMEOUT_MS);
    await deadline.race((await this.#source.acquire(deadline)).clipboard.setText(text));
  }

  async #mustPaste(text: string): Promise<boolean> {
    return !/^[\n\t]$/.test(text) && this.#seat.composes();
  }

  /** On sway an open menu keeps the keys while another program's window is said to have the focus. */
  async #requireKeysToReach(deadline: Deadline): Promise<void> {
    const seat = this.#seat;
    if (!seat.devices.nudgeKeyboard) return;
    const window = await this.#windows.focusedWindow();
    if (!window || window.hwnd === seat.keysReach) return;
    const probe = { nudge: async () => seat.devices.nudgeKeyboard?.(), flush: () => this.flush() };
    if ((await reaches(window, probe, deadline)) === false) {
      const remedy = 'Press Escape in the window of that menu first.';
      throw new DeskhandError('not_actionable', "Another program's open menu has the keyboard.", remedy);
    }
    seat.keysReach = window.hwnd;
  }

  async #paste(text: string, deadline: Deadline): Promise<void> {
    const window = await this.#windows.focusedWindow();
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
