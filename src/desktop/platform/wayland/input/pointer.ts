import type { Deadline } from '../../../../core/deadline.ts';
import { DeskhandError } from '../../../../core/error.ts';
import { contains, type Point } from '../../../../core/geometry.ts';
import type { Button, Direction } from '../../platform.ts';
import type { WaylandWindows } from '../windows/windows.ts';
import type { Devices } from './devices.ts';
import { reaches } from './reach.ts';

const BUTTON_CODES = { left: 0x110, right: 0x111, middle: 0x112 };
const WHEEL = { up: { x: 0, y: -1 }, down: { x: 0, y: 1 }, left: { x: -1, y: 0 }, right: { x: 1, y: 0 } };
/** Two places within a pixel, from which no rounding reaches its neighbour. */
const [NEAR, FAR] = [1 / 8, 3 / 8];
/** How long a window gets to follow a click on its frame. */
const EFFECT_MS = 1_000;
const POLL_MS = 10;

/** The pointer for one hold of the input lock. It sees to it that input goes to the window that is listed there. */
export class Pointer {
  readonly #devices: Devices;
  readonly #windows: WaylandWindows;
  readonly #flush: () => Promise<void>;
  readonly #deadline: Deadline;
  #isDown = false;
  /** Set while it is not known what the pointer is over: the windows' `eventCount` when it arrived. */
  #doubt: number | undefined;
  #sentInDoubt = false;

  constructor(devices: Devices, windows: WaylandWindows, flush: () => Promise<void>, deadline: Deadline) {
    this.#devices = devices;
    this.#windows = windows;
    this.#flush = flush;
    this.#deadline = deadline;
  }

  /** Throws if something that is not listed would take the input there. */
  async move(point: Point): Promise<void> {
    let offset = FAR;
    const nudge = () => {
      offset = offset === NEAR ? FAR : NEAR;
      return this.#devices.move({ x: point.x + offset, y: point.y + offset });
    };
    await nudge();
    if (this.#isDown) return;
    // The move that enters a surface is not a motion event. Without one, a new GTK 3 menu ignores a click for 500 ms.
    await nudge();
    this.#doubt = undefined;
    const window = await this.#windows.mayBeCoveredAt(point);
    if (!window) return;
    // The compositor may draw the frame, and then the program hears nothing of the pointer.
    const arrives = contains(window.client, point)
      ? await reaches(window, { nudge, flush: this.#flush }, this.#deadline)
      : undefined;
    if (arrives === undefined) this.#doubt = await this.#windows.eventCount();
    if (arrives !== false) return;
    throw new DeskhandError(
      'not_actionable',
      `At ${point.x},${point.y} the pointer does not reach the window: a notification, a bar or another program's menu is in the way.`,
      'Wait until that has gone, move the window, or use the keyboard. Escape closes a menu.',
    );
  }

  button(button: Button, down: boolean): void {
    this.#devices.button(BUTTON_CODES[button], down);
    this.#isDown = down;
    this.#sentInDoubt = !down && this.#doubt !== undefined;
  }

  scroll(direction: Direction, notches: number): void {
    for (let notch = 0; notch < notches; notch++) this.#devices.scroll(WHEEL[direction]);
    this.#sentInDoubt = this.#doubt !== undefined;
  }

  /** Throws if input was sent where it may have gone astray, and no window has followed it. */
  async confirm(): Promise<void> {
    if (!this.#sentInDoubt) return;
    this.#sentInDoubt = false;
    for (const end = performance.now() + EFFECT_MS; performance.now() < end; await this.#deadline.sleep(POLL_MS))
      if ((await this.#windows.eventCount()) !== this.#doubt) return;
    const cause = 'This desktop does not tell whether a notification or a bar lies there, and no window has changed.';
    throw new DeskhandError('unverified', cause);
  }
}
