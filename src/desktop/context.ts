import type { App } from '../app/app.ts';
import type { Call } from '../core/call.ts';
import { DeskhandError } from '../core/error.ts';
import { intersection, type Point, type Rect } from '../core/geometry.ts';
import type { Bitmap } from '../core/pictures/bitmap.ts';
import { clip, quote } from '../core/text.ts';
import type { DesktopWindow, Platform } from './platform/platform.ts';

/** Pixels, and the rectangle of the desktop that they show. */
export interface Screenshot {
  bitmap: Bitmap;
  rect: Rect;
}

/** What lasts from one turn to the next. */
export interface Memory {
  ownProcesses: ReadonlySet<number>;
  /** When a window was last acted on. */
  unpainted?: { hwnd: number; at: number };
  /** When a dialog last took text. */
  unchecked?: { hwnd: number; at: number };
  clicked?: { point: Point; at: number };
}

/** Programs show what input did on one of their next frames, and nothing tells that no frame is coming. */
const PAINT_MS = 60;
/**
 * Dialogs check their fields on a timer of their own, and ignore Enter and their OK button until then. GTK's file
 * chooser waits 150 ms after the last key.
 */
const CHECK_MS = 200;
/** The longest of the systems' default times within which a second click makes a double click. */
const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 16;

/** A window as answers and errors name it. */
export function nameOf({ hwnd, title }: Pick<DesktopWindow, 'hwnd' | 'title'>): string {
  return `${quote(clip(title, 120))} (hwnd ${hwnd})`;
}

/** One call's turn at the desktop. */
export class DesktopContext {
  readonly app: App;
  readonly call: Call;
  readonly platform: Platform;
  readonly #memory: Memory;
  /** Those who ask at the same moment share one listing. */
  #listing: Promise<DesktopWindow[]> | undefined;

  constructor(app: App, call: Call, platform: Platform, memory: Memory) {
    this.app = app;
    this.call = call;
    this.platform = platform;
    this.#memory = memory;
  }

  /** Whether it belongs to the MCP client, and so gets no input and is left out of text search. */
  isOwn({ processId }: { processId: number }): boolean {
    return this.#memory.ownProcesses.has(processId);
  }

  /** Front to back. */
  windows(): Promise<DesktopWindow[]> {
    this.#listing ??= this.platform.windows().finally(() => {
      this.#listing = undefined;
    });
    return this.call.deadline.race(this.#listing);
  }

  async popups(): Promise<{ rect: Rect; processId: number }[]> {
    return (await this.platform.popups?.()) ?? [];
  }

  async window(hwnd: number): Promise<DesktopWindow> {
    const window = (await this.windows()).find((each) => each.hwnd === hwnd);
    if (window) return window;
    throw new DeskhandError('not_found', `There is no window with hwnd ${hwnd}.`, 'desktop_windows_list shows them.');
  }

  /** The window that a reading without `hwnd` means: the focused one, or the foremost if that is the client's. */
  async frontWindow(): Promise<DesktopWindow | undefined> {
    const [windows, focused] = await Promise.all([this.windows(), this.platform.focusedWindow()]);
    const others = windows.filter((window) => window.visible && !window.shell && !this.isOwn(window));
    return others.find(({ hwnd }) => hwnd === focused) ?? others[0];
  }

  /** The smallest rectangle that holds every display. */
  async bounds(): Promise<Rect> {
    const displays = await this.call.deadline.race(this.platform.displays());
    const x = Math.min(...displays.map((each) => each.x));
    const y = Math.min(...displays.map((each) => each.y));
    const width = Math.max(...displays.map((each) => each.x + each.width)) - x;
    const height = Math.max(...displays.map((each) => each.y + each.height)) - y;
    return { x, y, width, height };
  }

  /** The whole desktop, or the part of `region` that lies on it. */
  async capture(region?: Rect): Promise<Screenshot> {
    await this.#painted();
    const bounds = await this.bounds();
    const rect = intersection(region ?? bounds, bounds);
    if (!rect) throw new DeskhandError('bad_argument', `region lies outside the desktop, ${JSON.stringify(bounds)}.`);
    return { bitmap: await this.call.deadline.race(this.platform.capture(rect)), rect };
  }

  /** The window's own pixels, also where it is covered. */
  async captureWindow(window: DesktopWindow): Promise<Screenshot> {
    if (!window.visible) {
      const state = window.minimized ? 'minimized' : 'not showing';
      const cause = `The window ${nameOf(window)} is ${state}, so it has no pixels.`;
      throw new DeskhandError('not_actionable', cause, 'Call desktop_window_activate first.');
    }
    await this.#painted();
    return this.call.deadline.race(this.platform.captureWindow(window.hwnd, this.call.deadline));
  }

  /** Waits until the window's program has taken the input sent so far; false if it is not responding. */
  async inputAcknowledged(hwnd: number): Promise<boolean> {
    const taken = await this.platform.inputAcknowledged(hwnd, this.call.deadline);
    if (taken) this.changed(hwnd);
    else this.#memory.unpainted = undefined;
    return taken;
  }

  /** Notes that the window is about to paint, so that a picture taken at once waits for that. */
  changed(hwnd: number): void {
    this.#memory.unpainted = { hwnd, at: performance.now() };
  }

  /** Runs `work` while no other Deskhand sends input. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return this.platform.exclusively(this.call.deadline, work);
  }

  /** Runs a check and the input that depends on it with nothing in between, as far as the system allows. */
  atomically<T>(work: () => Promise<T>): Promise<T> {
    this.call.deadline.check();
    return this.platform.atomically?.(work) ?? work();
  }

  /** Notes that the window has just taken text. */
  typedInto({ hwnd, ownerHwnd, dialog }: DesktopWindow): void {
    if (dialog || ownerHwnd !== undefined) this.#memory.unchecked = { hwnd, at: performance.now() };
  }

  /** Before Enter or a click: waits until a dialog that has just taken text can be confirmed. */
  confirmable(): Promise<void> {
    return this.after(this.#memory.unchecked, CHECK_MS);
  }

  clicked(point: Point): void {
    this.#memory.clicked = { point, at: performance.now() };
  }

  /** Waits until a click, anywhere or at that point, can no longer join the last one into a double click. */
  async pastDoubleClick(point?: Point): Promise<void> {
    const last = this.#memory.clicked;
    if (!last || (point && Math.hypot(point.x - last.point.x, point.y - last.point.y) > DOUBLE_CLICK_PIXELS)) return;
    const left = last.at + DOUBLE_CLICK_MS - performance.now();
    if (left > 0) await this.call.deadline.sleep(left);
  }

  #painted(): Promise<void> {
    return this.after(this.#memory.unpainted, PAINT_MS);
  }

  /** Waits until so long after an event, and then until its window's program has caught up. */
  async after(event: { hwnd: number; at: number } | undefined, ms: number): Promise<void> {
    const left = event ? event.at + ms - performance.now() : 0;
    if (!event || left <= 0) return;
    await this.call.deadline.sleep(left);
    await this.platform.inputAcknowledged(event.hwnd, this.call.deadline);
  }
}
