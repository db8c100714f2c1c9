import type { App } from '../app/app.ts';
import type { Call } from '../call/call.ts';
import { DeskhandError } from '../call/error.ts';
import { type Bitmap, intersection, type Point, type Rect } from '../pictures/bitmap.ts';
import { clip, quote } from '../snapshot/line.ts';
import type { DesktopBackend, DesktopWindow } from './backend.ts';

/** Pixels, and the rectangle of the desktop that they show. */
export interface Shot {
  bitmap: Bitmap;
  rect: Rect;
}

/** What a ref or a piece of text stands for at this moment. */
export interface Spot {
  point: Point;
  /** The window that it belongs to; unset for a menu or the bare desktop. */
  hwnd?: number;
  /** For the answer and the person, with its text already quoted: `@12 [button] "Save"`. */
  label: string;
}

/** A window as answers and errors name it. */
export function nameOf({ hwnd, title }: Pick<DesktopWindow, 'hwnd' | 'title'>): string {
  return `${quote(clip(title, 120))} (hwnd ${hwnd})`;
}

/** One call's turn at the desktop. */
export class Turn {
  readonly app: App;
  readonly call: Call;
  readonly backend: DesktopBackend;
  readonly #ownProcesses: ReadonlySet<number>;

  constructor(app: App, call: Call, backend: DesktopBackend, ownProcesses: ReadonlySet<number>) {
    this.app = app;
    this.call = call;
    this.backend = backend;
    this.#ownProcesses = ownProcesses;
  }

  /** Whether it belongs to the MCP client, and so gets no input and is left out of text search. */
  isOwn({ processId }: { processId: number }): boolean {
    return this.#ownProcesses.has(processId);
  }

  /** Front to back. */
  windows(): Promise<DesktopWindow[]> {
    return this.call.deadline.race(this.backend.windows());
  }

  async window(hwnd: number): Promise<DesktopWindow> {
    const window = (await this.windows()).find((each) => each.hwnd === hwnd);
    if (window) return window;
    throw new DeskhandError('not_found', `There is no window with hwnd ${hwnd}.`, 'desktop_windows_list shows them.');
  }

  /** The window that a reading without `hwnd` means: the focused one, or the foremost if that is the client's. */
  async frontWindow(): Promise<DesktopWindow | undefined> {
    const [windows, focused] = await Promise.all([this.windows(), this.backend.focusedWindow()]);
    const others = windows.filter((window) => window.visible && !this.isOwn(window));
    return others.find(({ hwnd }) => hwnd === focused) ?? others[0];
  }

  /** The smallest rectangle that holds every display. */
  async bounds(): Promise<Rect> {
    const displays = await this.call.deadline.race(this.backend.displays());
    const x = Math.min(...displays.map((each) => each.x));
    const y = Math.min(...displays.map((each) => each.y));
    const width = Math.max(...displays.map((each) => each.x + each.width)) - x;
    const height = Math.max(...displays.map((each) => each.y + each.height)) - y;
    return { x, y, width, height };
  }

  /** The whole desktop, or the part of `region` that lies on it. */
  async capture(region?: Rect): Promise<Shot> {
    const bounds = await this.bounds();
    const rect = intersection(region ?? bounds, bounds);
    if (!rect) throw new DeskhandError('bad_argument', `region lies outside the desktop, ${JSON.stringify(bounds)}.`);
    return { bitmap: await this.call.deadline.race(this.backend.capture(rect)), rect };
  }

  /** The window's own pixels, also where it is covered. */
  async captureWindow(window: DesktopWindow): Promise<Shot> {
    if (!window.visible) {
      const state = window.minimized ? 'minimized' : 'not showing';
      const cause = `The window ${nameOf(window)} is ${state}, so it has no pixels.`;
      throw new DeskhandError('not_actionable', cause, 'Call desktop_window_activate first.');
    }
    return this.call.deadline.race(this.backend.captureWindow(window.hwnd, this.call.deadline));
  }
}
