import type { DesktopContext } from '../../context.ts';
import type { ChangeWatcher } from '../../platform/accessibility.ts';
import type { DesktopWindow } from '../../platform/platform.ts';

const POLL_MS = 8;
/** A program that animates is idle only between frames. */
const IDLE_POLL_MS = 2;
/** Two frames with no event, paint or computing count as the end. */
const QUIET_MS = 34;
/** How long a program that has shown nothing yet gets to start on a timer. */
const FIRST_CHANGE_MS = 130;
/** Painting alone holds a step up no longer than a transition lasts. */
const ANIMATION_MS = 500;
/**
 * A button that a key, an accessibility action or its own program presses acts only after 100 ms in Qt, and 250 ms in
 * GTK. GTK's file chooser presses its button once more when it has looked at the file.
 */
const BUTTON_MS = 290;
const MAX_SETTLE_MS = 5000;

export interface Settled {
  /** The window was drawn on, or reported a change. */
  painted: boolean;
  /** The program had not come to rest when time ran out. */
  busy: boolean;
  /** The wait ended on a known effect, so the window may not have finished painting. */
  early?: boolean;
}

/** What is known of the last input. */
export interface Expectation {
  /** It may have pressed a button that is drawn down for a while before it acts. */
  button?: boolean;
  /** Whether the tree shows all that it was for. The wait then ends once the program is idle, whatever it paints. */
  isMet?(): Promise<boolean>;
}

/** Waits for what one step starts in one window's program. */
export class Settler implements Disposable {
  readonly #desktop: DesktopContext;
  #window: DesktopWindow;
  #watcher: ChangeWatcher | undefined;
  #windowEvents: unknown;
  #paints = 0;
  /** A program that was computing before the input says nothing by going on. */
  #wasBusy = false;

  private constructor(desktop: DesktopContext, window: DesktopWindow) {
    this.#desktop = desktop;
    this.#window = window;
  }

  /** Call it before the input. `hidden` is for a window that may be covered, and so may not paint. */
  static async start(desktop: DesktopContext, window: DesktopWindow, hidden: boolean): Promise<Settler> {
    const { accessibility, capture, windows } = desktop.platform;
    const settler = new Settler(desktop, window);
    if ((hidden || !capture.capabilities.paintCount.supported) && accessibility.capabilities.events.supported)
      settler.#watcher = await accessibility.watch(window, desktop.call.deadline);
    await Promise.all([settler.#windowsChanged(), settler.#painted()]);
    settler.#wasBusy = desktop.pacing.staysBusy(window) && (await windows.isBusy(window.processId));
    return settler;
  }

  /** `follow` is called when windows have changed, and gives the one to watch from then on. */
  async settle(follow: () => Promise<DesktopWindow | undefined>, expected: Expectation): Promise<Settled> {
    const desktop = this.#desktop;
    const start = performance.now();
    let [painted, sawChange, acknowledged] = [false, false, false];
    let [activeAt, workingAt] = [start, start];
    const { processId, hwnd } = this.#window;
    let { isMet } = expected;
    for (;;) {
      const [windows, paint, computing] = await Promise.all([this.#windowsChanged(), this.#painted(), this.#isBusy()]);
      if (windows) await this.#watch((await follow()) ?? this.#window);
      if (windows) isMet = undefined;
      const now = performance.now();
      painted ||= paint;
      sawChange ||= paint || windows;
      if (windows || (computing && !paint)) workingAt = now;
      if (windows || computing || (paint && now - workingAt < ANIMATION_MS)) [activeAt, acknowledged] = [now, false];
      const busy = now - start > MAX_SETTLE_MS;
      if (busy || acknowledged) {
        if (!this.#wasBusy) desktop.pacing.recordBusy(busy ? processId : undefined);
        return { painted, busy: busy && !acknowledged };
      }
      if (!computing && (await isMet?.())) return { painted, busy: false, early: true };
      const quietMs =
        expected.button && this.#window.hwnd === hwnd ? BUTTON_MS : sawChange ? QUIET_MS : FIRST_CHANGE_MS;
      if (now - activeAt < quietMs) {
        await desktop.call.deadline.sleep(isMet ? IDLE_POLL_MS : POLL_MS);
        continue;
      }
      // A program that is blocked in a call, or is waiting for the window manager, is quiet too.
      acknowledged = await desktop.platform.input.acknowledged(this.#window.hwnd, desktop.call.deadline);
    }
  }

  [Symbol.dispose](): void {
    this.#watcher?.[Symbol.dispose]();
  }

  async #watch(window: DesktopWindow): Promise<void> {
    const isOther = window.hwnd !== this.#window.hwnd;
    this.#window = window;
    if (isOther) await this.#painted();
  }

  async #isBusy(): Promise<boolean> {
    return !this.#wasBusy && this.#desktop.platform.windows.isBusy(this.#window.processId);
  }

  async #windowsChanged(): Promise<boolean> {
    const { windows } = this.#desktop.platform;
    const before = this.#windowEvents;
    this.#windowEvents = windows.capabilities.events.supported
      ? await windows.eventCount()
      : JSON.stringify(await Promise.all([windows.list(), windows.popups(), windows.focused()]));
    return this.#windowEvents !== before;
  }

  async #painted(): Promise<boolean> {
    const { platform, call } = this.#desktop;
    const before = this.#paints;
    if (platform.capture.capabilities.paintCount.supported)
      this.#paints = await platform.capture.paintCount(this.#window.hwnd);
    return (await this.#watcher?.changed(0, call.deadline)) || this.#paints !== before;
  }
}
