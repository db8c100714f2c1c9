import type { App } from '../app/app.ts';
import type { Call } from '../core/call.ts';
import type { Deadline } from '../core/deadline.ts';
import { DeskhandError } from '../core/error.ts';
import { intersection, type Point, type Rect } from '../core/geometry.ts';
import { around } from '../perception/layout/boxes.ts';
import { nameOf } from '../steps/desktop/text.ts';
import type { Pacing } from './pacing.ts';
import type { Person } from './person.ts';
import { requireCapability } from './platform/capability.ts';
import type { DesktopWindow, Platform, Popup, Screenshot } from './platform/platform.ts';

export { nameOf, type Screenshot };

/** The connected desktop, which lasts from one call to the next. */
export interface DesktopConnection {
  platform: Platform;
  pacing: Pacing;
  person: Person;
  /** What had the focus when the agent was last told. Unset before the first answer. */
  toldFocus?: { window: DesktopWindow | undefined };
  /** The MCP client's processes. */
  ownProcesses: ReadonlySet<number>;
}

/** The desktop as one call sees it: the platform, under that call's deadline. */
export class DesktopContext {
  readonly app: App;
  readonly call: Call;
  readonly platform: Platform;
  readonly pacing: Pacing;
  readonly person: Person;
  readonly #connection: DesktopConnection;
  /** Concurrent callers share one listing. */
  #listing: Promise<DesktopWindow[]> | undefined;

  constructor(app: App, call: Call, connection: DesktopConnection) {
    this.app = app;
    this.call = call;
    this.platform = connection.platform;
    this.pacing = connection.pacing;
    this.person = connection.person;
    this.#connection = connection;
  }

  withDeadline(deadline: Deadline): DesktopContext {
    return new DesktopContext(this.app, this.call.withDeadline(deadline), this.#connection);
  }

  /** Whether it belongs to the MCP client, and so gets no input and is left out of text search. */
  isOwn({ processId }: { processId: number }): boolean {
    return this.#connection.ownProcesses.has(processId);
  }

  /** Front to back. */
  windows(): Promise<DesktopWindow[]> {
    this.#listing ??= this.platform.windows.list().finally(() => {
      this.#listing = undefined;
    });
    return this.call.deadline.race(this.#listing);
  }

  popups(): Promise<Popup[]> {
    return this.platform.windows.popups();
  }

  async window(hwnd: number): Promise<DesktopWindow> {
    const window = (await this.windows()).find((each) => each.hwnd === hwnd);
    if (window) return window;
    throw new DeskhandError('not_found', `There is no window with hwnd ${hwnd}.`, 'desktop_windows_list shows them.');
  }

  /** The default window for reading: the focused one, or the topmost if the client has the focus. */
  async frontWindow(): Promise<DesktopWindow | undefined> {
    const [windows, focused] = await Promise.all([this.windows(), this.platform.windows.focused()]);
    const others = windows.filter((window) => window.visible && !window.shell && !this.isOwn(window));
    return others.find(({ hwnd }) => hwnd === focused) ?? others[0];
  }

  /** The window with the focus, for input that names none. Throws if the focus has gone there unknown to the agent. */
  async expectedFocus(): Promise<DesktopWindow | undefined> {
    const [windows, focused] = await Promise.all([this.windows(), this.platform.windows.focused()]);
    const window = windows.find(({ hwnd }) => hwnd === focused);
    const { toldFocus } = this.#connection;
    const told = toldFocus?.window;
    const isBackFromDialog = window?.hwnd === told?.ownerHwnd && !windows.some(({ hwnd }) => hwnd === told?.hwnd);
    if (!window || !toldFocus || window.hwnd === told?.hwnd || isBackFromDialog || this.isOwn(window)) return window;
    const cause = `Since the last answer the focus has gone to ${nameOf(window)}, which may be the person's.`;
    throw new DeskhandError('refused', cause, 'Pass the hwnd of the window that you mean.');
  }

  /** Whether another window overlaps its client area. */
  async isCovered({ hwnd, client }: DesktopWindow): Promise<boolean> {
    const windows = await this.windows();
    const depth = windows.findIndex((each) => each.hwnd === hwnd);
    return windows.some((other, at) => at < depth && other.visible && intersection(other.window, client));
  }

  /** The smallest rectangle that holds every display. */
  async bounds(): Promise<Rect> {
    return around(await this.call.deadline.race(this.platform.windows.displays()));
  }

  /** The whole desktop, or the part of `region` that lies on it. */
  async capture(region?: Rect): Promise<Screenshot> {
    const { deadline } = this.call;
    await this.pacing.waitForPaint(deadline);
    const bounds = await this.bounds();
    const rect = intersection(region ?? bounds, bounds);
    if (!rect) throw new DeskhandError('bad_argument', `region lies outside the desktop, ${JSON.stringify(bounds)}.`);
    return { bitmap: await deadline.race(this.platform.capture.screen(rect, deadline)), rect };
  }

  /** The window's own pixels, also where it is covered. */
  async captureWindow(window: DesktopWindow): Promise<Screenshot> {
    const { deadline } = this.call;
    if (!window.visible) {
      const state = window.minimized ? 'minimized' : 'not showing';
      const cause = `The window ${nameOf(window)} is ${state}, so it has no pixels.`;
      throw new DeskhandError('not_actionable', cause, 'Call desktop_window_activate first.');
    }
    const { coveredWindows } = this.platform.capture.capabilities;
    if (!coveredWindows.supported && (await this.isCovered(window))) requireCapability(coveredWindows);
    await this.pacing.waitForPaint(deadline);
    return deadline.race(this.platform.capture.window(window.hwnd, deadline));
  }

  /** For a picture that the agent did not ask for. Undefined where the system gives none, or would ask the person. */
  async captureIfAllowed(window: DesktopWindow): Promise<Screenshot | undefined> {
    if (this.platform.capture.asksFirst) return undefined;
    return this.captureWindow(window).catch((error) => {
      this.call.deadline.check();
      return error instanceof DeskhandError ? undefined : Promise.reject(error);
    });
  }

  /** Waits until the window's program has read the input sent so far; false if it is not responding. */
  async inputAcknowledged(hwnd: number): Promise<boolean> {
    const responding = await this.platform.input.acknowledged(hwnd, this.call.deadline);
    this.pacing.expectPaint(responding ? hwnd : undefined);
    return responding;
  }

  async movePointer(point: Point): Promise<void> {
    await this.platform.input.movePointer(point);
    this.person.recordPointer(point);
  }

  /** Runs `work` while no other Deskhand sends input. */
  withInputLock<T>(work: () => Promise<T>): Promise<T> {
    return this.platform.input.withLock(this.call.deadline, work);
  }

  /** Runs a check and the input that depends on it with nothing in between, as far as the system allows. */
  atomically<T>(work: () => Promise<T>): Promise<T> {
    this.call.deadline.check();
    return this.platform.input.atomically(work);
  }
}
