import { LRUCache } from 'lru-cache';
import type { Deadline } from '../core/deadline.ts';
import type { Point } from '../core/geometry.ts';
import type { DesktopWindow, Input } from './platform/platform.ts';
import { isDialog } from './platform/window.ts';

/** Programs paint the effect of input within a few frames, and no event says that no frame is coming. */
const PAINT_MS = 60;
/**
 * Dialogs validate their fields on a timer, and ignore Enter and their OK button until then. GTK's file chooser waits
 * 150 ms after the last key.
 */
const VALIDATION_MS = 200;
/**
 * A button may stay pressed for 100 ms, and no event marks the end. Meanwhile it ignores its key, and if its key pressed
 * it, a click too. A click after a click is not lost.
 */
const BUTTON_RELEASE_MS = 130;
/** The longest default double-click time among the systems. */
const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 16;
const MAX_TEXT_WINDOWS = 100;

/** A window read some input at this `performance.now()` time. */
interface InputEvent {
  hwnd: number;
  at: number;
}

/** Input that may have pressed a button. */
interface Activation extends InputEvent {
  /** Unset for a click. */
  keys?: string[];
}

/** Remembers recent input, and waits out the timers that programs start on it. */
export class Pacing {
  readonly #input: Input;
  readonly #textWindows = new LRUCache<string, true>({ max: MAX_TEXT_WINDOWS });
  #unpainted: InputEvent | undefined;
  #unvalidated: InputEvent | undefined;
  #lastClick: { point: Point; at: number } | undefined;
  #activations: Activation[] = [];
  #busyProcess: number | undefined;

  constructor(input: Input) {
    this.#input = input;
  }

  /** Records which window, if any, is about to paint, so that a screenshot taken at once waits for it. */
  expectPaint(hwnd: number | undefined): void {
    this.#unpainted = hwnd === undefined ? undefined : { hwnd, at: performance.now() };
  }

  waitForPaint(deadline: Deadline): Promise<void> {
    return this.#waitAfter(this.#unpainted, PAINT_MS, deadline);
  }

  recordText(window: DesktopWindow): void {
    if (isDialog(window)) this.#unvalidated = { hwnd: window.hwnd, at: performance.now() };
  }

  /** Before Enter or a click: waits until a dialog that has just been given text has validated it. */
  waitForValidation(deadline: Deadline): Promise<void> {
    return this.#waitAfter(this.#unvalidated, VALIDATION_MS, deadline);
  }

  /** `buttonWindow` is the window in which the click may have pressed a button. */
  recordClick(point: Point, buttonWindow: DesktopWindow | undefined): void {
    this.#lastClick = { point, at: performance.now() };
    if (buttonWindow) this.#recordActivation(buttonWindow.hwnd);
  }

  /** Waits until a click, anywhere or at that point, would no longer make a double click with the last one. */
  async waitOutDoubleClick(deadline: Deadline, point?: Point): Promise<void> {
    const last = this.#lastClick;
    if (!last || (point && Math.hypot(point.x - last.point.x, point.y - last.point.y) > DOUBLE_CLICK_PIXELS)) return;
    const left = last.at + DOUBLE_CLICK_MS - performance.now();
    if (left > 0) await deadline.sleep(left);
  }

  /** Records keys that may have pressed buttons. */
  recordKeys({ hwnd }: DesktopWindow, keys: string[]): void {
    this.#recordActivation(hwnd, keys);
  }

  /** Waits until no button that these keys could press is still down. Any key could press a button that was clicked. */
  waitBeforeKeys({ hwnd }: DesktopWindow, keys: string[], deadline: Deadline): Promise<void> {
    const last = this.#activations.findLast(
      (each) => each.hwnd === hwnd && (each.keys?.some((key) => keys.includes(key)) ?? true),
    );
    return this.#waitAfter(last, BUTTON_RELEASE_MS, deadline);
  }

  /** Waits until no button that a key has pressed is still down, since the click could be on that button. */
  waitBeforeClick(deadline: Deadline): Promise<void> {
    const last = this.#activations.findLast((each) => each.keys);
    return this.#waitAfter(last, BUTTON_RELEASE_MS, deadline);
  }

  /** Records which process, if any, was still computing when the last wait for it ended. */
  recordBusy(processId: number | undefined): void {
    this.#busyProcess = processId;
  }

  staysBusy({ processId }: DesktopWindow): boolean {
    return this.#busyProcess === processId;
  }

  /** Records that keys were seen to enter text in this window, and to press no button. */
  recordTakesText(window: DesktopWindow): void {
    this.#textWindows.set(layoutKey(window), true);
  }

  takesText(window: DesktopWindow): boolean {
    return this.#textWindows.has(layoutKey(window));
  }

  #recordActivation(hwnd: number, keys?: string[]): void {
    const at = performance.now();
    this.#activations = [...this.#activations.filter((each) => at - each.at < BUTTON_RELEASE_MS), { hwnd, at, keys }];
  }

  /** Waits until `ms` after the event, and then until its program has caught up. */
  async #waitAfter(event: InputEvent | undefined, ms: number, deadline: Deadline): Promise<void> {
    const left = event ? event.at + ms - performance.now() : 0;
    if (!event || left <= 0) return;
    await deadline.sleep(left);
    await this.#input.acknowledged(event.hwnd, deadline);
  }
}

/** A window whose size has changed may have switched to another mode, with other controls. */
function layoutKey({ hwnd, processId, client }: DesktopWindow): string {
  return `${hwnd} ${processId} ${client.width}x${client.height}`;
}
