import type { Deadline } from '../core/deadline.ts';
import { DeskhandError } from '../core/error.ts';
import type { Point } from '../core/geometry.ts';
import type { Input } from './platform/platform.ts';

/** Longer than the pauses between the words of a sentence. */
const IDLE_MS = 1000;
const MAX_WAIT_MS = 15_000;
/** Nothing is known of the time before the connection. Someone who is typing presses a key within this. */
const FIRST_WATCH_MS = 300;
/** A pointer that is found elsewhere may have been moved long ago, or be moving still. */
const POINTER_WATCH_MS = 100;
const POLL_MS = 25;

/** Keeps Deskhand's input apart from that of the person at the desktop. */
export class Person {
  readonly #input: Input;
  readonly #connectedAt = performance.now();
  /** When the person was last seen to be idle. */
  #idleAt = 0;
  /** Where the pointer was last seen or put. Not every system reports every way of moving it as input. */
  #pointer: Point | undefined;

  constructor(input: Input) {
    this.#input = input;
  }

  async waitUntilIdle(deadline: Deadline): Promise<void> {
    if (await this.becomesIdle(deadline)) return;
    const cause = 'The person is using the keyboard or the pointer, so nothing was sent.';
    throw new DeskhandError('in_use', cause, 'Try again later, or use desktop_exec with background:true.');
  }

  /** False if they keep working. */
  async becomesIdle(deadline: Deadline): Promise<boolean> {
    const start = performance.now();
    const watchUntil = Math.max(
      this.#input.capabilities.personIdle.supported ? this.#connectedAt + FIRST_WATCH_MS : 0,
      (await this.hasMovedPointer()) ? start + POINTER_WATCH_MS : 0,
    );
    for (let movedAt = Number.NEGATIVE_INFINITY; ; await deadline.sleep(POLL_MS)) {
      const now = performance.now();
      if (await this.hasMovedPointer()) movedAt = now;
      if (now >= watchUntil && Math.min(now - movedAt, await this.#idleMs()) >= IDLE_MS) {
        this.#idleAt = now;
        return true;
      }
      if (now - start > MAX_WAIT_MS) return false;
    }
  }

  /** Throws if the person has sent input since `waitUntilIdle`. With `pointer`, also if that is not where it was put. */
  async assertUndisturbed({ pointer = false } = {}): Promise<void> {
    const idleSince = performance.now() - this.#idleAt;
    if ((await this.#idleMs()) >= idleSince && !(pointer && (await this.hasMovedPointer()))) return;
    throw new DeskhandError('in_use', 'The person used the keyboard or the pointer, so the action was stopped.');
  }

  recordPointer(point: Point): void {
    this.#pointer = point;
  }

  /** Since it was last seen or put. */
  async hasMovedPointer(): Promise<boolean> {
    if (!this.#input.capabilities.pointerPosition.supported) return false;
    const before = this.#pointer;
    const now = await this.#input.pointerPosition();
    this.#pointer = now;
    // A scaled display rounds a position to its own pixels.
    return before !== undefined && Math.hypot(now.x - before.x, now.y - before.y) > 2;
  }

  async #idleMs(): Promise<number> {
    return this.#input.capabilities.personIdle.supported ? this.#input.personIdleMs() : Number.POSITIVE_INFINITY;
  }
}
