import { DeskhandError } from '../../../core/error.ts';
import type { StepEvent } from '../../../steps/events.ts';
import { type DesktopContext, nameOf } from '../../context.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import { isDialog } from '../../platform/window.ts';
import { blockerOf, isSameWindow } from '../family.ts';
import { windowKey } from '../places.ts';

/** A dialog may close before its program opens the window that follows it. */
const SUCCESSOR_MS = 5000;
const POLL_MS = 25;

/** The window that a batch is working in: the one named or launched, or the dialog that this has opened. */
export class WorkingWindow {
  readonly #desktop: DesktopContext;
  /** The named window first, and then each that was opened from the one before. */
  #trail: DesktopWindow[] = [];
  #closed: DesktopWindow | undefined;
  #known: DesktopWindow[];
  readonly #atStart: DesktopWindow[];
  #events: StepEvent[] = [];
  #hadEvents = false;
  /** What the person may have been shown it as, under `--confirm ask`. */
  #keys: string[] = [];

  constructor(desktop: DesktopContext, windows: DesktopWindow[]) {
    this.#desktop = desktop;
    this.#known = windows;
    this.#atStart = windows;
  }

  /** As it was last seen. Undefined if none has been named, or it has closed. */
  get current(): DesktopWindow | undefined {
    return this.#trail.at(-1);
  }

  get approvalKeys(): readonly string[] {
    return this.#keys;
  }

  /** Whether a window of the batch has opened or closed. */
  get hadEvents(): boolean {
    return this.#hadEvents;
  }

  isNew(window: DesktopWindow): boolean {
    return !this.#atStart.some((each) => isSameWindow(each, window));
  }

  /** `shownAs` stands for it in a question that was asked before it existed. */
  choose(window: DesktopWindow, shownAs?: string): void {
    const at = this.#trail.findIndex((each) => isSameWindow(each, window));
    if (at < 0) this.#keys = [windowKey(window)];
    if (shownAs) this.#keys.push(shownAs);
    this.#trail = [...this.#trail.slice(0, Math.max(at, 0)), window];
    this.#closed = undefined;
  }

  takeEvents(): StepEvent[] {
    return this.#events.splice(0);
  }

  /** Moves on to a window that the current one has opened, or back from one that has closed. */
  async follow(): Promise<DesktopWindow | undefined> {
    const desktop = this.#desktop;
    const [windows, focused] = await Promise.all([desktop.windows(), desktop.platform.windows.focused()]);
    const from = this.current ?? this.#closed;
    const opened = await this.#update(windows, from);
    if (!from) return undefined;
    this.#trail = this.#trail.flatMap((old) => windows.filter((each) => isSameWindow(each, old)));
    const ofProgram = windows.filter((each) => each.processId === from.processId && each.visible && !each.shell);
    const owner = windows.find(({ hwnd }) => hwnd === from.ownerHwnd);
    const next =
      opened.find(({ hwnd }) => hwnd === focused) ??
      opened.find((each) => isDialog(each) || !this.current) ??
      this.current ??
      owner ??
      (isDialog(from) ? ofProgram[0] : undefined);
    this.#closed = next ? undefined : from;
    if (next && next.hwnd !== this.current?.hwnd) this.#trail.push(next);
    // A dialog that was open before may still block the window to which the batch comes back.
    const blocker = next && blockerOf(next, windows);
    if (blocker && (this.isNew(blocker) || !isSameWindow(next, from))) this.#trail.push(blocker);
    return this.current;
  }

  /** The window as it is now; undefined if none has been named. Throws if it has closed and none has taken its place. */
  async resolve(): Promise<DesktopWindow | undefined> {
    const end = performance.now() + SUCCESSOR_MS;
    while (!(await this.follow()) && this.#closed) {
      if (performance.now() > end) {
        const remedy = 'Name another with a window step.';
        throw new DeskhandError('not_found', `The window ${nameOf(this.#closed)} has closed.`, remedy);
      }
      await this.#desktop.call.deadline.sleep(POLL_MS);
    }
    return this.current;
  }

  /** Records what has opened and closed, and returns the new windows that `from` or its program has opened. */
  async #update(windows: DesktopWindow[], from: DesktopWindow | undefined): Promise<DesktopWindow[]> {
    const showing = windows.filter((each) => each.visible || this.#known.some((old) => isSameWindow(old, each)));
    const missingFrom = (list: DesktopWindow[]) => (window: DesktopWindow) =>
      !window.shell && !list.some((each) => isSameWindow(each, window));
    const [fresh, gone] = [showing.filter(missingFrom(this.#known)), this.#known.filter(missingFrom(showing))];
    this.#known = showing;
    const opened: DesktopWindow[] = [];
    for (const window of fresh) if (from && (await this.#isOpenedBy(window, from))) opened.push(window);
    const closed = gone.filter((window) => this.#trail.some((each) => isSameWindow(each, window)));
    this.#events.push(
      ...closed.map(({ title }) => ({ kind: 'window-closed', title }) as const),
      ...opened.map(({ title }) => ({ kind: 'window-opened', title }) as const),
    );
    this.#hadEvents ||= this.#events.length > 0;
    return opened;
  }

  /** Never another program's window that happens to open meanwhile, even if it takes the focus. */
  async #isOpenedBy(window: DesktopWindow, from: DesktopWindow): Promise<boolean> {
    const family = [from, ...this.#trail];
    if (family.some(({ hwnd }) => hwnd === window.ownerHwnd)) return true;
    if (window.processId === 0) return false;
    const isOfFamily = (pid: number) => family.some(({ processId }) => processId === pid);
    if (isOfFamily(window.processId)) return true;
    return (await this.#desktop.platform.windows.ancestorProcesses(window.processId)).some(isOfFamily);
  }
}
